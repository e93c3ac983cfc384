// Writes the package's declarations to dist/client/types.
//
// The wire types are inferred from Zod schemas, so the compiler's declarations of them import Zod,
// which users do not have. Those modules are declared from their JSON Schemas instead.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { compile } from "json-schema-to-typescript";
import * as z from "zod";
import { announce } from "./schema/announce.ts";
import { attentionItem } from "./schema/attention.ts";
import { hooks } from "./schema/hooks/index.ts";
import { answeredRoute, message, route, row, withheld } from "./schema/message.ts";
import { policyChoices } from "./schema/policy.ts";
import { problem } from "./schema/problem.ts";
import { reads } from "./schema/reads.ts";
import * as sessionKeys from "./schema/session-keys.ts";

const OUT = "dist/client/types";

/** One schema with a field for each hook or read. */
function tableOf(routes, part) {
  const fields = Object.entries(routes).map(([name, schemas]) => [name, schemas[part]]);
  return z.object(Object.fromEntries(fields));
}

/** By module of schema/: the types of what a host sends, of what it gets, and any aliases. */
const WIRE_TYPES = {
  announce: { output: { Announce: announce } },
  attention: { output: { AttentionItem: attentionItem } },
  "hooks/index": {
    input: { Inputs: tableOf(hooks, "request") },
    output: { Answers: tableOf(hooks, "answer") },
    aliases: [
      "Hook = keyof Inputs",
      "Input<H extends Hook> = Inputs[H]",
      "Answer<H extends Hook> = Answers[H]",
    ],
  },
  message: {
    input: { MessageInput: message, RouteInput: route },
    output: { Route: answeredRoute, Row: row, Withheld: withheld },
  },
  policy: { input: { PolicyInput: policyChoices } },
  problem: { output: { Problem: problem }, aliases: ['ProblemCode = Problem["code"]'] },
  reads: {
    input: { Queries: tableOf(reads, "query") },
    output: { ReadAnswers: tableOf(reads, "answer") },
    aliases: [
      "Read = keyof Queries",
      "QueryInput<R extends Read> = Queries[R]",
      "ReadAnswer<R extends Read> = ReadAnswers[R]",
    ],
  },
  // It is what a transform returns, which JSON Schema cannot describe.
  sending: { aliases: ["Sender = { id: string; leaseSeconds: number }"] },
  "session-keys": {
    input: { SessionKeyInput: sessionKeys.request },
    output: { SessionKeyAnswer: sessionKeys.answer },
  },
};

/** Leaves out the schemas' ids, so that each is written out in place and no two names clash. */
const metadata = Object.assign(z.registry(), {
  get: ({ description }) => description && { description },
});

const orUndefined = (type) => ({
  description: type.description,
  anyOf: [type, { tsType: "undefined" }],
});

/** Says what JSON Schema cannot: `unknown`, and that what may be left out may be `undefined`. */
function override({ zodSchema, jsonSchema }) {
  if (zodSchema instanceof z.ZodUnknown) jsonSchema.tsType = "unknown";
  if (zodSchema instanceof z.ZodRecord && zodSchema.valueType.safeParse(undefined).success) {
    jsonSchema.additionalProperties = orUndefined(jsonSchema.additionalProperties);
  }
  if (!(zodSchema instanceof z.ZodObject)) return;
  const { properties, required = [] } = jsonSchema;
  for (const [name, field] of Object.entries(properties)) {
    if (!required.includes(name)) properties[name] = orUndefined(field);
  }
}

/** Each type is an alias, since an interface could not be passed as a `Record<string, unknown>`. */
async function declare(types, io) {
  if (!types) return [];
  const options = { io, target: "draft-7", metadata, override };
  const holder = io === "input" ? "Sent" : "Received";
  const declared = await compile(z.toJSONSchema(z.object(types), options), holder, {
    bannerComment: "",
    additionalProperties: false,
    ignoreMinAndMaxItems: true,
  });
  const aliases = Object.keys(types).map((name) => `export type ${name} = ${holder}["${name}"];`);
  return [declared, ...aliases];
}

function tsc(...args) {
  const command = ["node_modules/typescript/bin/tsc", ...args];
  return execFileSync(process.execPath, command, { encoding: "utf8" });
}

const scratch = mkdtempSync("dist/types-");
try {
  tsc("--project", "tsconfig.package.json", "--outDir", scratch);
  for (const [module, { input, output, aliases = [] }] of Object.entries(WIRE_TYPES)) {
    const types = [...(await declare(input, "input")), ...(await declare(output, "output"))];
    const lines = [...types, ...aliases.map((alias) => `export type ${alias};`)];
    writeFileSync(join(scratch, `schema/${module}.d.ts`), lines.join("\n"));
  }

  // Ship only the declarations that the entry points lead to.
  const entries = JSON.parse(readFileSync("tsconfig.package.json", "utf8")).files;
  const files = entries.map((entry) => entry.replace(/\.ts$/, ".d.ts"));
  const project = join(scratch, "tsconfig.json");
  writeFileSync(project, JSON.stringify({ extends: "../../tsconfig.package.json", files }));
  rmSync(OUT, { recursive: true, force: true });
  for (const file of tsc("--project", project, "--listFilesOnly").trim().split("\n")) {
    const path = relative(scratch, file.trim());
    if (path.startsWith("..")) continue;
    if (readFileSync(join(scratch, path), "utf8").includes('from "zod"')) {
      throw new Error(`Users' types lead to ${path}, which needs Zod. Add it to WIRE_TYPES.`);
    }
    cpSync(join(scratch, path), join(OUT, path));
  }
} finally {
  rmSync(scratch, { recursive: true });
}
