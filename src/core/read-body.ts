/**
 * A response's whole body. Rejects, and stops reading, as soon as it proves longer than `limit` bytes
 * or `signal` aborts.
 */
export async function readBody(response: Response, limit: number, signal?: AbortSignal): Promise<Blob> {
  const tooLarge = new RangeError(`it is larger than ${Math.floor(limit)} bytes`);
  if (Number(response.headers.get('content-length')) > limit) {
    discard(response);
    throw tooLarge;
  }
  // Without compression that length is exact, and the browser can read the body by itself.
  if (
    response.type === 'basic' &&
    response.headers.has('content-length') &&
    !response.headers.has('content-encoding')
  )
    return response.blob();
  let size = 0;
  let failure: unknown;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > limit) output.error((failure = tooLarge));
      else output.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter, { signal })).blob().catch((error: unknown) => {
    // Chromium reports every stream error as "Failed to fetch".
    throw failure ?? error;
  });
}

/** Frees the connection of a response that nobody will read. */
export function discard(response: Response | undefined): void {
  response?.body?.cancel().catch(() => undefined);
}
