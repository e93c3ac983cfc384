const encoder = new TextEncoder();

/** How many bytes a value takes as it is stored and sent: as JSON, in UTF-8. */
export function bytesOf(value: unknown): number {
  return encoder.encode(JSON.stringify(value)).length;
}
