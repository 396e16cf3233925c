import { causeOf } from './problem.js';
import { within } from './time.js';

/** Marks the kit's messages, because sites send their own through the same port. */
export const KIT = 'offline-mode-kit';

interface Message {
  kit: typeof KIT;
  /** A call's name, or `reply`. */
  type: string;
  id?: number;
  body?: unknown;
  error?: string;
}

export const isKits = (data: unknown): data is Message =>
  (data as Partial<Message> | null | undefined)?.kit === KIT;

interface Peer {
  postMessage(message: unknown): void;
}

type Calls<T> = { [Name in keyof T]: (body: never) => unknown };
export type Body<Call> = Call extends (body: infer Given) => unknown ? Given : unknown;

export type Handlers<T extends Calls<T>, Sender> = {
  [Name in keyof T]: (
    body: Body<T[Name]>,
    sender: Sender,
  ) => ReturnType<T[Name]> | Promise<ReturnType<T[Name]>>;
};

/** Calls and replies over `postMessage`. They share one port, so a reply never overtakes the snapshot before it. */
export class Channel<Outgoing extends Calls<Outgoing>, Sender extends Peer> {
  readonly #waiting = new Map<number | undefined, (reply: Message) => void>();

  tell<Name extends keyof Outgoing & string>(
    peer: Peer,
    type: Name,
    body: Body<Outgoing[Name]>,
    id?: number,
  ): void {
    peer.postMessage({ kit: KIT, type, body, id });
  }

  /** Rejects when the peer fails, or stays silent for `timeout`. */
  async ask<Name extends keyof Outgoing & string>(
    peer: Peer,
    type: Name,
    body: Body<Outgoing[Name]>,
    timeout: number,
  ): Promise<ReturnType<Outgoing[Name]>> {
    const id = Math.random();
    const replied = new Promise<Message>((resolve) => this.#waiting.set(id, resolve));
    this.tell(peer, type, body, id);
    const reply = await within(timeout, replied);
    this.#waiting.delete(id);
    if (!reply || reply.error) throw new Error(reply?.error ?? `no answer to "${type}"`);
    return reply.body as ReturnType<Outgoing[Name]>;
  }

  /** Gives up on every reply that is still awaited. */
  hangUp(): void {
    for (const settle of this.#waiting.values()) settle({ kit: KIT, type: 'reply', error: 'hung up' });
  }

  async receive(
    data: unknown,
    sender: Sender,
    handlers: Partial<Record<string, (body: never, sender: Sender) => unknown>>,
    beforeReply?: () => Promise<void>,
  ): Promise<void> {
    if (!isKits(data)) return;
    const { type, id, body } = data;
    if (type === 'reply') return this.#waiting.get(id)?.(data);
    const reply: Message = { kit: KIT, type: 'reply', id };
    try {
      // A call from a later release is unknown here, and gets an empty reply.
      reply.body = await handlers[type]?.(body as never, sender);
    } catch (error) {
      reply.error = causeOf(error);
    }
    if (!id) return;
    await beforeReply?.();
    sender.postMessage(reply);
  }
}
