import { PROVIDER_TAG, SAVED_AT_ATTRIBUTE } from '../../core/protocol.js';
import type { Capture } from '../platform/capture.js';
import { mediaType } from '../platform/responses.js';

/**
 * Writes the time into each provider tag, or gives `undefined` if there is none. It works on bytes,
 * so the page keeps its encoding.
 */
export async function stamp({ body: html, headers }: Capture, savedAt: number): Promise<Blob | undefined> {
  const oneCharacterPerByte = new TextDecoder('latin1').decode(await html.arrayBuffer());
  const parts: BlobPart[] = [];
  // Unquoted where it may be, because the tag may stand inside a script's string.
  const value = mediaType(headers) === 'text/html' ? savedAt : `"${savedAt}"`;
  let position = 0;
  for (const { index } of oneCharacterPerByte.matchAll(new RegExp(`<${PROVIDER_TAG}[\\s/>]`, 'gi'))) {
    const end = index + PROVIDER_TAG.length + 1;
    parts.push(html.slice(position, end), ` ${SAVED_AT_ATTRIBUTE}=${value} `);
    position = end;
  }
  return position ? new Blob([...parts, html.slice(position)]) : undefined;
}
