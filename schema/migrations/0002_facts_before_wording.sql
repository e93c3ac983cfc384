CREATE TABLE `cancels` (
	`session_key` text NOT NULL,
	`id` text NOT NULL,
	`entry` integer NOT NULL,
	`at` integer NOT NULL,
	`round` text,
	`runs` text NOT NULL,
	`made_due` text NOT NULL,
	PRIMARY KEY(`session_key`, `id`)
);
--> statement-breakpoint
CREATE INDEX `cancels_by_entry` ON `cancels` (`session_key`,`entry`);--> statement-breakpoint
CREATE TABLE `chats` (
	`session_key` text NOT NULL,
	`id` text NOT NULL,
	`tenant` text NOT NULL,
	PRIMARY KEY(`session_key`, `id`)
);
--> statement-breakpoint
CREATE INDEX `chats_by_id` ON `chats` (`tenant`,`id`);--> statement-breakpoint
CREATE TABLE `expected_runs` (
	`session_key` text NOT NULL,
	`id` text NOT NULL,
	`cancelled` integer NOT NULL,
	`children` text NOT NULL,
	PRIMARY KEY(`session_key`, `id`)
);
--> statement-breakpoint
CREATE TABLE `group_announces` (
	`session_key` text NOT NULL,
	`id` text NOT NULL,
	`members` text NOT NULL,
	PRIMARY KEY(`session_key`, `id`)
);
--> statement-breakpoint
CREATE TABLE `groups` (
	`session_key` text NOT NULL,
	`id` text NOT NULL,
	`unfinished` text NOT NULL,
	PRIMARY KEY(`session_key`, `id`)
);
--> statement-breakpoint
DROP INDEX `withheld_undeliverable`;--> statement-breakpoint
ALTER TABLE `withheld` ADD `tenant` text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE `withheld` ADD `kind` text DEFAULT 'chat' NOT NULL;--> statement-breakpoint
ALTER TABLE `withheld` ADD `payload` text;--> statement-breakpoint
ALTER TABLE `withheld` ADD `rule` text;--> statement-breakpoint
ALTER TABLE `withheld` ADD `attention_at` integer;--> statement-breakpoint
CREATE INDEX `withheld_attention` ON `withheld` (`tenant`,`attention_at`) WHERE attention_at is not null;--> statement-breakpoint
CREATE INDEX `withheld_owed` ON `withheld` (`session_key`) WHERE attention_at is not null and reason in ('undeliverable', 'untold', 'late-findings');--> statement-breakpoint
ALTER TABLE `completions` ADD `bytes` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `completions` ADD `previous` text;--> statement-breakpoint
ALTER TABLE `completions` ADD `is_overdue` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `completions` ADD `is_pause` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `completions` ADD `group_id` text;--> statement-breakpoint
ALTER TABLE `completions` ADD `shares_announce` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `completions` ADD `announced_at` integer;--> statement-breakpoint
ALTER TABLE `completions` ADD `offered_to` text;--> statement-breakpoint
ALTER TABLE `completions` ADD `failed_rows` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `completions` ADD `released_as` text;--> statement-breakpoint
ALTER TABLE `completions` ADD `attention_at` integer;--> statement-breakpoint
CREATE INDEX `completions_attention` ON `completions` (`tenant`,`attention_at`) WHERE attention_at is not null;--> statement-breakpoint
ALTER TABLE `decisions` ADD `rule` text;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `payload` text;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `rule` text;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `edits` text;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `rewrites` text;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `edited_by` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `parts` text;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `whole` text;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `tells` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `failed_after_seq` integer;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `retries` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `retry_at` integer;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `offered_to` text;--> statement-breakpoint
ALTER TABLE `messages_out` ADD `attention_at` integer;--> statement-breakpoint
CREATE INDEX `messages_attention` ON `messages_out` (`tenant`,`attention_at`) WHERE attention_at is not null;--> statement-breakpoint
ALTER TABLE `rounds` ADD `tenant` text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `later` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `reruns` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `outcome` text;--> statement-breakpoint
ALTER TABLE `rounds` ADD `needs_receipts` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `cancelled` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `returned` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `started_for` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `asked` text;--> statement-breakpoint
ALTER TABLE `rounds` ADD `retried` text;--> statement-breakpoint
ALTER TABLE `rounds` ADD `attention_at` integer;--> statement-breakpoint
CREATE INDEX `rounds_attention` ON `rounds` (`tenant`,`attention_at`) WHERE attention_at is not null;--> statement-breakpoint
ALTER TABLE `runs` ADD `round` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `group` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `place` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `group_announce_id` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `parent` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `children` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `replaces` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `replaced_by` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `deadline_at` integer;--> statement-breakpoint
ALTER TABLE `runs` ADD `cancelled` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `latest` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `last_success` integer;--> statement-breakpoint
CREATE INDEX `runs_by_deadline` ON `runs` (`session_key`,`deadline_at`) WHERE deadline_at is not null;--> statement-breakpoint
ALTER TABLE `sessions` ADD `deadlines` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `due_at` integer;--> statement-breakpoint
ALTER TABLE `sessions` ADD `chats` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
CREATE INDEX `sessions_due` ON `sessions` (`tenant`,`due_at`) WHERE due_at is not null;--> statement-breakpoint
-- The rest fills the new columns in from what format 1 stored. Each statement is written by hand.
UPDATE `sessions` SET `live` = json_set(`live`, '$.groups', json('[]'), '$.groupAnnounces', json('[]'));--> statement-breakpoint
UPDATE `withheld` SET `tenant` = (SELECT `tenant` FROM `sessions` WHERE `key` = `session_key`);--> statement-breakpoint
UPDATE `rounds` SET `tenant` = (SELECT `tenant` FROM `sessions` WHERE `key` = `session_key`);--> statement-breakpoint

-- A round that was ever `answered` ended uninterrupted. Format 1 does not say how the others ended,
-- so their messages may be run again, as they were before.
UPDATE `rounds` SET `outcome` = 'spoke' WHERE `answered` OR (`session_key`, `id`) IN (
	SELECT `session_key`, `round` FROM `endings` WHERE `answer` ->> 'answered' AND `answer` ->> 'action' <> 'nudge'
);--> statement-breakpoint

-- An inbound id belongs to its chat, so each round is filed with its origin, and links between chats go.
UPDATE `inbounds` SET `rounds` = (
	SELECT json_group_array(json_object('round', taken.value, 'origin', json((
		SELECT r.`origin` FROM `rounds` r WHERE r.`session_key` = `inbounds`.`session_key` AND r.`id` = taken.value
	)))) FROM json_each(`inbounds`.`rounds`) taken
);--> statement-breakpoint
UPDATE `rounds` SET `earlier` = (
	SELECT json_group_array(link.value) FROM json_each(`rounds`.`earlier`) link WHERE NOT EXISTS (
		SELECT 1 FROM `rounds` other WHERE other.`session_key` = `rounds`.`session_key` AND other.`id` = link.value
		AND (other.`origin` ->> 'platformId' <> `rounds`.`origin` ->> 'platformId'
			OR other.`origin` ->> 'channelType' <> `rounds`.`origin` ->> 'channelType')
	)
) WHERE `earlier` <> '[]';--> statement-breakpoint
UPDATE `rounds` SET `later` = reruns.ids FROM (
	SELECT r.`session_key` AS session, link.value AS earlier_id, json_group_array(r.`id`) AS ids
	FROM `rounds` r, json_each(r.`earlier`) link GROUP BY 1, 2
) reruns WHERE `rounds`.`session_key` = reruns.session AND `rounds`.`id` = reruns.earlier_id;--> statement-breakpoint

-- Each row names the results that rest on it.
UPDATE `messages_out` SET `tells` = told.results FROM (
	SELECT c.`session_key` AS session, rested.value AS row_id,
		json_group_array(json_object('id', c.`id`, 'run', c.`run`, 'entry', c.`entry`)) AS results
	FROM `completions` c, json_each(c.`rests_on`) rested GROUP BY 1, 2
) told WHERE `messages_out`.`session_key` = told.session AND `messages_out`.`id` = told.row_id;--> statement-breakpoint

UPDATE `completions` SET
	`bytes` = octet_length(`findings`),
	`announced_at` = iif(`verdict` ->> 'action' = 'announce', `offered_at`, NULL),
	`attention_at` = iif(`state` = 'abandoned', `offered_at`, NULL);--> statement-breakpoint
UPDATE `runs` SET `place` = `entry`, `unsettled` = (
	SELECT json_group_array(json_object('id', c.`id`, 'length', c.`bytes`))
	FROM json_each(`runs`.`unsettled`) owed CROSS JOIN `completions` c
	WHERE c.`session_key` = `runs`.`session_key` AND c.`id` = owed.value ->> 'id'
);--> statement-breakpoint
UPDATE `runs` SET `latest` = json_object('id', last.`id`, 'at', last.`at`, 'seq', coalesce((
	SELECT m.`seq` FROM `messages_out` m WHERE m.`session_key` = last.`session_key` AND m.`entry` < last.last_entry
	ORDER BY m.`entry` DESC LIMIT 1
), 0)) FROM (
	SELECT `session_key`, `run`, `id`, `at`, max(`entry`) AS last_entry FROM `completions` GROUP BY 1, 2
) last WHERE `runs`.`session_key` = last.`session_key` AND `runs`.`id` = last.`run`;--> statement-breakpoint
UPDATE `runs` SET `last_success` = good.last_entry FROM (
	SELECT `session_key`, `run`, max(`entry`) AS last_entry FROM `completions` WHERE `status` = 'ok' GROUP BY 1, 2
) good WHERE `runs`.`session_key` = good.`session_key` AND `runs`.`id` = good.`run`;--> statement-breakpoint

-- The outbox looks at these sessions once, and then stores when their holds really end.
UPDATE `sessions` SET `due_at` = 0 WHERE `key` IN (SELECT `session_key` FROM `completions` WHERE `state` = 'held');--> statement-breakpoint

-- The attention list.
UPDATE `messages_out` SET
	`failed_after_seq` = `seq`,
	`attention_at` = iif(`route` ->> 'channelType' <> 'agent' AND `operation` IS NULL AND `kind` <> 'system' AND NOT EXISTS (
		SELECT 1 FROM `messages_out` again WHERE again.`session_key` = `messages_out`.`session_key`
		AND again.`seq` BETWEEN `messages_out`.`seq` + 1 AND `messages_out`.`seq` + 100
		AND again.`state` = 'delivered' AND again.`route` = `messages_out`.`route` AND again.`text` = `messages_out`.`text`
	), `at`, NULL)
WHERE `state` IN ('failed', 'unknown');--> statement-breakpoint
UPDATE `withheld` SET `attention_at` = `at`
WHERE `released_as` IS NULL AND `reason` IN ('unknown-destination', 'no-origin', 'undeliverable');--> statement-breakpoint
UPDATE `rounds` SET `attention_at` = coalesce(
	(SELECT `lock_until` FROM `sessions` WHERE `key` = `session_key` AND `lock_round` = `rounds`.`id`), `at`
) WHERE `inbound` <> '[]' AND `end_seq` IS NULL AND `later` = '[]' AND NOT `already_answered`
AND NOT EXISTS (
	SELECT 1 FROM `messages_out` m WHERE m.`session_key` = `rounds`.`session_key` AND m.`seq` > `rounds`.`after_seq`
	AND m.`round` = `rounds`.`id`
);--> statement-breakpoint

-- The chats of each session.
CREATE TABLE `used_chats` AS SELECT `session_key`, place ->> 'channelType' AS channel, place ->> 'platformId' AS chat, max(`entry`) AS last_entry FROM (
	SELECT `session_key`, `entry`, `route` AS place FROM `messages_out`
	UNION ALL SELECT `session_key`, `entry`, `route` FROM `withheld`
	UNION ALL SELECT `session_key`, `entry`, `origin` FROM `rounds`
	UNION ALL SELECT `session_key`, `entry`, `origin` FROM `runs`
) WHERE place ->> 'channelType' <> 'agent' GROUP BY 1, 2, 3;--> statement-breakpoint
INSERT INTO `chats` (`session_key`, `id`, `tenant`)
SELECT DISTINCT `session_key`, chat, `tenant` FROM `used_chats` JOIN `sessions` ON `key` = `session_key`;--> statement-breakpoint
UPDATE `sessions` SET `chats` = latest.list FROM (
	SELECT `session_key`, json_group_array(json_object('channelType', channel, 'platformId', chat)) AS list FROM (
		SELECT *, row_number() OVER (PARTITION BY `session_key` ORDER BY last_entry DESC) AS age FROM `used_chats`
		ORDER BY `session_key`, last_entry
	) WHERE age <= 20 GROUP BY 1
) latest WHERE `sessions`.`key` = latest.`session_key`;--> statement-breakpoint
DROP TABLE `used_chats`;--> statement-breakpoint

-- `answered` is worked out from the rows, and no longer stored.
ALTER TABLE `rounds` DROP COLUMN `answered`;
