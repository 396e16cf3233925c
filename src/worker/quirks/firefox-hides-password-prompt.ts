import { isFirefox } from '../../core/engine.js';

/** Firefox shows no password prompt for a request that a worker made. */
export const lacksPrompt = ({ mode, redirect }: Request, { status, headers }: Response): boolean =>
  status === 401 &&
  /(^|,\s*)(basic|digest|ntlm|negotiate)\b/i.test(headers.get('www-authenticate') ?? '') &&
  (mode === 'navigate' || redirect === 'follow') &&
  isFirefox();
