import type { Incident } from '../../core/incident.js';
import { builtInLanguage } from '../../core/language.js';
import type { Outcome } from '../../core/outcome.js';
import { randomId } from '../../core/session-cookie.js';
import { escapeHtml } from '../platform/escape-html.js';
import { TEXTS, wordingOf } from './wording.js';

/** The bundle of `src/fallback`, which the build puts here. */
declare const FALLBACK_SCRIPT: string;

const STYLE =
  ':root{color-scheme:light dark;font:1rem/1.5 system-ui,sans-serif}' +
  'main{max-width:34rem;margin:min(12vh,12vw) auto;padding:0 1rem;overflow-wrap:anywhere}' +
  'h1{line-height:1.2}h2{font-size:1.1rem;margin-top:2.5rem}section:has(:state(empty),:not(:defined)){display:none}' +
  'button{font:inherit;padding:.4rem 1rem;margin-inline-end:.75rem}p:empty{display:none}' +
  '[role=alert]{padding:.75rem 1rem;border-inline-start:4px solid #d97706;background:#d9770622}';

interface Fallback {
  language: string;
  incident: Incident;
  signedOut: boolean;
  /** It only tells of a sign-out, and stands for no page. */
  isNotice: boolean;
  /** What it stands for, if that is not what was asked for last. */
  address: string | undefined;
  /** Of the form whose answer led here. */
  outcome: Outcome | undefined;
}

export function builtInFallback(fallback: Fallback): Response {
  const { language: tag, incident, signedOut, isNotice, address, outcome } = fallback;
  const language = builtInLanguage(tag);
  const texts = TEXTS[language];
  const { heading, message, eta, wait, open } = wordingOf(incident, tag).lines;
  const nonce = randomId();
  const html = [
    `<!doctype html><html lang=${language}><meta name=viewport content="width=device-width"><link rel=icon href=data:,>`,
    `<title>${heading}</title><style nonce=${nonce}>${STYLE}</style><main id=page data-address="${escapeHtml(address ?? '')}"><div role=status>`,
    `<h1 id=heading>${heading}</h1><p id=down>${isNotice ? '' : texts.unsaved} ${texts.watching}</p>`,
    `<p id=message dir=auto>${escapeHtml(message)}</p><p id=eta>${eta}</p></div>`,
    `<p><button id=open>${open}</button> <span role=timer><span id=wait>${wait}</span> <span id=clock></span></span></p>`,
    outcome ? `<p role=alert>${texts[outcome]}</p>` : '',
    signedOut ? `<p role=alert>${texts.signedOut}</p>` : '',
    `<section lang="${escapeHtml(tag.toLowerCase().startsWith(language) ? tag : language)}"><h2>${texts.saved}</h2><saved-pages></saved-pages></section>`,
    `</main><script nonce=${nonce}>${FALLBACK_SCRIPT}</script>`,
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
