import { urlKey } from '../core/url-key.js';
import { dropDrafts, readDraft, writeDraft, type DraftField } from './draft-store.js';
import {
  addressFields,
  allFields,
  differsFromMarkup,
  fill,
  isField,
  isSecret,
  labelOf,
  valueOf,
  type Field,
} from './fields.js';

interface DraftHost {
  user(): string | undefined;
  ignoreParams(): string[];
  /** Whether the page holds text that it could not send. */
  atRisk(): boolean;
  leftoversChanged(): void;
}

/** Carries what the person changed from this page to its next rendering. */
export class Drafts {
  /** Text that found no field to return to. */
  leftovers: DraftField[] = [];
  readonly #host: DraftHost;
  readonly #touched = new Set<HTMLElement>();
  /** What scripts had put into fields before the person did anything. It is the server's, and may be old. */
  #prefilled: WeakMap<Field, string> | undefined;
  #editedAt = Date.now();
  #signedOutAt = 0;
  /** A stored draft must not be overwritten before it has had its turn to come back. */
  #restored = false;

  constructor(host: DraftHost, signal: AbortSignal) {
    this.#host = host;
    const listen = (type: string, listener: (event: Event) => void): void =>
      addEventListener(type, listener, { capture: true, signal });
    for (const type of ['pointerdown', 'keydown']) {
      listen(type, () => {
        this.#prefilled ??= new WeakMap(allFields().map((field) => [field, String(valueOf(field))]));
      });
    }
    listen('input', (event) => {
      const [target] = event.composedPath();
      if (target instanceof HTMLElement) this.#touched.add(target);
      this.#editedAt = Date.now();
    });
    // Turbo and htmx leave a page without `pagehide`, but a field loses the focus first.
    for (const type of ['change', 'pagehide']) listen(type, () => host.atRisk() && this.save());
  }

  /** Returns false if there was text to store and it could not be stored. */
  save({ sent = false } = {}): boolean {
    const fields = this.#editedAt > this.#signedOutAt ? this.#changedFields() : [];
    return (!fields.length && !this.#restored) || this.#store(fields, sent);
  }

  /** The page can send again, and its text is on screen. */
  forget(): void {
    if (this.#restored) this.#store([], false);
  }

  /** `afterFailure` also brings back a form that was sent. */
  restore(afterFailure: boolean): void {
    const { url, user } = this.#place;
    const draft = readDraft(url);
    if (draft && (draft.user !== user || (draft.sent && !afterFailure))) return;
    this.#restored = true;
    if (!draft) return;
    const byAddress = new Map<string | undefined, Field>(
      [...addressFields(this.#host.ignoreParams())].map(([field, address]) => [address, field]),
    );
    this.#setLeftovers(
      draft.fields.filter(({ address, value }) => {
        const field = byAddress.get(address);
        // What the person has typed since is newer still.
        if (!field || this.#touched.has(field) || !fill(field, value))
          return typeof value === 'string' && !!value && value !== field?.value;
        this.#touched.add(field);
        return false;
      }),
    );
    if (this.#host.atRisk()) this.save();
    else this.forget();
  }

  dismissLeftovers(): void {
    this.#setLeftovers([]);
    if (this.#host.atRisk()) this.save();
    else this.forget();
  }

  signedOut(at: number): void {
    if (at <= this.#signedOutAt) return;
    this.#signedOutAt = at;
    dropDrafts(({ editedAt }) => editedAt <= at);
    if (this.#editedAt <= at) this.#setLeftovers([]);
  }

  /** Puts the text where it can be copied, when it cannot be stored. */
  showForCopying(): void {
    this.#setLeftovers(this.#changedFields().filter(({ value }) => typeof value === 'string' && value));
  }

  /** What a draft belongs to. */
  get #place(): { url: string; user: string | undefined } {
    return { url: urlKey(location.href, this.#host.ignoreParams()), user: this.#host.user() };
  }

  #store(fields: DraftField[], sent: boolean): boolean {
    const { url, user } = this.#place;
    const leftovers = this.leftovers.filter(
      ({ address }) => !address || !fields.some((field) => field.address === address),
    );
    return writeDraft(url, { user, editedAt: this.#editedAt, sent, fields: [...fields, ...leftovers] });
  }

  #setLeftovers(leftovers: DraftField[]): void {
    this.leftovers = leftovers;
    this.#host.leftoversChanged();
  }

  #changedFields(): DraftField[] {
    const addresses = addressFields(this.#host.ignoreParams());
    return [...new Set([...addresses.keys(), ...this.#touched])].flatMap<DraftField>((element) => {
      if (!element.isConnected) return [];
      if (!isField(element))
        return element.isContentEditable ? [{ label: labelOf(element), value: element.innerText }] : [];
      const value = valueOf(element);
      const byPerson = this.#touched.has(element) || this.#prefilled?.get(element) !== String(value);
      if (!byPerson || !differsFromMarkup(element) || isSecret(element)) return [];
      return [{ address: addresses.get(element), label: labelOf(element), value }];
    });
  }
}
