/**
 * A response's whole body. Rejects, and stops reading, as soon as it proves longer than `limit` bytes
 * or `signal` aborts. `onPart` hears of it as it comes.
 */
export async function readBody(
  response: Response,
  limit: number,
  signal?: AbortSignal,
  onPart?: (part: BufferSource) => void,
): Promise<Blob> {
  const tooLarge = new RangeError(`it is larger than ${Math.floor(limit)} bytes`);
  if (Number(response.headers.get('content-length')) > limit) {
    discard(response);
    throw tooLarge;
  }
  // Without compression that length is exact, and the browser can read the body by itself.
  if (
    !onPart &&
    response.type === 'basic' &&
    response.headers.has('content-length') &&
    !response.headers.has('content-encoding')
  )
    return response.blob();
  // Read by hand, because WebKit does not end a pipe while it waits for a silent source.
  const reader = response.body?.getReader();
  const stop = (): void => void reader?.cancel().catch(() => undefined);
  signal?.addEventListener('abort', stop);
  const parts: Uint8Array<ArrayBuffer>[] = [];
  try {
    for (let size = 0, part; !signal?.aborted && (part = (await reader?.read())?.value); parts.push(part)) {
      if ((size += part.length) > limit) throw tooLarge;
      onPart?.(part);
    }
    signal?.throwIfAborted();
    return new Blob(parts);
  } finally {
    stop();
  }
}

/** Frees the connection of a response that nobody will read. */
export function discard(response: Response | undefined): void {
  response?.body?.cancel().catch(() => undefined);
}
