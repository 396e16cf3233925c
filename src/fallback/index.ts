// The script of the built-in fallback page. The worker has the words, and sends them with each snapshot.
import { formatCountdown } from '../core/language.js';
import type { Wording } from '../core/protocol.js';
import { SECOND } from '../core/time.js';
import { SavedPagesView } from '../elements/saved-pages/view.js';
import { Shell, type ViewClass } from '../elements/shell.js';
import { askWorker, onSnapshot } from '../page/link/direct.js';

const LONGEST_SLEEP = 20 * SECOND;

let timer: number | undefined;
let deadline: number | undefined;

/** The page's own element would bring the whole of the later part along. */
class SavedPages extends Shell {
  constructor() {
    super('', true);
  }

  protected override awaitView(show: (View: ViewClass) => void): void {
    show(SavedPagesView);
  }
}

const part = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;

function wakeIn(ms: number): void {
  clearTimeout(timer);
  timer = setTimeout(
    wake,
    document.hidden ? LONGEST_SLEEP : Math.max(SECOND / 20, Math.min(ms, LONGEST_SLEEP)),
  );
}

function wake(): void {
  wakeIn(LONGEST_SLEEP);
  void askWorker('wake', { visible: !document.hidden, online: navigator.onLine });
}

/** A screen reader would repeat a line that is written again. */
function write(id: string, text: string): void {
  if (part(id).textContent !== text) part(id).textContent = text;
}

/** The list has the site's own locale, whatever language the texts are in. */
const count = (): void =>
  write('clock', deadline ? formatCountdown(deadline - Date.now(), part('saved').lang) : '');

function show(wording: Wording): void {
  for (const [id, text] of Object.entries(wording.lines)) write(id, text);
  write('after', wording.afterClock ?? '');
  for (const [id, { lang, dir }] of Object.entries(wording.spoken ?? {}))
    Object.assign(part(id), { lang, dir });
  document.title = wording.lines.heading;
  deadline = wording.deadline;
  count();
}

async function open(): Promise<void> {
  if (deadline) await askWorker('insist', undefined);
  location.reload();
}

async function start(): Promise<void> {
  const { address } = part('page').dataset;
  if (address) history.replaceState(null, '', address);
  onSnapshot((snapshot) => {
    if (!snapshot) return;
    part('down').hidden = snapshot.incident.phase === 'normal';
    if (snapshot.wording) show(snapshot.wording);
    wakeIn(snapshot.wakeAt - Date.now());
  });
  document.addEventListener('visibilitychange', wake);
  setInterval(count, SECOND / 2);
  part('open').onclick = open;
  // After vouching, the copy that was asked for may be there after all.
  if (await askWorker('vouch', { cookies: document.cookie, url: location.href })) location.reload();
  customElements.define('saved-pages', SavedPages);
}

void start();
