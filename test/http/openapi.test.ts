import Ajv from "ajv/dist/2020.js";
import { afterAll, expect, test } from "vitest";
import { examples } from "../../schema/examples.ts";
import { hooks } from "../../schema/hooks/index.ts";
import { startService } from "../support/service.ts";

const service = await startService();
afterAll(() => service.stop());

const document = (await service.request("GET", "/openapi.json", { key: "" })).body;
const { paths, components } = document;
const operations = Object.values(paths).flatMap(Object.values);
const bodies = operations.flatMap((one) => one.requestBody?.content["application/json"] ?? []);
const answers = operations.flatMap((one) => Object.values(one.responses[200].content));
const resolve = ({ $ref }) => components.schemas[$ref.replace("#/components/schemas/", "")];

/** Every object inside a JSON value. With `follow`, also those that its references lead to. */
function partsOf(value, follow = false) {
  if (value === null || typeof value !== "object") return [];
  const inner = [...Object.values(value), follow && value.$ref ? resolve(value) : null];
  return [value, ...inner.flatMap((one) => partsOf(one, follow))];
}

test("it describes the fields that are validated", () => {
  expect(document.openapi).toBe("3.1.0");
  expect(components.schemas.RoundStartRequest).toMatchObject({
    required: ["session", "round"],
    additionalProperties: false,
    properties: { leaseSeconds: { default: 900 } },
  });
  expect(Object.keys(paths["/v1/sessions"])).toEqual(["get", "delete"]);
  expect(paths["/v1/messages"].get.parameters).toMatchObject([
    { name: "session", required: true },
    { name: "afterSeq", required: false },
    { name: "limit", required: false },
  ]);
});

test("every body and answer is a named schema, and every name is defined and used", () => {
  expect([...bodies, ...answers].filter(({ schema }) => !schema.$ref)).toEqual([]);
  const used = partsOf(document).flatMap(({ $ref }) => $ref?.match(/schemas\/(.*)/)?.[1] ?? []);
  expect([...new Set(used)].sort()).toEqual(Object.keys(components.schemas).sort());
});

test("a route is written out once for requests, and once for answers", () => {
  const routes = partsOf(components.schemas).filter(({ properties }) => properties?.threadId);
  expect(routes).toEqual([components.schemas.RouteInput, components.schemas.Route]);
});

test("every request field and query parameter has a description", () => {
  const fields = [
    ...bodies
      .flatMap(({ schema }) => partsOf(schema, true))
      .flatMap(({ properties = {} }) => Object.entries(properties)),
    ...operations.flatMap(({ parameters = [] }) => parameters.map((one) => [one.name, one])),
  ];
  const names = fields.map(([name]) => name);
  expect(names).toEqual(expect.arrayContaining(["threadId", "hiddenTags", "afterSeq"]));
  expect(fields.filter(([, { description }]) => !description).map(([name]) => name)).toEqual([]);
});

test.each(Object.keys(paths).filter((path) => paths[path].post?.requestBody))(
  "%s has an example of its request and its answer, and each fits its schema",
  (path) => {
    const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(document, "api");
    const { requestBody, responses } = paths[path].post;
    for (const { content } of [requestBody, responses[200]]) {
      const { schema, example } = content["application/json"];
      const fits = ajv.getSchema(`api${schema.$ref}`);
      expect([fits(example), fits.errors]).toEqual([true, null]);
      expect(fits([])).toBe(false);
    }
  },
);

test("the examples, played in order, get the answers that they show", async () => {
  const hookPaths = Object.keys(hooks).map((hook) => `/v1/${hook}`);
  expect(Object.keys(examples)).toEqual(expect.arrayContaining(hookPaths));
  // The service makes these up, and "…" stands for what an example leaves out.
  const isMadeUp = (key, value) => ["id", "sentAt", "expiresAt"].includes(key) || value === "…";
  const loosely = (shown) =>
    JSON.parse(JSON.stringify(shown), (key, value) =>
      isMadeUp(key, value) ? expect.any(String) : value,
    );

  const got = {};
  for (const [path, { request, response }] of Object.entries(examples)) {
    const id = path === "/v1/release" ? got["/v1/end-of-turn"].withheld[0].id : request.id;
    got[path] = (await service.request("POST", path, { body: { ...request, id } })).body;
    expect(got[path], path).toEqual(loosely(response));
  }
});
