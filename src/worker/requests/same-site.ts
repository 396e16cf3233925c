import { isOwn } from '../platform/scope.js';

/**
 * Whether a request may be sent with options. Any option, even a signal, gives it this site's `SameSite=Strict`
 * cookies, and a navigation with no referrer may be another site's link, or its reload that was redirected here.
 */
export const mayTakeOptions = ({ request: { mode, referrer }, clientId }: FetchEvent): boolean =>
  referrer ? isOwn(referrer) : mode !== 'navigate' || !!clientId;
