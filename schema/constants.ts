// Plain values with no imports, so that the client can share them without loading Zod.

/** Marks a Standard Webhooks key. Any other key is a bearer token. */
export const SIGNING_PREFIX = "whsec_";

export const limits = {
  bodyBytes: 2 * 1024 * 1024,
  textLength: 200_000,
  idLength: 512,
  listLength: 500,
  waitingCalls: 1_000,
  waitingBytes: 32 * 1024 * 1024,
  waitSeconds: 25,
  /** How far a signature's time may be from the service's. */
  signatureSeconds: 300,
  holdSeconds: 900,
  /**
   * The most bytes of findings that one session may hold back. Past this, or past `listLength`
   * results, a result is announced at once.
   */
  heldBytes: 2_000_000,
  /** What is kept of a run's label, and of its task. */
  subjectLength: 8_000,
  /** The most replies, and characters, that one judgement reads. Older replies are ignored. */
  evidenceReplies: 100,
  evidenceLength: 400_000,
  /** The `<message>` blocks of one turn that are compared with its round's replies. */
  judgedBlocks: 500,
  /** The text in one page of rows, in one outbox answer, or in the findings that one round handles. */
  pageBytes: 2_000_000,
  /** How long a row or an announce waits before the outbox offers it, unless the call says. */
  olderThanSeconds: 60,
  /** How long an announce waits after its first interrupted round. */
  interruptedSeconds: 5,
  outboxSessions: 20,
  /**
   * How long one outbox call for a whole tenant keeps visiting sessions. It must end well before
   * the client's timeout of five seconds.
   */
  outboxMilliseconds: 2_000,
  offers: 3,
  /** A row's tenth `retry` receipt is treated as `failed`. One in a line also gets `retrySeconds`. */
  retries: 10,
  retrySeconds: 3600,
  /** How often a result is told to a chat that refuses the reply each time. */
  tellings: 5,
  /** How many turns in a row only bots may cause in a chat. */
  botTurns: 5,
  payloadBytes: 16 * 1024,
  payloadDepth: 64,
  /** The deliveries that `maxLength` may make of one turn. */
  parts: 5_000,
  /** The runs in one chain of parents and children. */
  runDepth: 16,
  /** The longest lease, and the longest wait for a retry: a week. */
  delaySeconds: 7 * 24 * 3600,
  deadlineSeconds: 366 * 24 * 3600,
} as const;

export const defaultPolicy = {
  replyRule: "answer",
  bareText: "deliver",
  matcher: "coverage",
  silence: "verify",
  evidence: "recorded",
  sender: "adapter",
  fallback: "ask",
  silentTokens: ["NO_REPLY", "ANNOUNCE_SKIP"] as string[],
  tokenWithText: "deliver",
  hiddenTags: [] as string[],
} as const;

export const inboundStates = ["handled", "running", "retry", "new"] as const;

/** The places where a user may be missing something. */
export const attentionKinds = ["failed", "unknown", "withheld", "abandoned", "unanswered"] as const;

export const problemStatus = {
  "invalid-request": 400,
  unauthorized: 401,
  forbidden: 403,
  "not-found": 404,
  "round-in-progress": 409,
  "made-good": 409,
  "too-large": 413,
  "idempotency-conflict": 422,
  "session-busy": 429,
  "internal-error": 500,
  "storage-unavailable": 503,
} as const;
