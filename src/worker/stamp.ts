import { PROVIDER_TAG, SAVED_AT_ATTRIBUTE } from '../core/protocol.js';

/**
 * Writes the time into each provider tag, or gives `undefined` if there is none. It works on bytes,
 * so the page keeps its encoding.
 */
export async function stamp(html: Blob, savedAt: number): Promise<Blob | undefined> {
  const oneCharacterPerByte = new TextDecoder('latin1').decode(await html.arrayBuffer());
  const parts: BlobPart[] = [];
  let position = 0;
  for (const { index } of oneCharacterPerByte.matchAll(new RegExp(`<${PROVIDER_TAG}[\\s/>]`, 'gi'))) {
    const end = index + PROVIDER_TAG.length + 1;
    // Unquoted, because the tag may stand inside a script's string.
    parts.push(html.slice(position, end), ` ${SAVED_AT_ATTRIBUTE}=${savedAt} `);
    position = end;
  }
  return position ? new Blob([...parts, html.slice(position)]) : undefined;
}
