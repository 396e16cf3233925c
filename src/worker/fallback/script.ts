import type { Snapshot, Wording } from '../../core/protocol.js';

interface FallbackWindow {
  navigator: { onLine: boolean; serviceWorker: EventTarget & { controller?: Worker; startMessages(): void } };
  history: { replaceState(state: null, unused: string, url: string): void };
  location: { href: string; reload(): void };
  document: EventTarget & {
    title: string;
    hidden: boolean;
    cookie: string;
    getElementById(id: string): { hidden: boolean; textContent: string; onclick: unknown };
  };
}

/** Runs in the fallback page, from its source text, so it may use nothing from outside itself. */
export function followIncident(window: FallbackWindow, kit: string, address: string): void {
  const { navigator, document, location, history } = window;
  if (address) history.replaceState(null, '', address);
  const { serviceWorker } = navigator;
  const [plain, vouching, insisting] = [1, 2, 3];
  let timer: ReturnType<typeof setTimeout>;
  let deadline: number | undefined;
  const call = (type: string, body?: object, id = plain): void =>
    serviceWorker.controller?.postMessage({ kit, type, body, id });
  const wake = (): void => {
    wakeIn(20000);
    call('wake', { visible: !document.hidden, online: navigator.onLine });
  };
  const wakeIn = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(wake, document.hidden ? 20000 : Math.max(50, Math.min(ms, 20000)));
  };
  // A screen reader would repeat a line that is written again.
  const write = (id: string, text: string): void => {
    const element = document.getElementById(id);
    if (element.textContent !== text) element.textContent = text;
  };
  const count = (): void => {
    const seconds = Math.max(0, Math.ceil(((deadline ?? 0) - Date.now()) / 1000));
    write('clock', deadline ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}` : '');
  };
  const show = (wording: Wording): void => {
    for (const [id, text] of Object.entries(wording.lines)) write(id, text);
    document.title = wording.lines.heading;
    deadline = wording.deadline;
    count();
  };
  serviceWorker.addEventListener('message', (event) => {
    const { type, id, body } = (event as MessageEvent<{ type: string; id?: number; body: unknown }>).data;
    // After vouching, the copy that was asked for may be there after all.
    if ((id === vouching && body) || id === insisting) location.reload();
    if (type !== 'snapshot') return;
    const { incident, wakeAt, wording } = body as Snapshot;
    document.getElementById('down').hidden = incident.phase === 'normal';
    if (wording) show(wording);
    wakeIn(wakeAt - Date.now());
  });
  serviceWorker.startMessages();
  document.addEventListener('visibilitychange', wake);
  setInterval(count, 500);
  document.getElementById('open').onclick = () => {
    if (deadline && serviceWorker.controller) call('insist', undefined, insisting);
    else location.reload();
  };
  call('vouch', { cookies: document.cookie, url: location.href }, vouching);
}
