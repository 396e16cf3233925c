import { KIT } from '../../core/channel.js';
import type { Incident } from '../../core/incident.js';
import { builtInLanguage, formatMoment, messageFor } from '../../core/language.js';
import type { Outcome } from '../../core/outcome.js';
import type { Snapshot } from '../../core/protocol.js';
import { randomId } from '../../core/session-cookie.js';
import type { PageRecord } from '../copies/schema.js';
import { escapeHtml } from '../platform/escape-html.js';

const TEXTS = {
  en: {
    down: 'The service is down',
    offline: 'You are offline',
    unsaved: 'This page has no saved copy.',
    watching: 'We will tell you here when the site is back.',
    back: 'The site is back',
    open: 'Open this page',
    retry: 'Try again',
    saved: 'Pages you can still read',
    arrived: 'Your change went through. Only the page after it could not be loaded.',
    unconfirmed: 'Your change may have been saved. Check before you send it again.',
    'not sent': 'Your change was not sent. What you typed is kept for its form.',
    signedOut:
      'Your saved pages were removed from this browser, but the server may still have you signed in. Sign out again when the site is back.',
  },
  ru: {
    down: 'Сервис недоступен',
    offline: 'Нет подключения к сети',
    unsaved: 'У этой страницы нет сохранённой копии.',
    watching: 'Мы сообщим здесь, когда сайт заработает.',
    back: 'Сайт снова работает',
    open: 'Открыть страницу',
    retry: 'Повторить',
    saved: 'Страницы, которые можно читать',
    arrived: 'Изменение сохранено. Не загрузилась только следующая страница.',
    unconfirmed: 'Возможно, изменение сохранилось. Проверьте это, прежде чем отправлять его снова.',
    'not sent': 'Изменение не отправлено. Введённый текст вернётся в свою форму.',
    signedOut:
      'Сохранённые страницы удалены из браузера, но на сервере сеанс мог остаться открытым. Выйдите ещё раз, когда сайт заработает.',
  },
};

const STYLE =
  ':root{color-scheme:light dark;font:1rem/1.5 system-ui,sans-serif}' +
  'main{max-width:34rem;margin:12vh auto;padding:0 1rem;overflow-wrap:anywhere}' +
  'h1{line-height:1.2}h2{font-size:1.1rem;margin-top:2.5rem}ul{padding:0}' +
  'li{display:flex;gap:1rem;justify-content:space-between;padding:.6rem 0;border-top:1px solid #8885}' +
  'time{flex:none}button{font:inherit;padding:.4rem 1rem}' +
  '[role=alert]{padding:.75rem 1rem;border-inline-start:4px solid #d97706;background:#d9770622}';

const MOST_LINKS = 200;

interface FallbackWindow {
  navigator: { onLine: boolean; serviceWorker: EventTarget & { controller?: Worker; startMessages(): void } };
  history: { replaceState(state: null, unused: string, url: string): void };
  location: { href: string; reload(): void };
  document: EventTarget & {
    hidden: boolean;
    cookie: string;
    querySelectorAll(selector: string): { hidden: boolean; id: string; onclick: unknown }[];
  };
}

/** Runs in the fallback page, from its source text, so it may use nothing from outside itself. */
function watchForReturn(
  { navigator, document, location, history }: FallbackWindow,
  kit: string,
  home: string,
): void {
  if (home) history.replaceState(null, '', home);
  const { serviceWorker } = navigator;
  let timer: ReturnType<typeof setTimeout>;
  const call = (type: string, body: object, id = 1): void =>
    serviceWorker.controller?.postMessage({ kit, type, body, id });
  const wake = (): void => {
    wakeIn(20000);
    call('wake', { visible: !document.hidden, online: navigator.onLine });
  };
  const wakeIn = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(wake, document.hidden ? 20000 : Math.max(50, Math.min(ms, 20000)));
  };
  serviceWorker.addEventListener('message', (event) => {
    const { type, id, body } = (event as MessageEvent<{ type: string; id?: number; body: unknown }>).data;
    // The copy that was asked for is there after all.
    if (id === 2 && body) location.reload();
    if (type !== 'snapshot') return;
    const { incident, wakeAt } = body as Snapshot;
    for (const part of document.querySelectorAll('#down,#back'))
      part.hidden = (part.id === 'back') !== (incident.phase === 'normal');
    wakeIn(wakeAt - Date.now());
  });
  serviceWorker.startMessages();
  document.addEventListener('visibilitychange', wake);
  for (const button of document.querySelectorAll('button')) button.onclick = () => location.reload();
  call('vouch', { cookies: document.cookie, url: location.href }, 2);
}

interface Fallback {
  language: string;
  incident: Incident;
  pages: PageRecord[];
  signedOut: boolean;
  /** The address that it takes, if it stands for no page. */
  home: string | undefined;
  /** Of the form whose answer led here. */
  outcome: Outcome | undefined;
}

export function builtInFallback(fallback: Fallback): Response {
  const { language: tag, incident, pages, signedOut, home, outcome } = fallback;
  const language = builtInLanguage(tag);
  const texts = TEXTS[language];
  const heading = incident.cause === 'offline' ? texts.offline : texts.down;
  const message = messageFor(incident.message, tag);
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
    `<div id=down><h1>${heading}</h1><p>${home ? '' : texts.unsaved} ${texts.watching}</p>`,
    message ? `<p dir=auto>${escapeHtml(message)}</p>` : '',
    `<button>${texts.retry}</button></div>`,
    `<div id=back hidden><h1>${texts.back}</h1><button>${texts.open}</button></div></div>`,
    outcome ? `<p role=alert>${texts[outcome]}</p>` : '',
    signedOut ? `<p role=alert>${texts.signedOut}</p>` : '',
    links.length ? `<h2>${texts.saved}</h2><ul>${links.join('')}</ul>` : '',
    `</main><script nonce=${nonce}>(${String(watchForReturn)})(self,"${KIT}",${JSON.stringify(home ?? '')})</script>`,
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
