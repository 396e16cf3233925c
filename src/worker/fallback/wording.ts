import { mayInsist, type Incident } from '../../core/incident.js';
import { bestMessage, formatMoment, spokenAs } from '../../core/language.js';
import type { Wording } from '../../core/protocol.js';
import { phraseIn, type Translation } from '../../core/texts/translations.js';

/** What the built-in page says of an incident: the same as the banner. */
export function wordingOf(incident: Incident, tag: string, translations: Translation[]): Required<Wording> {
  const { phase, cause, eta: expected, until, probeAt } = incident;
  const down = cause === 'offline' ? 'fallbackOffline' : 'fallbackDown';
  const headings = { normal: 'fallbackBack', recovering: 'fallbackRecovering', incident: down } as const;
  const heading = phraseIn(translations, headings[phase]);
  const eta = phraseIn(translations, 'eta');
  const wait = phraseIn(translations, until ? 'countdown' : 'nextCheck');
  const open = phraseIn(
    translations,
    phase === 'normal' ? 'fallbackOpen' : mayInsist(incident) ? 'load' : 'fallbackRetry',
  );
  const [language, message = ''] = bestMessage(incident.message, tag) ?? [];
  // Or a Hebrew date would be scrambled by the English around it.
  const isolated = (text: string): string => (spokenAs(tag).dir === eta.dir ? text : `\u2068${text}\u2069`);
  const deadline = until ?? probeAt;
  return {
    lines: {
      heading: heading.before,
      message,
      eta: expected ? eta.before + isolated(formatMoment(expected, tag)) + eta.after : '',
      wait: deadline ? wait.before : '',
      open: open.before,
    },
    afterClock: deadline ? wait.after : '',
    spoken: {
      heading,
      message: { lang: spokenAs(language || tag).lang, dir: 'auto' },
      eta,
      timer: wait,
      open,
    },
    deadline,
  };
}
