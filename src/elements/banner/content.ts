import { html, nothing, type TemplateResult } from 'lit/html.js';
import { keyed } from 'lit/directives/keyed.js';
import { mayInsist } from '../../core/incident.js';
import { bestMessage, formatCountdown, spokenAs } from '../../core/language.js';
import type { TextName } from '../../core/languages/en.js';
import type { OfflineModeState } from '../../page/session/state.js';
import type { Attendant } from '../../page/session/attendant.js';
import { moment, type Words } from '../words.js';
import { buttonsIn } from './button.js';
import { draftContent } from './drafts.js';
import { subjectsOf, type News } from './news.js';

interface View {
  words: Words;
  state: OfflineModeState;
  session: Attendant | undefined;
  /** Milliseconds to the next check, or to the end of the wait. */
  countdown: number | undefined;
  checking: boolean;
  retry: () => unknown;
  browsing: boolean;
  browse: () => unknown;
  dismiss: (() => unknown) | undefined;
}

/** Each part keeps its place, so that one that comes or goes neither repeats the others nor takes their focus. */
const inPlace = (parts: unknown[]): TemplateResult[] => parts.map((part) => html`${part || nothing} `);

/** The lines for the live region, and the controls beside it. */
export function bannerContent(
  { headline, message, eta, remarks, turn, drafts, elsewhere, stopped }: News,
  { words, state, session, countdown, checking, retry, browsing, browse, dismiss }: View,
): { lines: unknown; controls: unknown } {
  const { tag, slot } = words;
  const button = buttonsIn(words);
  const line = (name: TextName): TemplateResult => {
    const subjects = subjectsOf(name, drafts);
    const about = subjects ? html`<bdi lang=${tag}>${subjects}</bdi> · ` : nothing;
    return html`<p part="text" class="strong">${about}${slot(name)}</p>`;
  };
  const timeLine = (name: TextName, time: number | undefined): unknown =>
    time && html`<p part="text">${slot(name, moment(time, tag))}</p>`;

  const timer = (name: TextName): unknown =>
    countdown !== undefined &&
    html`<span role="timer" aria-live="off" part="countdown"
      >${slot(name, formatCountdown(countdown, tag))}</span
    >`;

  const [language, said = message] = bestMessage(session?.snapshot.incident.message, tag) ?? [];
  const isOlder =
    (state.savedAt ?? Infinity) < (session?.snapshot.changedAt ?? 0) && !remarks.includes('arrived');
  const lines = [
    headline && line(headline),
    timeLine('saved', state.savedAt),
    isOlder && html`<p part="text">${slot('older')}</p>`,
    message &&
      html`<p part="text message">
        <bdi lang=${spokenAs(language || tag).lang}>${said}</bdi>
      </p>`,
    timeLine('eta', eta),
    // A timer is not read out, though it stands in the live region.
    !state.until && headline !== 'insisting' && timer('nextCheck'),
    stopped && line('stopped'),
    // Made anew for each refusal, so that a screen reader hears the second one too.
    remarks.map((name) => html`${keyed(/blocked|unconfirmed/.test(name) ? turn : name, line(name))}`),
    elsewhere.map(
      ({ urls: [url], title }) =>
        html`<p part="text">
          ${slot('elsewhere', html`<a href=${url ?? nothing} lang=${tag}><bdi>${title || url}</bdi></a>`)}
        </p> `,
    ),
  ];
  const isStale =
    headline === 'back' || headline === 'unreachable' || (!headline && remarks.includes('arrived'));
  const mayGoPast = state.readonly && mayInsist(state);
  const insist = (): unknown => session?.insist();
  const sockets = [...(session?.stoppedSockets ?? [])].flatMap(([socket, { final }]) =>
    final ? [] : socket,
  );
  const mayBrowse =
    state.phase !== 'normal' && state.worker === 'active' && !!customElements.get('saved-pages');
  const closeOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || event.isComposing) return;
    // Or a dialog that holds the banner would close too.
    event.preventDefault();
    browse();
  };
  const actions = [
    state.until && timer('countdown'),
    mayBrowse && button('browse', browse, { expanded: browsing }),
    state.phase === 'incident' && state.cause !== 'declared' && button('retry', retry, { busy: checking }),
    mayGoPast &&
      (session?.isCopy ? button('load', insist) : remarks.includes('blocked') && button('send', insist)),
    // A page that could not be loaded may only be slow.
    (isStale || (stopped && !sockets.length)) &&
      button('reload', headline === 'unreachable' && session?.isCopy ? insist : () => session?.reload()),
    stopped && sockets.length > 0 && button('reconnect', () => sockets.map((socket) => socket.reconnect())),
    dismiss && button('dismiss', dismiss),
  ];
  const controls = [
    actions.some(Boolean) && html`<div class="actions">${inPlace(actions)}</div>`,
    mayBrowse &&
      browsing &&
      html`<saved-pages part="saved-pages" lang=${tag} @keydown=${closeOnEscape}></saved-pages>`,
    session && drafts.map((view) => draftContent(view, session.writing, words, drafts.length > 1)),
  ];
  return { lines: inPlace(lines), controls: inPlace(controls) };
}
