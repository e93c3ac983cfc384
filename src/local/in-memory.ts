// Node makes a stream of every request's and response's body, which costs more than most decisions.
// Within one process the text can simply be handed over.

/** A body that is not text, which the client never sends, gets an ordinary `Request`. */
export function requestOf(url: string, init: RequestInit): Request {
  const { method, body } = init;
  if (method !== "POST" || typeof body !== "string") return new Request(url, init);
  const bytes = new TextEncoder().encode(body);
  const headers = new Headers(init.headers);
  headers.set("content-length", `${bytes.length}`);
  headers.delete("transfer-encoding");
  // All that the app reads of a request whose length is declared.
  const request: Partial<Request> = {
    method,
    url: String(url),
    headers,
    arrayBuffer: async () => bytes.buffer,
  };
  return request as Request;
}

const INIT = { headers: { "content-type": "application/json" } };

/** A `Response` that makes a stream only for a caller who asks for more than its text. */
export class JsonResponse extends Response {
  readonly #text: string;
  #streamed: Response | undefined;

  constructor(answer: unknown) {
    super(null, INIT);
    this.#text = JSON.stringify(answer);
  }

  get #whole(): Response {
    this.#streamed ??= new Response(this.#text, INIT);
    return this.#streamed;
  }

  override async text(): Promise<string> {
    return this.#text;
  }

  override async json(): Promise<unknown> {
    return JSON.parse(this.#text);
  }

  override get body(): Response["body"] {
    return this.#whole.body;
  }

  override arrayBuffer(): Promise<ArrayBuffer> {
    return this.#whole.arrayBuffer();
  }

  override bytes(): ReturnType<Response["bytes"]> {
    return this.#whole.bytes();
  }

  override blob(): Promise<Blob> {
    return this.#whole.blob();
  }

  override clone(): Response {
    return this.#whole.clone();
  }
}
