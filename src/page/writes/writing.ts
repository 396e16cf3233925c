import { checksum } from '../../core/checksum.js';
import { isFirefox } from '../../core/engine.js';
import type { Announcement, Snapshot, SubmissionNews } from '../../core/protocol.js';
import type { Settings } from '../../core/settings.js';
import { isSignOut } from '../../core/sign-out.js';
import { SECOND, within } from '../../core/time.js';
import { equal } from '../controls/control.js';
import { notePassword } from '../controls/fields.js';
import { intentOf } from '../controls/forms.js';
import { IN_TAB, type Draft, type Entry } from '../drafts/draft.js';
import { Drafts } from '../drafts/drafts.js';
import type { Arrival } from '../drafts/fate.js';
import type { Jotter } from '../drafts/jotter.js';
import { LeaveWarning } from '../drafts/leave-warning.js';
import { Restorer } from '../drafts/restorer.js';
import { Returns } from '../drafts/returns.js';
import type { Sheet } from '../drafts/sheet.js';
import { navigationTiming, whenLoaded } from '../platform/readiness.js';
import { readTab, writeTab } from '../platform/tab-storage.js';
import { FrameworkWrites } from './framework-writes.js';
import type { Gathering } from './gathering.js';
import type { WriteHost } from './host.js';
import { landingOf } from './landing.js';
import { PageForms } from './page-forms.js';
import { Presses } from './presses.js';
import { ScriptWrites } from './script-writes.js';
import { Submissions } from './submissions.js';

export interface WritingHost {
  user(): string | undefined;
  tenant(): string;
  settings(): Settings;
  snapshot(): Snapshot;
  readonly(): boolean;
  isCopy(): boolean;
  hasWorker(): boolean;
  /** The person has just used a control that is marked `data-write`. */
  meansToWrite(): boolean;
  /** A write has been refused. */
  blocked(): void;
  failed(): void;
  /** There is something new for the banner to show. */
  changed(): void;
  offerToSite(element: Element, entry: Entry): boolean;
}

/** The drafts that the banner's Reload takes along, through any redirect and any sign-in page. */
interface Carried {
  named: boolean;
  ids: string[];
}

const STORAGE_PATIENCE = 2 * SECOND;
const SIGNING_OUT = 'signing-out';

function kindOf({ copy, arrival, status = 200, window }: Announcement): Arrival['page'] {
  if (arrival === 'history') return arrival;
  // The status is the document's, and says nothing of a swap.
  if (arrival === 'load' && status >= 400) return 'error';
  return copy || arrival === 'repeat' || window !== 'tab' ? 'other' : 'fresh';
}

/** Firefox fills a reloaded form from memory too, and a framework's snapshot keeps what was typed. */
const isRefilled = ({ arrival, moved }: Announcement): boolean =>
  arrival === 'history' ||
  (arrival === 'repeat' && !moved) ||
  (arrival === 'load' && isFirefox() && navigationTiming()?.type === 'reload');

export type Act = [event: Event, path: EventTarget[], user: string | undefined];

/** All that concerns what a person types and sends on one page. */
export class Writing {
  readonly drafts: Drafts;
  readonly returns: Returns;
  readonly submissions: Submissions;
  readonly byFrameworks: FrameworkWrites;
  /** This is the sign-in page that a form has led to. */
  interrupted = false;
  readonly #host: WritingHost;
  readonly #signal: AbortSignal;
  readonly #restorer: Restorer;
  readonly #forms: PageForms;
  readonly #scripts: ScriptWrites;
  readonly #warning: LeaveWarning;
  readonly #presses: Presses;

  constructor(host: WritingHost, signal: AbortSignal) {
    this.#host = host;
    this.#signal = signal;
    const drafts = (this.drafts = new Drafts(
      {
        ...host,
        acting: () => {
          this.#restorer.hush.end();
          this.returns.hurry();
        },
        changed: (groups) => {
          this.returns.review(groups);
          this.#changed();
        },
      },
      signal,
    ));
    const restorer = (this.#restorer = new Restorer(
      { isLive: () => !host.isCopy(), offerToSite: (...offer) => host.offerToSite(...offer) },
      drafts.edits,
      drafts.activity,
    ));
    this.returns = new Returns(drafts, restorer, () => this.#changed(), signal);
    this.submissions = new Submissions(drafts, { ...host, changed: () => this.#changed() }, signal);
    this.#warning = new LeaveWarning((tabGoesOn) => this.#wouldLose(tabGoesOn), signal);
    this.#presses = new Presses(() => host.readonly(), signal);
    const writes: WriteHost = {
      ...host,
      blocked: () => this.#blocked(),
      submissions: this.submissions,
      intent: (form, button) => intentOf(form, button, host.settings()),
      signsOut: (url) => !host.meansToWrite() && isSignOut(url, host.settings()),
      hushed: () => this.isHushed,
      watched: () => host.hasWorker() && !!navigator.serviceWorker.controller,
      outdated: (sheet) => sheet?.inForm && restorer.withdraw(sheet),
      moved: () => drafts.move(),
    };
    this.#forms = new PageForms(writes, signal);
    this.#scripts = new ScriptWrites(writes, signal);
    this.byFrameworks = new FrameworkWrites(writes, this.#scripts);

    // A phone discards a hidden tab with no further event.
    document.addEventListener('visibilitychange', () => document.hidden && drafts.read(), { signal });
    addEventListener('pagehide', () => this.#hide(), { capture: true, signal });
    signal.addEventListener('abort', () => restorer.hush.end());
  }

  /** Text is being put back, which must send nothing. */
  get isHushed(): boolean {
    return this.#restorer.hush.on;
  }

  /** Whether there is a change that could be sent if the site were up. */
  get hasUnsent(): boolean {
    const { notices } = this.submissions;
    return (
      notices.has('not sent') ||
      notices.has('unconfirmed') ||
      this.drafts.sheets.some(({ draft }) => draft.status === 'unsent')
    );
  }

  /** Takes in what the person has done to this markup before the later part came. */
  catchUp(page: Announcement, acts: Iterable<Act>, jotter: Jotter): void {
    const user = this.#host.user();
    jotter.write(jotter.user === user);
    const { edits, activity } = this.drafts;
    for (const field of jotter.passwords) notePassword(field);
    edits.noteArrival(isRefilled(page));
    // What is entered comes first, or a press would take it for the server's.
    const isEntry = ([{ type }]: Act): number => Number(type === 'input');
    const own = [...acts].filter(([, , actor]) => actor === user);
    for (const [event, path] of own.sort((a, b) => isEntry(b) - isEntry(a))) activity.note(event, path);
    // A script has taken this text out of its form, and nobody saw what came of it.
    const taken = jotter.ids.flatMap((id) => readTab<Draft>(IN_TAB + id).get('') ?? []);
    for (const draft of taken)
      writeTab(IN_TAB + draft.id, { ...draft, status: 'unconfirmed', lasting: true } satisfies Draft);
    if (taken.length) void this.arrive({ ...page, arrival: 'repeat', moved: true });
  }

  /** Sorts out the stored drafts for markup that has just arrived, and brings back its own. */
  async arrive(page: Announcement): Promise<void> {
    const host = this.#host;
    this.drafts.edits.noteArrival(isRefilled(page));
    if (kindOf(page) === 'fresh') this.#concludeSignOut();
    const landing = await landingOf(page, host.snapshot());
    const carried = readTab<Carried>('carried').get('');
    if (carried && (host.user() || !carried.named) && page.window !== 'frame') writeTab('carried', undefined);
    const arrival = (): Arrival => {
      const { signedOutAt, setbacks, outcomes, orphaned } = host.snapshot();
      return {
        ...{
          now: Date.now(),
          user: host.user(),
          url: this.drafts.here,
          // The later part may have come so late that someone else has signed in.
          page: orphaned && kindOf(page) === 'fresh' ? 'other' : kindOf(page),
          troubled: host.readonly(),
        },
        ...{ tenant: host.tenant(), signedOutAt, setbacks, carried: carried?.ids ?? [] },
        outcomes: { ...outcomes, ...(landing?.outcome && { [landing.id]: landing.outcome }) },
      };
    };
    this.interrupted = landing?.outcome === 'not sent' && !host.user();
    if (landing?.outcome === 'arrived' && page.copy) this.submissions.tell(landing.id, 'arrived');
    // The browser fills in what it remembers only then.
    if (page.arrival === 'history') await whenLoaded(this.#signal);
    await within(STORAGE_PATIENCE, this.returns.arrive(arrival, landing));
  }

  /** The page is back from the browser's memory. Other pages may have sent or discarded its drafts meanwhile. */
  resume(page: Announcement): Promise<void> {
    const { drafts } = this;
    this.submissions.forget();
    for (const sheet of drafts.sheets) {
      // WebKit empties fields with `autocomplete="off"` in a page that it brings back.
      const intact = sheet.present.every(([{ value }, control]) => equal(value, control.read()));
      if (sheet.draft.status === 'held' && intact && !this.#host.readonly()) continue;
      for (const [, { form }] of sheet.present) drafts.edits.rest(form);
      drafts.forget(sheet);
      drafts.keeper.claims.release(sheet.draft.id);
    }
    drafts.thaw();
    this.returns.review();
    return this.arrive(page);
  }

  /** The worker's state, or the page's own, has changed. */
  notice(becameReadonly: boolean): void {
    const { drafts } = this;
    const { signedOutAt, outcomes = {} } = this.#host.snapshot();
    if (signedOutAt) drafts.signedOut(signedOutAt);
    for (const { draft, returned } of drafts.sheets)
      if (returned && draft.submission && outcomes[draft.submission] === 'arrived')
        drafts.settle(draft.submission, 'arrived', true);
    if (!this.#host.readonly()) this.takeRefused();
    if (!becameReadonly) return;
    this.submissions.doubtAll();
    drafts.read();
    this.#changed();
  }

  hear(news: SubmissionNews): void {
    this.#forms.hear(news);
  }

  gathered(gathering: Gathering): void {
    this.#forms.gathered(gathering);
  }

  pressed(event: Event, path: EventTarget[]): void {
    this.#scripts.hear(event, path);
    this.#forms.pressedEarlier(event, path);
  }

  passed(url: string): void {
    this.#scripts.passed(url);
  }

  /** The worker has refused a write that this page did not announce. */
  refusedByWorker({ byScript, url = '' }: { byScript?: boolean; url?: string } = {}): void {
    // A heartbeat or a token refresh is no change that the person made.
    this.#scripts.refused(
      url,
      !byScript || navigator.userActivation.isActive || this.drafts.sheets.length > 0,
    );
    this.#blocked();
  }

  /** A control or a link has been stopped. */
  refuse(control: EventTarget): void {
    this.#scripts.refuseControl(control);
    this.#presses.note(control);
    this.#blocked();
  }

  refuseForm(form: HTMLFormElement, button: HTMLElement | null): void {
    this.#presses.noteForm(form, button);
    this.submissions.refuse(this.submissions.prepare(form, location.href));
    this.#blocked();
  }

  takeRefused(): (() => void) | undefined {
    return this.#presses.takeRefused();
  }

  /** It may be a false alarm, so nothing ends yet. A user's text goes where the worker can wipe it. */
  signingOut(): void {
    const { drafts } = this;
    const user = this.#host.user();
    if (!this.#host.hasWorker() && user !== '') writeTab(SIGNING_OUT, checksum(user));
    if (!user) return;
    drafts.read();
    for (const sheet of drafts.sheets) if (!sheet.awaiting) sheet.meetTrouble();
    drafts.commit();
  }

  discard(sheet: Sheet): void {
    this.submissions.notices.remove(sheet.draft.form);
    this.returns.discard(sheet);
  }

  /** Resolves when the page can be loaded afresh. */
  async prepareReload(): Promise<void> {
    const { drafts } = this;
    drafts.secure();
    const ids = drafts.sheets.map(({ draft }) => draft.id);
    if (ids.length) writeTab('carried', { named: !!this.#host.user(), ids } satisfies Carried);
    await within(STORAGE_PATIENCE, drafts.keeper.written);
    this.#warning.expectNavigation();
  }

  /** With no worker to ask the server, the next page tells what came of a sign-out. */
  #concludeSignOut(): void {
    const leaving = readTab<string>(SIGNING_OUT).get('');
    if (!leaving) return;
    writeTab(SIGNING_OUT, undefined);
    const user = this.#host.user();
    if (!user || leaving !== checksum(user)) this.drafts.signedOut();
  }

  #blocked(): void {
    this.#presses.noteRefusal();
    this.#host.blocked();
  }

  #hide(): void {
    this.#forms.leave();
    this.#scripts.leave();
    this.drafts.freeze();
  }

  #changed(): void {
    this.#warning.watch(
      this.#host.readonly() || this.hasUnsent || this.drafts.sheets.some(({ draft }) => draft.lasting),
    );
    this.#host.changed();
  }

  #wouldLose(tabGoesOn: boolean): boolean {
    const { drafts } = this;
    const groups = drafts.read();
    const unkept = drafts.sheets.some(
      ({ draft, stored, awaiting }) =>
        draft.lasting &&
        (!awaiting || draft.amended) &&
        (stored?.place === 'nowhere' || (!tabGoesOn && (!draft.user || stored?.place === 'tab'))),
    );
    const keptOut = groups.some(
      ({ form, name, controls }) =>
        drafts.edits.isOpen(form) &&
        (this.#host.readonly() || this.submissions.notices.of(name)) &&
        [...controls.values()].some((control) => drafts.edits.basesOf(control) && control.kind === 'private'),
    );
    return unkept || keptOut;
  }
}
