import { Hono } from "hono";
import type { Env } from "../../schema/caller.ts";
import { Refused } from "../../schema/problem.ts";
import { SettingError } from "../../schema/settings.ts";
import { Admission, type RememberSignature } from "./admit.ts";
import { answerCall } from "./answer.ts";
import { readBody } from "./body.ts";
import type { Endpoint, OpenEndpoint } from "./endpoint.ts";
import { openApiDocument } from "./openapi.ts";
import { problemResponse } from "./problems.ts";

export type App = Hono<{ Bindings: Env }>;

interface Routes {
  keyed: Endpoint[];
  open: OpenEndpoint[];
  rememberSignature: RememberSignature;
  onFault(env: Env, error: unknown): void;
}

function ignoreRefusal(error: unknown): void {
  if (!(error instanceof Refused)) throw error;
}

export function createApp({ keyed, open, rememberSignature, onFault }: Routes): App {
  // A service's variables never change, so they are read once.
  let admission: Admission | undefined;
  function admissionOf(env: Env): Admission {
    admission ??= new Admission(env, rememberSignature);
    return admission;
  }

  const app: App = new Hono();
  for (const route of keyed) {
    app.on(route.method, route.path, async ({ req, env }) => {
      const bytes = await readBody(req.raw);
      const caller = await admissionOf(env).admit(req.raw, bytes, env);
      const answer = await answerCall(route, caller, req.raw, bytes);
      if (!route.textType) return env.RESPOND?.(answer) ?? Response.json(answer);
      return new Response(String(answer), { headers: { "content-type": route.textType } });
    });
  }
  // A client signs every call, even where no key is needed, and those signatures can be captured too.
  app.get("*", async ({ req, env }, next) => {
    if (req.header("webhook-signature") && !req.path.startsWith("/v1/")) {
      await admissionOf(env).admit(req.raw, new Uint8Array(), env).catch(ignoreRefusal);
    }
    await next();
  });
  for (const route of open) {
    app.on(route.method, route.path, async ({ env }) => {
      // This throws if the settings cannot be read, so that `/health` reports it.
      admissionOf(env);
      return Response.json(await route.handle(env));
    });
  }
  let document: object | undefined;
  app.get("/openapi.json", () => {
    document ??= openApiDocument([...keyed, ...open]);
    return Response.json(document);
  });

  app.all("/v1/*", async (c) => {
    await admissionOf(c.env).admit(c.req.raw, await readBody(c.req.raw), c.env);
    return c.notFound();
  });
  app.notFound(({ req }) =>
    problemResponse({
      code: "not-found",
      detail: `No ${req.method} route has this path. See /openapi.json.`,
    }),
  );
  app.onError((error, { env }) => {
    if (error instanceof Refused) {
      if (error.cause) onFault(env, error);
      return problemResponse(error.refusal);
    }
    if (error instanceof SettingError) {
      onFault(env, new Refused("internal-error", error.message));
      const detail = `${error.variable} is not valid. The service's log says why.`;
      return problemResponse({ code: "internal-error", detail });
    }
    onFault(env, error);
    return problemResponse({
      code: "internal-error",
      detail: "The service failed. Its log says where.",
    });
  });
  return app;
}
