import { ContextProvider } from '@lit/context';
import { fixture, nextFrame } from '@open-wc/testing';
import '../../src/define.ts';
import { offlineModeContext, sessionContext } from '../../src/elements/context.ts';
import { INITIAL_STATE } from '../../src/page/session/state.ts';
import { visibleText } from './visible-text.js';

export const NINE_TWELVE = new Date().setHours(9, 12);
export const DOWN = { phase: 'incident', cause: 'declared', readonly: true };

/** Renders markup under the provider's two contexts, so that a test can put it into any state. */
export async function under(markup, initial) {
  const root = await fixture('<div></div>');
  const state = new ContextProvider(root, { context: offlineModeContext, initialValue: INITIAL_STATE });
  const session = new ContextProvider(root, { context: sessionContext });
  const calls = [];
  async function set({
    refusals = 0,
    outcome = 'not sent',
    back,
    views = [],
    elsewhere = [],
    stopped = false,
    probeAt,
    changedAt,
    ...changes
  } = {}) {
    state.setValue({ ...INITIAL_STATE, ...changes });
    const attendant = {
      back,
      writing: {
        submissions: { notices: { count: refusals, has: (each) => refusals > 0 && each === outcome } },
        returns: {
          views: views.map((view) => ({ items: [], sheet: { draft: { entries: [], aside: [] } }, ...view })),
          elsewhere,
          choose: (_, { entry }, mine) => calls.push(`${mine ? 'mine' : 'theirs'} ${entry.label}`),
        },
        refuse: () => calls.push('refuse'),
      },
      stoppedSockets: new Map(stopped ? [[{}, { final: stopped === 'for good' }]] : []),
      snapshot: { incident: { probeAt }, changedAt },
      isCopy: !!changes.savedAt,
      insist: () => calls.push('insist'),
      settings: { bypass: ['/open'], logout: [] },
      link: { call: async (name) => calls.push(name) },
      reload: () => calls.push('reload'),
    };
    session.setValue({ attendant });
    await nextFrame();
  }
  root.innerHTML = markup;
  await set(initial);
  return {
    root,
    set,
    calls,
    find: (selector) => root.querySelector(selector),
    text: () => visibleText(root),
  };
}
