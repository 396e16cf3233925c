import { fieldsSignOut } from '../core/sign-out.js';
import type { Kit } from './kit.js';
import { tick } from './tick.js';

export function signsOut({ signOut }: Kit, { request }: FetchEvent, fields: URLSearchParams): boolean {
  return (request.mode === 'navigate' && signOut.announced) || fieldsSignOut(fields, new URL(request.url));
}

export async function observeSignOut(kit: Kit, event: FetchEvent): Promise<void> {
  const navigation = event.request.mode === 'navigate';
  // Asking for this URL again, to save the page that it gave, would sign out again.
  if (navigation) kit.tabs.open(event.resultingClientId).response = 'unrepeatable';
  const done = Promise.all([kit.signOut.begin(), navigation && kit.signOut.follow(event)]);
  await kit.loaded;
  // Turbo shows the answer in the same document, which may be sooner than the wipe ends.
  const source = !navigation && kit.tabs.get(event.clientId);
  if (source)
    Object.assign(source, { askedAt: tick(), swapStatus: undefined, signOutUrl: event.request.url });
  await done;
}
