import { mayInsist, type Incident } from '../../core/incident.js';
import { builtInLanguage, formatMoment, messageFor } from '../../core/language.js';
import type { Wording } from '../../core/protocol.js';

export const TEXTS = {
  en: {
    down: 'The service is down',
    offline: 'You are offline',
    unsaved: 'This page has no saved copy.',
    watching: 'We will tell you here when the site is back.',
    recovering: 'The service is coming back',
    eta: 'Expected back:',
    countdown: 'Reconnecting in',
    nextCheck: 'Next check in',
    back: 'The site is back',
    open: 'Open this page',
    retry: 'Try again',
    load: 'Load anyway',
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
    recovering: 'Сервис возвращается к работе',
    eta: 'Ожидаем восстановления:',
    countdown: 'Подключимся через',
    nextCheck: 'Следующая проверка через',
    back: 'Сайт снова работает',
    open: 'Открыть страницу',
    retry: 'Повторить',
    load: 'Всё равно загрузить',
    saved: 'Страницы, которые можно читать',
    arrived: 'Изменение сохранено. Не загрузилась только следующая страница.',
    unconfirmed: 'Возможно, изменение сохранилось. Проверьте это, прежде чем отправлять его снова.',
    'not sent': 'Изменение не отправлено. Введённый текст вернётся в свою форму.',
    signedOut:
      'Сохранённые страницы удалены из браузера, но на сервере сеанс мог остаться открытым. Выйдите ещё раз, когда сайт заработает.',
  },
};

/** What the built-in page says of an incident: the same as the banner. */
export function wordingOf(incident: Incident, tag: string): Wording {
  const { phase, cause, message, eta, until, probeAt } = incident;
  const texts = TEXTS[builtInLanguage(tag)];
  const down = cause === 'offline' ? texts.offline : texts.down;
  return {
    lines: {
      heading: { normal: texts.back, recovering: texts.recovering, incident: down }[phase],
      message: messageFor(message, tag) ?? '',
      eta: eta ? `${texts.eta} ${formatMoment(eta, tag)}.` : '',
      wait: until ? texts.countdown : probeAt ? texts.nextCheck : '',
      open: phase === 'normal' ? texts.open : mayInsist(incident) ? texts.load : texts.retry,
    },
    deadline: until ?? probeAt,
  };
}
