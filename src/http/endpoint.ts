import type * as z from "zod";
import type { Env, KeyHolder } from "../../schema/caller.ts";
import type { Access } from "./access.ts";

interface EndpointDescription<Query, Body, Answer> {
  method: "get" | "post" | "delete";
  path: string;
  summary: string;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  answer: z.ZodType<Answer>;
  /** The media type of an answer that is a text. Without this, the answer is JSON. */
  textType?: string;
  /** The body has a host's own format. Its unknown fields may hold lists of any length. */
  foreign?: boolean;
}

/** A route under `/v1`. The same schemas validate it, type it and document it. */
export interface Endpoint<Query = unknown, Body = unknown, Answer = unknown>
  extends EndpointDescription<Query, Body, Answer> {
  /** Without this, only a full key may call it. */
  access?: Access<{ query: Query; body: Body }>;
  handle(caller: KeyHolder, input: { query: Query; body: Body }): Promise<NoInfer<Answer>>;
}

/** A route that needs no key, and takes no input. */
export interface OpenEndpoint<Answer = unknown>
  extends EndpointDescription<unknown, unknown, Answer> {
  handle(env: Env): Promise<Answer>;
}

/** Returns its argument. It exists so that TypeScript infers the input of `access` and `handle`. */
export function endpoint<Query, Body, Answer>(route: Endpoint<Query, Body, Answer>): Endpoint {
  return route;
}
