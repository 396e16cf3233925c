import { KIT } from '../../core/channel.js';
import type { Incident } from '../../core/incident.js';
import { builtInLanguage, formatMoment } from '../../core/language.js';
import type { Outcome } from '../../core/outcome.js';
import { randomId } from '../../core/session-cookie.js';
import type { PageRecord } from '../copies/schema.js';
import { escapeHtml } from '../platform/escape-html.js';
import { followIncident } from './script.js';
import { TEXTS, wordingOf } from './wording.js';

const STYLE =
  ':root{color-scheme:light dark;font:1rem/1.5 system-ui,sans-serif}' +
  'main{max-width:34rem;margin:12vh auto;padding:0 1rem;overflow-wrap:anywhere}' +
  'h1{line-height:1.2}h2{font-size:1.1rem;margin-top:2.5rem}ul{padding:0}' +
  'li{display:flex;gap:1rem;justify-content:space-between;padding:.6rem 0;border-top:1px solid #8885}' +
  'time{flex:none}button{font:inherit;padding:.4rem 1rem;margin-inline-end:.75rem}p:empty{display:none}' +
  '[role=alert]{padding:.75rem 1rem;border-inline-start:4px solid #d97706;background:#d9770622}';

const MOST_LINKS = 200;

interface Fallback {
  language: string;
  incident: Incident;
  pages: PageRecord[];
  signedOut: boolean;
  /** It only tells of a sign-out, and stands for no page. */
  isNotice: boolean;
  /** What it stands for, if that is not what was asked for last. */
  address: string | undefined;
  /** Of the form whose answer led here. */
  outcome: Outcome | undefined;
}

export function builtInFallback(fallback: Fallback): Response {
  const { language: tag, incident, pages, signedOut, isNotice, address, outcome } = fallback;
  const language = builtInLanguage(tag);
  const texts = TEXTS[language];
  const { heading, message, eta, wait, open } = wordingOf(incident, tag).lines;
  const links = pages
    .slice(0, MOST_LINKS)
    .map(
      ({ href, title, savedAt }) =>
        `<li><a dir=auto href="${escapeHtml(href)}">${escapeHtml(title || href)}</a> <time>${formatMoment(savedAt, tag)}</time>`,
    );
  const nonce = randomId();
  const html = [
    `<!doctype html><html lang=${language}><meta name=viewport content="width=device-width"><link rel=icon href=data:,>`,
    `<title>${heading}</title><style nonce=${nonce}>${STYLE}</style><main><div role=status>`,
    `<h1 id=heading>${heading}</h1><p id=down>${isNotice ? '' : texts.unsaved} ${texts.watching}</p>`,
    `<p id=message dir=auto>${escapeHtml(message)}</p><p id=eta>${eta}</p></div>`,
    `<p><button id=open>${open}</button> <span role=timer><span id=wait>${wait}</span> <span id=clock></span></span></p>`,
    outcome ? `<p role=alert>${texts[outcome]}</p>` : '',
    signedOut ? `<p role=alert>${texts.signedOut}</p>` : '',
    links.length ? `<h2>${texts.saved}</h2><ul>${links.join('')}</ul>` : '',
    `</main><script nonce=${nonce}>(${String(followIncident)})(self,"${KIT}",${JSON.stringify(address ?? '').replaceAll('<', '%3C')})</script>`,
  ];
  return new Response(html.join(''), {
    status: 503,
    headers: {
      'content-type': 'text/html; charset=utf-8',
      'cache-control': 'no-store',
      'content-security-policy': `default-src 'nonce-${nonce}'; img-src data:`,
    },
  });
}
