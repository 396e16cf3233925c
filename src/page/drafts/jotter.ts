import type { Snapshot } from '../../core/protocol.js';
import { randomId } from '../../core/session-cookie.js';
import { isKeptOut } from '../controls/control.js';
import { isSignInForm } from '../controls/forms.js';
import { isSecret } from '../controls/secrets.js';
import { readTab, writeTab } from '../platform/tab-storage.js';
import { noteLeftBehind } from '../session/tab-history.js';
import { IN_TAB, JOTTED, type Draft, type Entry } from './draft.js';
import { endsBySignOut } from './fate.js';

export interface JotterHost {
  user(): string | undefined;
  tenant(): string;
  snapshot(): Snapshot;
  readonly(): boolean;
}

type Form = HTMLFormElement | null;
type Field = HTMLElement & Partial<HTMLInputElement>;
type Jotting = Partial<Draft> & Pick<Draft, 'id' | 'editedAt'>;

const TEXTS = 'textarea,[contenteditable],input:not([type=hidden],[type=checkbox],[type=radio],[type=file])';

const formOf = (field: Field): Form => field.form ?? field.closest('form');

/** Keeps typed text, and nothing else, in the tab until the later part has come to make real drafts. */
export class Jotter {
  /** The fields that have been passwords, since one may be made visible. */
  readonly passwords = new Set<Element>();
  /** Whose text this is. A script may name another user and leave it in the page. */
  user: string | undefined;
  readonly #host: JotterHost;
  /** The fields that were written in. What was last stored of one outlasts a script's clearing or removing it. */
  readonly #typed = new Map<Field, [Form?, Entry?]>();
  readonly #drafts = new Map<Form, Jotting>();
  /** Another user has written here, so only what this one types is theirs. */
  #isShared = false;

  constructor(host: JotterHost) {
    this.#host = host;
  }

  /** Whether closing the tab would lose text that has met trouble. */
  get isAtRisk(): boolean {
    return [...this.#drafts.values()].some(({ lasting }) => lasting || this.#host.readonly());
  }

  /** The person is about to act there. */
  look(place: Document): void {
    for (const field of place.querySelectorAll('[type=password]')) this.passwords.add(field);
  }

  entered(field: Field): void {
    const { signedOutAt } = this.#host.snapshot();
    this.note(formOf(field), { amended: true, editedAt: Date.now(), signedOutAt });
    if (field.matches(TEXTS)) this.#typed.set(field, []);
  }

  note(form: Form, changes: Partial<Jotting>): void {
    if (this.#drafts.size && this.user !== this.#host.user()) {
      this.#isShared = true;
      this.#typed.clear();
      this.#drafts.clear();
    }
    this.user = this.#host.user();
    this.#drafts.set(form, { id: randomId(), editedAt: Date.now(), ...this.#drafts.get(form), ...changes });
  }

  /** Stores what the forms hold and what scripts have taken out. If it `leaves` the forms to real drafts, only the latter. */
  write(leaves?: boolean): void {
    const host = this.#host;
    const { user } = this;
    for (const [form, known] of this.#drafts) {
      const counts = new Map<string, number>();
      // An editor may stand in a frame.
      for (const field of new Set([...document.querySelectorAll<Field>(TEXTS), ...this.#typed.keys()])) {
        if (!field.isConnected || formOf(field) !== form) continue;
        const name = field.name || field.id;
        const count = (counts.get(name) ?? 0) + 1;
        counts.set(name, count);
        const entry = this.#entryOf(`${name}  ${count}`, field);
        if (entry) this.#typed.set(field, leaves ? [] : [form, entry]);
      }
      // A field may have become a password since it was read.
      const entries = [...this.#typed].flatMap(([field, [from, entry]]) =>
        entry && from === form && field.type !== 'password' && !this.passwords.has(field) ? entry : [],
      );
      if (form && !user && isSignInForm(form)) continue;
      const lasting = host.readonly() || known.lasting;
      const draft: Draft = {
        status: lasting ? 'unsent' : 'held',
        ...known,
        user,
        tenant: host.tenant(),
        urls: [location.href],
        title: document.title,
        form: JOTTED,
        lasting,
        setbacks: host.snapshot().setbacks,
        entries,
        aside: [],
        prefilled: [],
      };
      writeTab(IN_TAB + known.id, entries[0] && draft);
      if (entries[0]) noteLeftBehind(location.href, user);
    }
  }

  /** The ids of this page's drafts. */
  get ids(): string[] {
    return [...this.#drafts.values()].map(({ id }) => id);
  }

  /** Does for a sign-out what the later part would have done. */
  dropSignedOut(): void {
    for (const [id, draft] of readTab<Draft>(IN_TAB))
      if (endsBySignOut(draft, this.#host.snapshot().signedOutAt)) writeTab(IN_TAB + id, undefined);
  }

  #entryOf(address: string, field: Field): Entry | undefined {
    const {
      value = field.innerText,
      defaultValue = '',
      name = '',
      type = '',
      id,
      autocomplete = '',
      maxLength = 0,
    } = field;
    // An editor writes into a hidden textarea.
    return (!this.#typed.has(field) &&
      (type !== 'textarea' || this.#isShared || this.user !== this.#host.user())) ||
      value === defaultValue ||
      isKeptOut(field, formOf(field)) ||
      // Only the later part knows which field an editor, or its nameless textarea, stands for.
      (!(type && name + id) && document.querySelector('[data-no-draft]')) ||
      isSecret({ type, names: [name, id], autocomplete, maxLength, value })
      ? undefined
      : { address, label: name, kind: 'plain', value, bases: [defaultValue] };
  }
}
