// The fields of the policy that the route leaves to the deployment.
import { expect, test } from "vitest";
import { COMBINED, RESULTS } from "../fan-out.ts";
import { inTurn, notification, useService } from "./host.ts";

useService({ REPLYONCE_POLICY: JSON.stringify({ maxLength: 100 }) });

test("a final text counts whole, whatever maxLength says", async () => {
  const claude = await inTurn();
  const task = await claude.launch();
  await claude.stop(COMBINED);
  expect((await claude.prompt(notification(task, RESULTS[2]))).decision).toBe("block");
});
