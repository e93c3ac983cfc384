CREATE TABLE `receivers` (
	`tenant` text PRIMARY KEY NOT NULL,
	`setting` text NOT NULL,
	`tried_at` integer DEFAULT 0 NOT NULL,
	`failures` integer DEFAULT 0 NOT NULL,
	`failing_since` integer,
	`error` text,
	`paused_until` integer,
	`stopped_at` integer,
	`dropped` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE `topics` (
	`session_key` text NOT NULL,
	`id` text NOT NULL,
	`row` text NOT NULL,
	PRIMARY KEY(`session_key`, `id`)
);
--> statement-breakpoint
ALTER TABLE `completions` ADD `deadline_at` integer;--> statement-breakpoint
ALTER TABLE `completions` ADD `last_resort` text;--> statement-breakpoint
ALTER TABLE `completions` ADD `dismissal` text;--> statement-breakpoint
ALTER TABLE `endings` ADD `rule` text;--> statement-breakpoint
ALTER TABLE `expected_runs` ADD `erased_spawn` text;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `in_line` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `sender` text;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `tries` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `doubts` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `is_draft` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `fills` text;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `made_good_by` text;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `dismissal` text;--> statement-breakpoint
ALTER TABLE `rounds` ADD `tries` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `repeated_seq` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `repeated` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `handled` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `runs` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `drafts` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `muted` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `is_capped` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `last_step` text;--> statement-breakpoint
ALTER TABLE `rounds` ADD `dismissal` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `last_round` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `lease` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `vanished` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `stopped_at` integer;--> statement-breakpoint
ALTER TABLE `sessions` ADD `host` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `lines` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `failures` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `streaks` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `swept_to` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE INDEX `sessions_by_sweep` ON `sessions` (`swept_to`) WHERE name is not null;--> statement-breakpoint
ALTER TABLE `withheld` ADD `dismissal` text;