import type { Incident } from '../../core/incident.js';
import { spokenAs } from '../../core/language.js';
import type { TextName } from '../../core/languages/en.js';
import type { Outcome } from '../../core/outcome.js';
import { randomId } from '../../core/session-cookie.js';
import { phraseIn, spokenIn, type Translation } from '../../core/texts/translations.js';
import { escapeHtml } from '../platform/escape-html.js';
import { wordingOf } from './wording.js';

/** The bundle of `src/fallback`, which the build puts here. */
declare const FALLBACK_SCRIPT: string;

const STYLE =
  ':root{color-scheme:light dark;font:1rem/1.5 system-ui,sans-serif}' +
  'main{max-width:34rem;margin:min(12vh,12vw) auto;padding:0 1rem;overflow-wrap:anywhere}' +
  'h1{line-height:1.2}h2{font-size:1.1rem;margin-top:2.5rem}section:has(:state(empty),:not(:defined)){display:none}' +
  'button{font:inherit;padding:.4rem 1rem}p:has(button){display:flex;flex-wrap:wrap;align-items:center;gap:.5rem 1rem}p:empty{display:none}' +
  '[role=alert]{padding:.75rem 1rem;border-inline-start:4px solid #d97706;background:#d9770622}';

const OUTCOMES: Record<Outcome, TextName> = {
  arrived: 'fallbackArrived',
  unconfirmed: 'fallbackUnconfirmed',
  'not sent': 'fallbackUnsent',
};

const attributesOf = ({ lang, dir }: { lang: string; dir: string }): string =>
  `lang="${escapeHtml(lang)}" dir=${dir}`;

interface Fallback {
  language: string;
  translations: Translation[];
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
  const { language: tag, translations, incident, signedOut, isNotice, address, outcome } = fallback;
  const { lines, afterClock, spoken } = wordingOf(incident, tag, translations);
  const line = (element: string, id: Exclude<keyof typeof lines, 'wait'>): string =>
    `<${element} id=${id} ${attributesOf(spoken[id])}>${escapeHtml(lines[id])}</${element}>`;
  const say = (name: TextName): string => {
    const phrase = phraseIn(translations, name);
    return `<span ${attributesOf(phrase)}>${escapeHtml(phrase.before)}</span>`;
  };
  const nonce = randomId();
  const html = [
    `<!doctype html><html ${attributesOf(spokenIn(translations))}><meta name=viewport content="width=device-width"><link rel=icon href=data:,>`,
    `<title>${escapeHtml(lines.heading)}</title><style nonce=${nonce}>${STYLE}</style><main id=page data-address="${escapeHtml(address ?? '')}"><div role=status>`,
    `${line('h1', 'heading')}<p id=down>${isNotice ? '' : say('fallbackUnsaved')} ${say('fallbackWatching')}</p>`,
    `${line('p', 'message')}${line('p', 'eta')}</div>`,
    `<p>${line('button', 'open')} <span id=timer role=timer ${attributesOf(spoken.timer)}>`,
    `<span id=wait>${escapeHtml(lines.wait)}</span><span id=clock></span><span id=after>${escapeHtml(afterClock)}</span></span></p>`,
    outcome ? `<p role=alert>${say(OUTCOMES[outcome])}</p>` : '',
    signedOut ? `<p role=alert>${say('fallbackSignedOut')}</p>` : '',
    `<section id=saved lang="${escapeHtml(spokenAs(tag).lang)}"><h2>${say('fallbackSaved')}</h2><saved-pages></saved-pages></section>`,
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
