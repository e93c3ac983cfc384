CREATE TABLE `probe` (
	`id` integer PRIMARY KEY NOT NULL,
	`period` integer NOT NULL,
	`writes` integer NOT NULL,
	`filler` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `signatures` (
	`signed_at` integer NOT NULL,
	`id` text NOT NULL,
	`request` text NOT NULL,
	`is_done` integer NOT NULL,
	PRIMARY KEY(`signed_at`, `id`)
);
