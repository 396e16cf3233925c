import type { Announcement, ExpectedForm, SubmissionNews } from '../../core/protocol.js';
import type { Settings } from '../../core/settings.js';
import { intentOf } from '../controls/forms.js';
import { linkWrites, markedWrites } from '../controls/links.js';
import { Jotter, type JotterHost } from '../drafts/jotter.js';
import { anyMatches, isA, linkOf } from '../platform/selectors.js';
import { hasJustActed, watchActs } from './acts.js';
import { Gatherings, type Gathering } from './gathering.js';
import type { Act, Writing } from './writing.js';

interface FrontHost extends JotterHost {
  settings(): Settings;
  announce(form: ExpectedForm): void;
  /** Asks for the later part. */
  need(): Promise<unknown>;
}

type Step = (writing: Writing) => unknown;

const CONTROLS = 'form,input,textarea,select,button,label,[contenteditable],[role=button],[data-write]';
/** The later part may never come. */
const MOST_STEPS = 50;

function stop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * What a page does about writing from its first moment: it refuses, and announces forms. The rest it hands to
 * `Writing`, which comes with the later part when the person first reaches for a control.
 */
export class Front {
  /** A form has stayed for want of an answer, with nobody else to say so. */
  unconfirmed = false;
  readonly jotter: Jotter;
  readonly #host: FrontHost;
  readonly #gatherings: Gatherings;
  readonly #alone = new AbortController();
  readonly #acts = new Map<EventTarget, Act>();
  /** For the later part to take. Absent until that has been asked for. */
  #steps: Step[] | undefined;
  #gathering: Gathering | undefined;
  #writing: Writing | undefined;

  constructor(host: FrontHost, signal: AbortSignal) {
    this.#host = host;
    const jotter = (this.jotter = new Jotter(host));
    // First in line, so that the site's own handlers do not clear the form or show a spinner.
    const first = { capture: true, signal };
    addEventListener('submit', (event) => this.#refuseForm(event), first);
    for (const type of ['click', 'auxclick'] as const)
      addEventListener(type, (event) => this.#refuseLink(event), first);
    this.#gatherings = new Gatherings(
      {
        ...host,
        intent: (form, button) => intentOf(form, button, host.settings()),
        gathered: (gathering) => {
          this.#gathering = gathering;
          if (gathering.certain) this.#jotSent(false);
          this.soon((writing) => writing.gathered(gathering));
        },
      },
      signal,
    );
    const on = (types: string, listener: (event: Event) => unknown, target?: EventTarget | null): void => {
      const options = { capture: true, signal: this.#alone.signal };
      for (const type of types.split(' ')) (target ?? window).addEventListener(type, listener, options);
    };
    const notice = (event: Event): void => this.#notice(event);
    // An editor may stand in a frame. Which one gets the focus shows only later, and keys overtake a timer.
    const enterFrames = (): void => {
      for (const { contentDocument } of document.querySelectorAll('iframe')) {
        if (!contentDocument) continue;
        jotter.look(contentDocument);
        on('input', notice, contentDocument);
        this.#want();
      }
    };
    signal.addEventListener('abort', () => this.#alone.abort());
    on('pointerdown keydown keyup input click submit', notice);
    on('blur', enterFrames);
    // A script may answer a click or a form by drawing the page anew.
    on('pagehide visibilitychange click submit', () => jotter.write());
    watchActs(signal);
  }

  /** Takes the step now, or as soon as the later part has come. */
  soon(step: Step): void {
    if (this.#writing) return void step(this.#writing);
    this.#want();
    this.#steps = this.#steps?.concat(step).slice(-MOST_STEPS);
  }

  /** The same for what matters only if the person has begun. */
  ifBegun(step: Step): void {
    if (this.#writing ?? this.#steps) this.soon(step);
  }

  /** The worker has let a script's write go by. Gives whether it is the person's. */
  passed(url: string): boolean {
    if (!this.#host.readonly()) this.ifBegun((writing) => writing.passed(url));
    return hasJustActed();
  }

  /** The worker replaces the page only after this. */
  async hear(news: SubmissionNews): Promise<void> {
    const { id, stays, outcome } = news;
    if (stays) this.#gatherings.forget();
    if (this.#gathering?.submission.id === id) {
      this.unconfirmed = outcome === 'unconfirmed';
      this.#jotSent(!!stays);
    }
    this.soon((writing) => writing.hear(news));
    await this.#writing?.drafts.keeper.written;
  }

  /** The later part is missing, and a tab's storage ends with the tab. */
  manageAlone(): void {
    this.jotter.dropSignedOut();
    addEventListener('beforeunload', this.#warn, { signal: this.#alone.signal });
  }

  handOver(writing: Writing, page: Announcement): void {
    // The default reason has a stack, which would hold a framework's renderer, and through it every earlier page.
    this.#alone.abort(0);
    this.#writing = writing;
    writing.catchUp(page, this.#acts.values(), this.jotter);
    for (const step of this.#steps ?? []) step(writing);
    this.#acts.clear();
    this.#steps = undefined;
  }

  readonly #warn = (event: Event): unknown => this.jotter.isAtRisk && event.preventDefault();

  #refuseForm(event: SubmitEvent): void {
    const { target: form, submitter } = event;
    if (!isA(form, 'Form')) return;
    const hushed = this.#writing?.isHushed;
    if (!hushed && !(this.#host.readonly() && intentOf(form, submitter, this.#host.settings()) === 'write'))
      return;
    stop(event);
    if (!hushed) this.soon((writing) => writing.refuseForm(form, submitter));
  }

  /** The browser would send it before the worker could refuse it. */
  #refuseLink(event: MouseEvent): void {
    const link = linkOf(event);
    if (!link || event.button > 1 || !this.#host.readonly()) return;
    // The guards come with the later part.
    const isMarked = !this.#writing && markedWrites(document).some((marked) => marked.contains(link));
    if (!isMarked && !linkWrites(link, this.#host.settings())) return;
    stop(event);
    this.soon((writing) => writing.refuse(link));
  }

  #jotSent(lasting: boolean): void {
    const { form = null, submission } = this.#gathering ?? {};
    this.jotter.note(form, { status: 'sending', submission: submission?.id, amended: false, lasting });
  }

  #want(): void {
    this.#steps ??= [];
    void this.#host.need();
  }

  #notice(event: Event): void {
    const { type } = event;
    const path = event.composedPath();
    const target = path[0] as Partial<Element> & EventTarget;
    if (!target.localName || (type !== 'input' && !anyMatches(path, CONTROLS))) return;
    this.jotter.look(target.ownerDocument ?? document);
    // A component's own field stays unread, for its name may say nothing of a secret.
    if (type === 'input') this.jotter.entered(event.target as HTMLElement);
    if (type === 'submit') this.jotter.note(target as HTMLFormElement, { status: 'handed over' });
    if (type === 'input' || (type === 'pointerdown' && !this.#acts.has(target)))
      this.#acts.set(target, [event, path, this.#host.user()]);
    if (type === 'click' || type === 'submit') this.soon((writing) => writing.pressed(event, path));
    else this.#want();
  }
}
