CREATE TABLE `push_cursors` (
	`tenant` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `pushes` (
	`session_key` text NOT NULL,
	`id` text NOT NULL,
	`tenant` text NOT NULL,
	`type` text NOT NULL,
	`at` integer NOT NULL,
	`data` text NOT NULL,
	`attempts` integer NOT NULL,
	`next_at` integer,
	PRIMARY KEY(`session_key`, `id`)
);
--> statement-breakpoint
CREATE INDEX `pushes_by_next` ON `pushes` (`tenant`,`next_at`);--> statement-breakpoint
CREATE INDEX `pushes_by_type` ON `pushes` (`tenant`,`type`,`at`);