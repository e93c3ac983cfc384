export const REPORT =
  "The nightly backup finished at 02:14 and copied 1,284 files to the Oslo archive. The checksum " +
  "pass found no errors, and the oldest snapshot was rotated out to keep the disk from filling up.";

/** It has no stock phrase, so only the order of the tool calls shows that it is needless. */
export const RECAP =
  "Good night for the backup. Oslo archive is current, checksum looks healthy, and rotating a " +
  "snapshot bought the disk some room.";
