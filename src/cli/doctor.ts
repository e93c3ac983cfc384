import { limits } from "../../schema/constants.ts";
import { ReplyonceError } from "../client/index.ts";
import { Transport } from "../client/transport.ts";
import { checkJudge } from "./judge-check.ts";
import { describeReceiver, SETTINGS_UNKNOWN } from "./receiver.ts";
import {
  clientOf,
  isFolderAlone,
  keyOf,
  remoteCommand,
  type TargetOptions,
  urlOf,
} from "./target.ts";
import { printJson, printLines, table } from "./terminal.ts";

interface CheckResult {
  status: "ok" | "warning" | "failed" | "skipped";
  detail: string;
}

const CHECKS = [
  "url",
  "settings",
  "storage",
  "migrations",
  "clock",
  "key",
  "receiver",
  "judge",
] as const;
type CheckResults = Partial<Record<(typeof CHECKS)[number], CheckResult>>;

const ok = (detail: string): CheckResult => ({ status: "ok", detail });
const failed = (detail: string): CheckResult => ({ status: "failed", detail });
const SKIPPED: CheckResult = { status: "skipped", detail: "An earlier check failed." };

const HARMLESS_SECONDS = 2;
const JUDGE_TIMEOUT_MS = 15_000;

/**
 * The service read its clock between `askedAt` and `answeredAt`, so only a time outside that range
 * shows skew.
 */
function checkClock(time: string, askedAt: number, answeredAt: number): CheckResult {
  const theirs = Date.parse(time);
  const seconds = Math.round(Math.max(0, askedAt - theirs, theirs - answeredAt) / 1000);
  if (seconds <= HARMLESS_SECONDS) return ok(`Within ${HARMLESS_SECONDS} s of the service's.`);
  const skew = `This machine is ${seconds} s ${askedAt > theirs ? "ahead of" : "behind"} the service`;
  if (seconds >= limits.signatureSeconds)
    return failed(`${skew}, so its signed calls are refused.`);
  return {
    status: "warning",
    detail: `${skew}, which skews the sentAt and endedAt that it sends.`,
  };
}

async function checkHealth(options: TargetOptions): Promise<CheckResults> {
  const sound = {
    url: ok(`replyonce answers at ${urlOf(options)}.`),
    settings: ok("Its settings can be read."),
  };
  // /health needs no key. The real key is sent only once the URL is known to be the service's.
  const client = clientOf(options, "none");
  try {
    const askedAt = Date.now();
    const { time } = await client.read.health();
    const clock = checkClock(time, askedAt, Date.now());
    const storage = ok("The database answers, and takes writes.");
    return { ...sound, storage, migrations: ok("The database has them all."), clock };
  } catch (error) {
    if (!(error instanceof ReplyonceError)) throw error;
    const fault = failed(error.message);
    if (error.code === "internal-error") return { url: sound.url, settings: fault };
    if (error.code !== "storage-unavailable") return { url: fault };
    if (!error.message.includes("migrations")) return { ...sound, storage: fault };
    return { ...sound, storage: ok("The database answers."), migrations: fault };
  }
}

async function checkKey(options: TargetOptions): Promise<CheckResult> {
  try {
    const { tenant, scope } = await clientOf(options).read.stats({ days: 1 });
    const limit = scope === "read" ? " It may only read, so a host cannot use it." : "";
    return ok(`It is accepted, for the tenant ${tenant}.${limit}`);
  } catch (error) {
    const { code, message } = error as Error & { code?: string };
    // Only a session key is forbidden to read the stats, and the refusal names its session.
    if (code === "forbidden") return ok(`It is accepted. ${message}`);
    // The service checks a key before it turns to storage.
    return code === "storage-unavailable" ? ok("It is accepted.") : failed(message);
  }
}

async function checkReceiver(options: TargetOptions): Promise<CheckResult> {
  try {
    const receiver = await clientOf(options).read.receiver();
    const statuses = { none: "ok", ok: "ok", failing: "warning", stopped: "failed" } as const;
    return { status: statuses[receiver.state], detail: describeReceiver(receiver) };
  } catch (error) {
    if (!(error instanceof ReplyonceError)) throw error;
    if (error.code !== "forbidden") return failed(error.message);
    return { status: "skipped", detail: "A session's key may not ask." };
  }
}

/** The service asks the model, since a deployment's setting is a secret that cannot be read back. */
async function tryJudge(options: TargetOptions): Promise<CheckResult> {
  const target = { url: urlOf(options), key: keyOf(options) };
  const transport = new Transport({ ...target, timeoutMs: JUDGE_TIMEOUT_MS, retries: 0 });
  const call = { method: "POST", path: "/v1/judge", expected: "hasModel" } as const;
  try {
    return await checkJudge((asked) => transport.request({ ...call, body: JSON.stringify(asked) }));
  } catch (error) {
    if (!(error instanceof ReplyonceError)) throw error;
    if (error.code !== "forbidden") return failed(error.message);
    return { status: "skipped", detail: "Only a full key may try the model." };
  }
}

async function checkService(options: TargetOptions): Promise<CheckResults> {
  const findings = await checkHealth(options);
  if (findings.settings?.status === "ok") findings.key = await checkKey(options);
  if (findings.key?.status === "ok" && findings.migrations?.status === "ok") {
    findings.receiver = await checkReceiver(options);
  }
  if (findings.key?.status === "ok") findings.judge = await tryJudge(options);
  return findings;
}

async function checkFolder(options: TargetOptions): Promise<CheckResults> {
  const { settings, storage, migrations } = await checkHealth(options);
  const unknown: CheckResult = { status: "skipped", detail: SETTINGS_UNKNOWN };
  return {
    url: { status: "warning", detail: `No port serves ${options.data}, so its files are checked.` },
    settings: settings?.status === "failed" ? settings : unknown,
    storage,
    migrations,
    clock: { status: "skipped", detail: "The folder is on this machine." },
    key: storage?.status === "ok" ? await checkKey(options) : undefined,
    receiver: unknown,
    judge: unknown,
  };
}

export const doctor = remoteCommand("doctor")
  .description("Check the URL, settings, storage, migrations, clock, key, receiver and judge")
  .action(async (options: TargetOptions) => {
    const findings = await (isFolderAlone(options) ? checkFolder : checkService)(options);
    const checks = CHECKS.map((check) => ({ check, ...(findings[check] ?? SKIPPED) }));
    const failure = checks.find(({ status }) => status === "failed");

    if (options.json) printJson({ ok: !failure, checks });
    else printLines(table(checks.map(({ check, status, detail }) => [status, check, detail])));
    if (failure) throw new Error(`The ${failure.check} check failed. ${failure.detail}`);
  });
