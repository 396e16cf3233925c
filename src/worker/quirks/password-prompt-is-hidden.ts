import { isFirefox } from '../../core/engine.js';

/** Chromium shows no password prompt for a navigation preload. */
export const needsPrompt = ({ status, headers }: Response): boolean =>
  status === 401 && /(^|,\s*)(basic|digest|ntlm|negotiate)\b/i.test(headers.get('www-authenticate') ?? '');

/** Firefox shows none for a request that a worker made. */
export const lacksPrompt = ({ mode, redirect }: Request, response: Response): boolean =>
  needsPrompt(response) && (mode === 'navigate' || redirect === 'follow') && isFirefox();
