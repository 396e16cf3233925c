import { SESSION_COOKIE, type Announcement } from '../../core/protocol.js';
import { randomId, sessionIn } from '../../core/session-cookie.js';

function sessionCookie(create: boolean): string | undefined {
  try {
    const session = sessionIn(document.cookie);
    if (session || !create) return session;
    document.cookie = `${SESSION_COOKIE}=${randomId()}; Path=/; SameSite=Lax${location.protocol === 'https:' ? '; Secure' : ''}`;
    return sessionIn(document.cookie);
  } catch {
    // A sandboxed frame has no cookies.
    return undefined;
  }
}

/** The session cookie, set if this page's copies are to end with the browser. */
export const sessionFor = ({ copy, user, settings }: Announcement): string | undefined =>
  sessionCookie(!copy && !!user && settings.maxAge === undefined);

export function endSession(): void {
  if (sessionCookie(false)) document.cookie = `${SESSION_COOKIE}=; Path=/; Max-Age=0`;
}
