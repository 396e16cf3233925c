import type { Channel } from '../../core/channel.js';
import type { Description, PageCalls } from '../../core/protocol.js';
import { SECOND, sleep } from '../../core/time.js';
import { withoutFragment } from '../../core/url-key.js';
import type { Capture } from '../platform/capture.js';
import { charsetOf } from '../platform/responses.js';
import { openClients, worker } from '../platform/scope.js';
import { navigating, type DocumentState, type Shown } from './document-state.js';
import { OpenDocument } from './open-document.js';

export type StoredDocuments = Record<
  string,
  Omit<Shown, 'kind' | 'unsaved'> & { copy: boolean; fallback?: boolean | undefined }
>;

/** Pages without the provider never speak, so only the latest are remembered. */
const MOST_SILENT = 30;

/** The site's documents, by the browser's ids, and the line to them. */
export class Documents {
  readonly #byId = new Map<string, OpenDocument>();
  #stored = '{}';

  constructor(
    readonly channel: Channel<PageCalls, Client>,
    private readonly store: (documents: StoredDocuments) => void,
  ) {}

  restore(stored: StoredDocuments): void {
    for (const [id, { copy, fallback, ...shown }] of Object.entries(stored)) {
      const kind = fallback ? 'fallback' : copy ? 'copy' : 'live';
      // Asked for before anything that this worker will see.
      this.#add(id, { content: { ...shown, kind }, askedAt: -1 });
    }
  }

  get(id: string): OpenDocument | undefined {
    return this.#byId.get(id);
  }

  get all(): OpenDocument[] {
    return [...this.#byId.values()];
  }

  get anyArriving(): boolean {
    return this.all.some(({ isArriving }) => isArriving);
  }

  /** Begins a document, or the next hop of its navigation. */
  open(id: string, askedAt?: number, byWrite?: boolean): OpenDocument {
    const opened = this.#add(id, navigating(this.get(id)?.state, askedAt, byWrite));
    for (const oldest of this.all.filter(({ shown }) => !shown).slice(0, -MOST_SILENT))
      this.#byId.delete(oldest.id);
    return opened;
  }

  /** The pages that may have made a request. Only Chromium names it for a navigation. */
  sourcesOf({ clientId, request }: FetchEvent): OpenDocument[] {
    if (clientId) return [this.get(clientId) ?? []].flat();
    return this.all.filter(({ shown }) => shown && withoutFragment(shown.url) === request.referrer);
  }

  /** The likeliest of them. */
  sourceOf(event: FetchEvent): OpenDocument | undefined {
    const candidates = this.sourcesOf(event);
    return candidates.findLast(({ isCopy }) => !isCopy) ?? candidates.at(-1);
  }

  /** The same, if it is still open. An earlier page at its address could otherwise be taken for it. */
  async openSourceOf(event: FetchEvent): Promise<[WindowClient, OpenDocument] | undefined> {
    const present = await this.present();
    const source = this.sourceOf(event);
    return present.find(([, document]) => document === source);
  }

  /** The open pages that have a provider. Closed ones are forgotten on the way. */
  async present(): Promise<[WindowClient, OpenDocument][]> {
    const known = this.all.filter(({ shown }) => shown);
    const clients = await openClients();
    const present = known.flatMap<[WindowClient, OpenDocument]>((document) => {
      const client = clients.find(({ id }) => id === document.id);
      if (client) return [[client, document]];
      if (!document.mayBeUnlisted) {
        this.#byId.delete(document.id);
        document.closed.abort();
      }
      return [];
    });
    this.#save();
    return present;
  }

  async anyOf(user: string | undefined): Promise<boolean> {
    return (await this.present()).some(([, { shown }]) => shown?.user === user);
  }

  /** The status of a script's request that the worker has left alone, if its page sees it end. */
  async untilAnswered({ clientId, request: { url } }: FetchEvent): Promise<number | undefined> {
    // The request left a moment before the worker heard of it.
    const since = Date.now() - SECOND / 20;
    const client = await worker.clients.get(clientId);
    return (
      client && this.channel.ask(client, 'untilAnswered', { url, since }, 30 * SECOND).catch(() => undefined)
    );
  }

  /** Waits, briefly, for the documents that are on their way to say whose they are. */
  async settled(): Promise<void> {
    while (this.anyArriving) await sleep(25);
  }

  /** Has a page read some markup. */
  async describeIn(client: Client, url: string, { body, headers }: Capture): Promise<Description> {
    const bytes = await body.arrayBuffer();
    return this.channel.ask(
      client,
      'describe',
      { bytes, charset: charsetOf(headers, bytes), url },
      5 * SECOND,
    );
  }

  /** The same by any open page. Gives `undefined` if there is none. */
  async describe(url: string, captured: Capture): Promise<Description | undefined> {
    for (const [client, { shown }] of await this.present()) {
      const description =
        shown?.kind !== 'fallback' && (await this.describeIn(client, url, captured).catch(() => undefined));
      if (description) return description;
    }
    return undefined;
  }

  #add(id: string, state: DocumentState): OpenDocument {
    const document = new OpenDocument(id, state, () => this.#save());
    this.#byId.set(id, document);
    return document;
  }

  #save(): void {
    const documents: StoredDocuments = {};
    for (const { id, shown, isCopy: copy } of this.all) {
      if (!shown) continue;
      const { url, user, tenant, dataSavedAt, savedAs, stillSignedIn, kind } = shown;
      documents[id] = {
        url,
        user,
        tenant,
        dataSavedAt,
        savedAs,
        stillSignedIn,
        copy,
        fallback: kind === 'fallback',
      };
    }
    if (this.#stored !== (this.#stored = JSON.stringify(documents))) this.store(documents);
  }
}
