// Shows that the simulator can fail. The product has no switches: its source is patched in a bundle.
import { mkdir, mkdtemp, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, type Plugin } from "esbuild";
import { packagePath } from "../../src/local/paths.ts";
import type { Only, Run, Simulate } from "./simulate.ts";
import type { Storage } from "./world/database.ts";

export interface Patch {
  file: string;
  find: string;
  put: string;
}

export interface Removal extends Patch {
  /** The stories that lean on it. Playing only these finds a failing seed sooner. */
  stories?: Only;
}

export const removals: Record<string, Removal> = {
  fence: { file: "src/store/commit.ts", find: "<> ?2", put: "<> ?2 and false" },
  queue: { file: "src/session/session.ts", find: "if (this.#isServing) return;", put: "" },
  "round's snapshot": {
    file: "src/decide/turns/round-start.ts",
    find: "known.snapshotSeq ?? draft.session.lastSeq",
    put: "0",
    stories: ["answersAfterANotice"],
  },
  "spawn's snapshot": {
    file: "src/decide/runs/runs.ts",
    find: "snapshotSeq: draft.session.lastSeq",
    put: "snapshotSeq: 0",
    stories: ["reportsTheSameAgain"],
  },
  "replay key": {
    file: "src/decide/turns/end-of-turn.ts",
    find: "replayOf(draft, call) ?? ",
    put: "",
    stories: ["answersAtTheEnd"],
  },
  "round's hold": {
    file: "src/decide/runs/completion-announce.ts",
    find: "round && !isListed &&",
    put: "false &&",
    stories: ["racesItsChild"],
  },
  "twin rule": {
    file: "src/decide/turns/twins.ts",
    find: "[...round.earlier, ...round.later]",
    put: "[]",
    stories: ["hasATwin"],
  },
  "chat in an inbound's key": {
    file: "src/decide/turns/inbound.ts",
    find: "sameChat(a.origin, b.origin)",
    put: "true",
    stories: ["answersAtTheEnd"],
  },
  "group's hold": {
    file: "src/decide/runs/holds.ts",
    find: "unfinishedIn(draft, first.groupId).length > 0",
    put: "false",
    stories: ["fansOut"],
  },
  deadline: {
    file: "src/decide/runs/spawn.ts",
    find: "!known && deadlineSeconds",
    put: "false",
    stories: ["childHasADeadline"],
  },
  "order of a line": {
    file: "src/decide/sending/next.ts",
    find: "rowsInLine(draft, line, mayDropMany ? limits.listLength : 1)",
    put: "[...rowsInLine(draft, { ...line, afterSeq: 0 }, limits.listLength)].reverse()",
    stories: ["bots"],
  },
  "sender's ownership": {
    file: "src/decide/sending/next.ts",
    find: "draft.now + Math.ceil(sender.leaseSeconds * 1000)",
    put: "draft.now",
    stories: ["bots"],
  },
  "bot's name": {
    file: "src/client/bot/settings.ts",
    find: "host: joinNames(name, channel),",
    put: "host: channel,",
    stories: ["bots"],
  },
};

/** The simulator and the service in one bundle, with a patch or as they are. */
export async function bundle(patch?: Patch): Promise<Simulate> {
  // Inside node_modules, from where the packages that it leaves out can be found.
  const cache = packagePath("node_modules/.cache");
  await mkdir(cache, { recursive: true });
  const folder = await mkdtemp(join(cache, "simulator-"));
  const outfile = join(folder, "simulate.mjs");
  try {
    const { metafile } = await build({
      absWorkingDir: packagePath(""),
      entryPoints: ["test/simulator/simulate.ts"],
      outfile,
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
      metafile: true,
      plugins: patch ? [await patching(patch)] : [],
    });
    if (patch && !metafile.inputs[patch.file]) throw new Error(`${patch.file} is no longer used.`);
    return (await import(pathToFileURL(outfile).href)).simulate;
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function patching({ file, find, put }: Patch): Promise<Plugin> {
  const path = packagePath(file);
  const parts = (await readFile(path, "utf8")).split(find);
  if (parts.length !== 2) {
    throw new Error(`A patch no longer applies: ${file} has "${find}" ${parts.length - 1} times.`);
  }
  const patched = { contents: parts.join(put), loader: "ts" } as const;
  return {
    name: "removal",
    setup: (plugin) =>
      plugin.onLoad({ filter: /\.ts$/ }, (at) => (at.path === path ? patched : null)),
  };
}

/** The first run that fails with the patch in place. */
export async function firstCatch(
  removal: Removal,
  storage: Storage,
  seeds: number,
): Promise<Run | undefined> {
  const simulate = await bundle(removal);
  for (let seed = 1; seed <= seeds; seed++) {
    const run = await simulate(seed, storage, removal.stories);
    if (run.failure) return run;
  }
  return undefined;
}
