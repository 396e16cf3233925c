import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { builtInLanguage, formatMoment, messageFor } from '../core/language.js';
import type { OfflineModeState } from '../page/state.js';
import type { SessionView } from './context.js';
import { TEXTS, type TextName } from './texts.js';

/** What the banner has to say. A change in any of it ends a dismissal. */
interface News {
  headline: TextName | undefined;
  message: string | undefined;
  eta: number | undefined;
  refusals: number | undefined;
  putBack: boolean | undefined;
  leftovers: number | undefined;
  stoppedSockets: number | undefined;
}

interface View {
  tag: string;
  state: OfflineModeState;
  session: SessionView | undefined;
  countdown: string | undefined;
  checking: boolean;
  retry: () => unknown;
  dismiss: (() => unknown) | undefined;
}

function headlineOf({ phase, cause, savedAt }: OfflineModeState, back = false): TextName | undefined {
  if (phase === 'incident') return cause === 'offline' ? 'offline' : 'down';
  if (phase === 'recovering') return phase;
  if (back) return 'back';
  return savedAt === undefined ? undefined : 'unreachable';
}

export const newsOf = (state: OfflineModeState, session: SessionView | undefined): News => ({
  headline: headlineOf(state, session?.back),
  message: state.message,
  eta: state.eta,
  refusals: session?.refusals.count,
  putBack: session?.drafts.putBack,
  leftovers: session?.drafts.leftovers.length,
  stoppedSockets: session?.stoppedSockets.size,
});

/** Each part keeps its place, so that one that comes or goes neither repeats the others nor takes their focus. */
const inPlace = (parts: unknown[]): TemplateResult[] => parts.map((part) => html`${part || nothing} `);

/** The lines for the live region, and the controls beside it. */
export function bannerContent(
  { headline, message, eta, refusals, putBack, leftovers, stoppedSockets }: News,
  { tag, state, session, countdown, checking, retry, dismiss }: View,
): { lines: unknown; controls: unknown } {
  const texts = TEXTS[builtInLanguage(tag)];
  const stopped = stoppedSockets && state.phase === 'normal';
  const slot = (name: TextName): TemplateResult => html`<slot name=${name}>${texts[name]}</slot>`;
  const line = (name: TextName): TemplateResult =>
    html`<p part="text" class="strong"><bdi>${slot(name)}</bdi></p>`;
  const timeLine = (name: TextName, time: number | undefined): unknown =>
    time &&
    html`<p part="text">
      <bdi
        >${slot(name)} <time datetime=${new Date(time).toISOString()}>${formatMoment(time, tag)}</time>.</bdi
      >
    </p>`;
  const button = (name: TextName, action: () => unknown, busy = false): TemplateResult =>
    html`<button part="button ${name}" aria-disabled=${busy ? 'true' : nothing} @click=${action}>
      ${slot(name)}
    </button>`;

  const lines = [
    headline && line(headline),
    timeLine('saved', state.savedAt),
    message &&
      html`<p part="text message">
        <bdi>${messageFor(session?.snapshot.incident.message, tag) ?? message}</bdi>
      </p>`,
    timeLine('eta', eta),
    // Made anew for each refusal, so that a screen reader hears the second one too.
    refusals && keyed(refusals, line('blocked')),
    stopped && line('stopped'),
    putBack && line('restored'),
    leftovers && line('leftovers'),
  ];
  const actions = [
    countdown && html`<bdi role="timer" part="countdown">${slot('countdown')} ${countdown}</bdi>`,
    state.phase === 'incident' && state.cause !== 'declared' && button('retry', retry, checking),
    (headline === 'back' || headline === 'unreachable') && button('reload', () => session?.reload()),
    stopped &&
      button('reconnect', () => [...(session?.stoppedSockets ?? [])].map((socket) => socket.reconnect())),
    dismiss && button('dismiss', dismiss),
  ];
  const forCopying = session?.drafts.leftovers.map(
    ({ label, value }) =>
      html`<label
        >${label}<textarea readonly aria-label=${label || texts.leftovers} .value=${String(value)}></textarea>
      </label>`,
  );
  const controls = [
    actions.some(Boolean) && html`<div class="actions">${inPlace(actions)}</div>`,
    leftovers &&
      html`<div class="leftovers" part="leftovers">
        ${forCopying} ${button('discard', () => session?.drafts.dismissLeftovers())}
      </div>`,
  ];
  return { lines: inPlace(lines), controls: inPlace(controls) };
}
