// What `import … from "replyonce"` gives. The client stays a bundle of its own, so that the
// package's subpaths share its classes.
export type { JudgeFunction, JudgeSetting } from "../schema/judge.ts";
export * from "./client/index.ts";
export { openService, type Service, type ServiceOptions } from "./local/index.ts";
