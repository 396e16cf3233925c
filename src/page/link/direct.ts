import { Channel, KIT, type Body } from '../../core/channel.js';
import type { Snapshot, WorkerCalls } from '../../core/protocol.js';
import { MINUTE } from '../../core/time.js';
import { hearEarly } from './messages.js';

// The line to the worker for what stands on a fallback page, which needs no provider.

const channel = new Channel<WorkerCalls, ServiceWorker>();
const container = (): ServiceWorkerContainer | undefined => (navigator as Partial<Navigator>).serviceWorker;

type Message = MessageEvent<{ kit?: string; type?: string; body?: unknown } | null>;

/** Gives `undefined` if there is no worker, or no answer. */
export async function askWorker<Name extends keyof WorkerCalls>(
  name: Name,
  body: Body<WorkerCalls[Name]>,
): Promise<ReturnType<WorkerCalls[Name]> | undefined> {
  const worker = container()?.controller;
  if (!worker) return undefined;
  const takeReply = ({ data, source }: Message): void => {
    // The worker's questions are a provider's to answer.
    if (data?.type === 'reply') void channel.receive(data, source as ServiceWorker, {});
  };
  container()?.addEventListener('message', takeReply);
  hearEarly(worker);
  const reply = await channel.ask(worker, name, body, MINUTE).catch(() => undefined);
  container()?.removeEventListener('message', takeReply);
  return reply;
}

/** `listener` gets nothing when the kit is switched off. */
export function onSnapshot(listener: (snapshot: Snapshot | undefined) => void, signal?: AbortSignal): void {
  const hear = ({ data }: Message): void => {
    if (data?.kit !== KIT) return;
    if (data.type === 'snapshot') listener(data.body as Snapshot);
    if (data.type === 'retired') listener(undefined);
  };
  container()?.addEventListener('message', hear, { signal });
}
