import type { Played, SceneOutcome } from "./play.ts";

const HOSTS = [
  ["naive", "Naive host"],
  ["replyonce", "With replyonce"],
] as const;

function outcomeLines(host: string, { received, answers }: SceneOutcome): string[] {
  const times = ["never", "once", "twice"][answers] ?? `${answers} times`;
  const verdict = answers === 0 ? "never arrives" : `arrives ${times}`;
  return [`   ${host}: the answer ${verdict}`, ...received.map((text) => `     > ${text}`)];
}

function totalLine(host: string, outcomes: SceneOutcome[]): string {
  const once = outcomes.filter(({ answers }) => answers === 1).length;
  const repeated = outcomes.filter(({ answers }) => answers > 1).length;
  const lost = outcomes.filter(({ answers }) => answers === 0).length;
  return `${`${host}:`.padEnd(16)}${once} once, ${repeated} repeated, ${lost} lost`;
}

/** What the user received in each scene, then each host's totals. */
export function report({ scenes }: Played): string {
  const stories = scenes.map((scene, index) => [
    `${index + 1}. ${scene.title}`,
    `   The user asks: ${scene.question}`,
    ...HOSTS.flatMap(([key, host]) => outcomeLines(host, scene[key])),
  ]);
  const totals = HOSTS.map(([key, host]) =>
    totalLine(
      host,
      scenes.map((scene) => scene[key]),
    ),
  );
  const opening = ["One scripted model on two hosts. A line with > is a message to the user."];
  return [opening, ...stories, totals].map((lines) => lines.join("\n")).join("\n\n");
}
