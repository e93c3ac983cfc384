import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import { problem } from "../../schema/problem.ts";
import type { Endpoint, OpenEndpoint } from "./endpoint.ts";

function jsonSchema(schema: z.ZodType, io: "input" | "output"): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    // Later versions may add fields to an answer, so its schema must not forbid them.
    override: ({ jsonSchema: part }) => {
      if (io === "output" && part.additionalProperties === false) delete part.additionalProperties;
    },
  });
  return described;
}

function parametersOf(query: z.ZodType): object[] {
  const { properties = {}, required = [] } = jsonSchema(query, "input");
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
}

function operationOf(route: Endpoint | OpenEndpoint): object {
  const { method, path, summary, query, body, answer, textType = "application/json" } = route;
  const json = (schema: object): object => ({ "application/json": { schema } });
  return {
    operationId: `${method}${path.replace("/v1", "").replace(/\W(\w)/g, (_, c) => c.toUpperCase())}`,
    summary,
    security: path.startsWith("/v1/") ? [{ bearer: [] }, { signature: [] }] : [],
    parameters: query && parametersOf(query),
    requestBody: body && { required: true, content: json(jsonSchema(body, "input")) },
    responses: {
      200: {
        description: "The answer",
        content: { [textType]: { schema: jsonSchema(answer, "output") } },
      },
      default: { $ref: "#/components/responses/Problem" },
    },
  };
}

export function openApiDocument(routes: (Endpoint | OpenEndpoint)[]): object {
  const paths: Record<string, object> = {};
  for (const route of routes) {
    paths[route.path] = { ...paths[route.path], [route.method]: operationOf(route) };
  }
  const { name: title, version, description } = manifest;
  const content = { "application/problem+json": { schema: jsonSchema(problem, "output") } };
  return {
    openapi: "3.1.0",
    info: { title, version, description },
    paths,
    components: {
      responses: { Problem: { description: "A refusal, by its stable `code`", content } },
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer" },
        signature: {
          type: "apiKey",
          in: "header",
          name: "webhook-signature",
          description: "Standard Webhooks, with `webhook-id` and `webhook-timestamp`",
        },
      },
    },
  };
}
