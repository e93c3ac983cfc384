import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { copyCheckout, launch } from "./support/command.ts";
import { scratchFolder } from "./support/service.ts";

const readme = readFileSync("README.md", "utf8");
const blocksOf = (language) =>
  [...readme.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)\n\`\`\``, "gms"))].map(
    (match) => match[1],
  );

test("the README's commands and its request do what it says", { timeout: 120_000 }, async () => {
  const cwd = copyCheckout(scratchFolder());
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const shell = (line) => launch("sh", ["-c", line], { cwd, env: { HOME: cwd } });
  const commands = blocksOf("sh").flatMap((block) => block.replace(/ +#.*/g, "").split(/\n(?=\S)/));
  const [start, tests, request, timeline, demo, ...untested] = commands;
  expect([tests, untested]).toEqual(["npm test", []]);

  // On a free port, since the README's may be in use on this machine.
  const service = shell(`${start} -- --port 0`);
  onTestFinished(() => service.signalGroup("SIGKILL"));
  const url = await service.url();
  const { stdout } = await shell(request.replace("http://127.0.0.1:8787", url)).finished;
  const shown = JSON.parse(blocksOf("json")[0], (_key, value) =>
    value === "…" ? expect.any(String) : value,
  );
  expect(JSON.parse(stdout)).toEqual(shown);

  expect(await shell(demo).finished).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("0 repeated, 0 lost"),
  });
  expect(await shell(timeline).finished).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(shown.withheld[0].text),
  });
});

test("the README's first chat is the turn that its request reports", () => {
  const { sent, text } = JSON.parse(/-d '(.*?)'/s.exec(readme)[1]);
  const rows = readme.match(/^\| \*\*Bot:.*/gm).map((row) => row.replaceAll("**Bot:** ", ""));
  expect(rows).toEqual([`| ${sent[0].text} | ${sent[0].text} |`, `| ${text} | |`]);
});

const pagesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name));
const docs = pagesIn("docs");
const pages = [...pagesIn("."), ...docs, ...pagesIn("docs/design")];
const proseOf = (page) => readFileSync(page, "utf8").replace(/^ *```.*?^ *```/gms, "");

/** A page's anchors, as GitHub makes them from its headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
    page,
    target: file ? join(dirname(page), file) : page,
    anchor,
  }));

test("every link in a page leads to a file, and to a heading in it", () => {
  const links = pages.flatMap(linksOf);
  const isBroken = ({ target, anchor }) =>
    !existsSync(target) || (anchor !== "" && !anchorsOf(target).includes(anchor));
  expect(links.filter(({ anchor }) => anchor !== "").length).toBeGreaterThan(docs.length);
  expect(links.filter(isBroken)).toEqual([]);
});

test("the README links every page of the manual", () => {
  expect(linksOf("README.md").map(({ target }) => target)).toEqual(expect.arrayContaining(docs));
});

test("every page that the code names exists", () => {
  const files = ["examples", "functions", "schema", "src"].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((path) => join(folder, path)),
  );
  const named = files
    .filter((file) => /\.(ts|md|json)$/.test(file))
    .flatMap((file) => readFileSync(file, "utf8").match(/\bdocs\/[\w/-]+\.md/g) ?? []);
  expect(named).toContain("docs/bots.md");
  expect(named.filter((page) => !existsSync(page))).toEqual([]);
});
