// Writes the client's declarations to dist/client/types.
//
// The client's wire types are inferred from Zod schemas, so their declarations import Zod, which the
// client must not depend on. The compiler spells out a type that it has inferred for a constant. So
// each wire type is given to a constant, and those constants' declarations stand in for schema/.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";

const OUT = "dist/client/types";
const RELATIVE_IMPORT = /(?:from |import\()"(\.[^"]+)\.ts"/g;
const NAMED_IMPORT = /\{([^{}]+)\} from "[./]+\/(schema\/[^"]+)\.ts"/g;
const INLINE_IMPORT = /import\("[./]+\/(schema\/[^"]+)\.ts"\)\.(\w+)/g;
const PLAIN = `
type Plain<T> = unknown extends T ? T : T extends object ? { [K in keyof T]: Plain<T[K]> } : T;
declare function plain<T>(): Plain<T>;`;

const { files: entries } = JSON.parse(readFileSync("tsconfig.package.json", "utf8"));
const scratch = mkdtempSync("dist/types-");

function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

function emit(project) {
  const args = ["node_modules/typescript/bin/tsc", "--project", project, "--outDir", scratch];
  execFileSync(process.execPath, args, { stdio: "inherit" });
}

const declarationOf = (module) => readFileSync(join(scratch, `${module}.d.ts`), "utf8");

/** The declarations that the entry points lead to, outside schema/. */
function clientDeclarations() {
  const found = new Map(entries.map((entry) => [entry.replace(/\.ts$/, ""), ""]));
  for (const module of found.keys()) {
    const text = declarationOf(module);
    found.set(module, text);
    for (const [, path] of text.matchAll(RELATIVE_IMPORT)) {
      const imported = posix.join(posix.dirname(module), path);
      if (!imported.startsWith("schema/") && !found.has(imported)) found.set(imported, "");
    }
  }
  return found;
}

/** The names that some declarations take from schema/, by module. */
function wireNames(text) {
  const modules = new Map();
  const add = (module, name) => modules.set(module, new Set(modules.get(module)).add(name));
  for (const [, list, module] of text.matchAll(NAMED_IMPORT)) {
    for (const [, name] of list.matchAll(/(?:^|,)\s*(?:type )?(\w+)/g)) add(module, name);
  }
  for (const [, module, name] of text.matchAll(INLINE_IMPORT)) add(module, name);
  return modules;
}

/** Source for one name. A generic type, such as `Input<H>`, becomes a table with a key for each H. */
function spelledOut(module, name) {
  const alias = new RegExp(`export (?:type|interface) ${name}\\b(?:<\\w+ extends (\\w+)>)?`);
  const [isType, keys] = alias.exec(declarationOf(module)) ?? [];
  if (!isType) return `export const ${name} = plain<typeof source.${name}>();`;
  if (!keys) {
    return `const plain${name} = plain<source.${name}>();
      export type ${name} = typeof plain${name};`;
  }
  return `const plain${name} = plain<{ [K in source.${keys}]: source.${name}<K> }>();
    export type ${name}<K extends keyof typeof plain${name}> = (typeof plain${name})[K];`;
}

function wireDeclarations(modules) {
  const files = [...modules].map(([module, names]) => {
    const file = `plain/${module}.ts`;
    const source = posix.relative(posix.dirname(`${scratch}/${file}`), `${module}.ts`);
    const lines = [...names].map((name) => spelledOut(module, name));
    write(
      join(scratch, file),
      [`import type * as source from "${source}";`, PLAIN, ...lines].join("\n"),
    );
    return file;
  });
  const project = join(scratch, "tsconfig.json");
  write(project, JSON.stringify({ extends: "../../tsconfig.package.json", files }));
  emit(project);
  return [...modules.keys()].map((module) => [module, declarationOf(`${scratch}/plain/${module}`)]);
}

try {
  emit("tsconfig.package.json");
  const client = clientDeclarations();
  const wire = wireDeclarations(wireNames([...client.values()].join("\n")));
  rmSync(OUT, { recursive: true, force: true });
  for (const [module, text] of [...client, ...wire]) write(join(OUT, `${module}.d.ts`), text);
} finally {
  rmSync(scratch, { recursive: true });
}
