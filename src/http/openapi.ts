import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import { examples } from "../../schema/examples.ts";
import { receivedSchemas, sentSchemas } from "../../schema/names.ts";
import type { Endpoint, OpenEndpoint } from "./endpoint.ts";

type AnyEndpoint = Endpoint | OpenEndpoint;
type Named = [name: string, schema: z.ZodType];

const uriOf = (name: string): string => `#/components/schemas/${name}`;
const refTo = (name: string): object => ({ $ref: uriOf(name) });

/** Such as "EndOfTurn" for `POST /v1/end-of-turn`, and "GetMessages" for `GET /v1/messages`. */
function nameOf({ method, path }: AnyEndpoint): string {
  return pascalCase(`${method === "post" ? "" : `/${method}`}${path}`);
}

function pascalCase(path: string): string {
  return path.replace("/v1", "").replace(/\W(\w)/g, (_, letter) => letter.toUpperCase());
}

/** Writes each schema once, with references to the others. */
function componentsOf(named: Named[], io: "input" | "output"): Record<string, object> {
  const names = z.registry<{ id: string }>();
  // A copy, since two names may stand for one schema. It refers to the first.
  for (const [id, schema] of named) names.add(names.has(schema) ? schema.clone() : schema, { id });
  const { schemas } = z.toJSONSchema(names, {
    io,
    uri: uriOf,
    unrepresentable: "any",
    // Later versions may add fields to an answer, so its schema must not forbid them.
    override: ({ jsonSchema: part }) => {
      if (io === "output" && part.additionalProperties === false) delete part.additionalProperties;
    },
  });
  return Object.fromEntries(
    Object.entries(schemas).map(([name, { $schema: _dialect, $id: _uri, ...rest }]) => [
      name,
      rest,
    ]),
  );
}

function schemasOf(routes: AnyEndpoint[]): object {
  const bodies = routes.flatMap((route): Named[] =>
    route.body ? [[`${nameOf(route)}Request`, route.body]] : [],
  );
  const answers = routes.map((route): Named => [`${nameOf(route)}Response`, route.answer]);
  return {
    ...componentsOf([...Object.entries(sentSchemas), ...bodies], "input"),
    ...componentsOf([...Object.entries(receivedSchemas), ...answers], "output"),
  };
}

function parametersOf(query: z.ZodType): object[] {
  const { properties = {}, required = [] } = z.toJSONSchema(query, { io: "input" });
  return Object.entries(properties).map(([name, field]) => {
    const { description, ...schema } = field as z.core.JSONSchema.BaseSchema;
    return { name, in: "query", description, required: required.includes(name), schema };
  });
}

function operationOf(route: AnyEndpoint): object {
  const { method, path, summary, query, body, textType = "application/json" } = route;
  const example = method === "post" ? examples[path] : undefined;
  const request = { schema: refTo(`${nameOf(route)}Request`), example: example?.request };
  const response = { schema: refTo(`${nameOf(route)}Response`), example: example?.response };
  return {
    operationId: `${method}${pascalCase(path)}`,
    summary,
    security: path.startsWith("/v1/") ? [{ bearer: [] }, { signature: [] }] : [],
    parameters: query && parametersOf(query),
    requestBody: body && { required: true, content: { "application/json": request } },
    responses: {
      200: { description: "The answer", content: { [textType]: response } },
      default: { $ref: "#/components/responses/Problem" },
    },
  };
}

export function openApiDocument(routes: AnyEndpoint[]): object {
  const paths: Record<string, object> = {};
  for (const route of routes) {
    paths[route.path] = { ...paths[route.path], [route.method]: operationOf(route) };
  }
  const { name: title, version, description } = manifest;
  const content = { "application/problem+json": { schema: refTo("Problem") } };
  return {
    openapi: "3.1.0",
    info: { title, version, description },
    paths,
    components: {
      schemas: schemasOf(routes),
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
