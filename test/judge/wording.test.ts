import { describe, expect, test } from "vitest";
import { createJudge } from "../../src/judge/index.ts";

const { mentions, sameWording } = createJudge();

describe("sameWording", () => {
  test.each([
    ["The site is up.", "The site is  **up**."],
    ["- one\n- two", "• one\r\n• two"],
    ["## Done", "<b>Done</b>"],
    ["共 12 张表", "共12张表"],
    ["> Done", "Done"],
    ["> 1. Go", "1. Go"],
    ["> 5", ">5"],
    ["Run `ls` and `pwd`", "Run `ls` and pwd"],
    ["Run `rm -r`", "Run\r\n```sh\r\nrm -r\r\n```"],
  ])("%j is %j", (a, b) => expect(sameWording(a, b)).toBe(true));

  test.each([
    ["Limit: 5 Mb", "Limit: 5 MB"],
    ["It is -4.", "It is 4."],
    ["It is 1.5", "It is 15"],
    ["Take 1 200", "Take 1200 more"],
    ["Ready?", "Ready."],
    ["No, thanks", "No thanks"],
    ["Tests ✅", "Tests ❌"],
    ["2*3", "23"],
    ["~~Friday~~", "Friday"],
    ["1. Go", "2. Go"],
    ["- [ ] Pay", "- [x] Pay"],
    ["---", "***"],
    ["> 5", "5"],
    ["Cost:\n&gt; $5", "Cost:\n$5"],
    ["Run `rm -r`", "Run `rm -R`"],
    ["Run `rm -r` x", "Run\n```\nrm -R x\n```"],
    ["Run <code>rm -r</code>", "Run `rm -R`"],
    ["`-r`, not `-R`", "`-R`, not `-r`"],
    ["`rm /tmp`", "`rm / tmp`"],
    ["`__init__`", "`init`"],
    ["```\nif a:\n  b\nc\n```", "```\nif a:\n  b\n  c\n```"],
  ])("%j is not %j", (a, b) => expect(sameWording(a, b)).toBe(false));
});

describe("mentions", () => {
  test.each([
    ["The **Restore Test** crashed.", "restore-test"],
    ["`restore_test` timed out", "restore test"],
    ["The restore test's log is empty.", "restore test"],
    ["数据库迁移失败了", "迁移"],
  ])("%j names %j", (reply, label) => expect(mentions(reply, label)).toBe(true));

  test.each([
    ["The restore tester left.", "restore test"],
    ["We test the restore.", "restore test"],
    ["Job 12 failed.", "job 1"],
    ["Anything - at all.", "-"],
  ])("%j does not name %j", (reply, label) => expect(mentions(reply, label)).toBe(false));
});
