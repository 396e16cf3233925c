/** What came of a request: its status, 0 for a network error, or silence for as long as it was given. */
export type Reply = number | 'silence';

export const TOO_MANY_REQUESTS = 429;

/** The statuses by which a proxy or a CDN says that the backend did not answer. */
export const isGatewayFailure = (status: number): boolean =>
  (status >= 502 && status <= 504) || (status >= 520 && status <= 530);

/** Nothing came from the backend. Its own 500 is an answer. */
export const isDead = (reply: Reply | undefined): boolean =>
  reply === 'silence' || reply === 0 || isGatewayFailure(reply ?? 200);

export const isError = (reply: Reply): boolean =>
  reply === 'silence' || reply === 0 || reply === 404 || reply >= 500;

/** A CDN wants to check the browser first. That says nothing of the backend or the user, whatever its status. */
export const isChallenge = (headers: Headers): boolean =>
  ['cf-mitigated', 'x-vercel-mitigated', 'x-amzn-waf-action'].some((name) =>
    /challenge|captcha/i.test(headers.get(name) ?? ''),
  );

/** A redirect that is not followed has no status, and counts as a 302. A challenge counts as a 403. */
export const replyOf = ({ type, status, headers }: Response): number =>
  type === 'opaqueredirect' ? 302 : isChallenge(headers) ? 403 : status;
