import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { mayInsist } from '../../core/incident.js';
import { formatMoment, messageFor } from '../../core/language.js';
import type { OfflineModeState } from '../../page/session/state.js';
import type { SessionView } from '../context.js';
import type { TextName } from '../texts.js';
import { draftContent } from './drafts.js';
import type { News } from './news.js';
import { wordsFor } from './words.js';

interface View {
  banner: Element;
  tag: string;
  state: OfflineModeState;
  session: SessionView | undefined;
  countdown: string | undefined;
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
  { banner, tag, state, session, countdown, checking, retry, browsing, browse, dismiss }: View,
): { lines: unknown; controls: unknown } {
  const words = wordsFor(banner, tag);
  const { slot, button } = words;
  const line = (name: TextName): TemplateResult =>
    html`<p part="text" class="strong"><bdi>${slot(name)}</bdi></p>`;
  const timeLine = (name: TextName, time: number | undefined): unknown =>
    time &&
    html`<p part="text">
      <bdi
        >${slot(name)} <time datetime=${new Date(time).toISOString()}>${formatMoment(time, tag)}</time>.</bdi
      >
    </p>`;

  const timer = (name: TextName): unknown =>
    countdown && html`<bdi role="timer" aria-live="off" part="countdown">${slot(name)} ${countdown}</bdi>`;

  const isOlder =
    (state.savedAt ?? Infinity) < (session?.snapshot.changedAt ?? 0) && !remarks.includes('arrived');
  const lines = [
    headline && line(headline),
    timeLine('saved', state.savedAt),
    isOlder && html`<p part="text"><bdi>${slot('older')}</bdi></p>`,
    message &&
      html`<p part="text message">
        <bdi>${messageFor(session?.snapshot.incident.message, tag) ?? message}</bdi>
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
          ${slot('elsewhere')} <a href=${url ?? nothing}><bdi>${title || url}</bdi></a>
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
    session && drafts.map((view) => draftContent(view, session.writing, words)),
  ];
  return { lines: inPlace(lines), controls: inPlace(controls) };
}
