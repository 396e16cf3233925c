import { PASSWORD, sendSignIn } from '../apps/redmine/sign-in.js';
import { startRedmine } from '../apps/redmine/start.js';
import { Tab } from '../support/tab.js';
import { loadTime, race, rounded, row } from './measure.js';

const TICKET = '/issues/17';
const SCRIPT = '<script src="/offline-mode/offline-mode.js" defer></script>';

/** One Redmine for both contenders. Under the name `localhost`, nginx takes the kit's script out of its pages. */
const SITE = `location / {
  proxy_pass http://127.0.0.1:8000;
  proxy_set_header Host $http_host;
  proxy_set_header Accept-Encoding "";
  set $script '${SCRIPT}';
  if ($host = localhost) { set $script ''; }
  sub_filter '${SCRIPT}' $script;
}`;

async function signIn(browser, origin) {
  const tab = new Tab(await browser.newPage({ type: 'window' }), origin);
  await tab.goto('/login');
  await sendSignIn(tab, 'alice');
  return tab;
}

/** Milliseconds to the load event, or NaN if the ticket lacks its screenshot. */
async function view(tab, worker) {
  if (worker === 'cold') await tab.stopWorker();
  await tab.goto(TICKET);
  return loadTime(tab, () => document.querySelector('.description img')?.naturalWidth);
}

/** A ticket of Debian's Redmine, set up by the manual's recipe. No worker is timed only while it is healthy. */
export async function redmine({ kit: { tab } }, { rounds }) {
  const stack = await startRedmine(PASSWORD, SITE);
  const tabs = [];
  try {
    for (const origin of [stack.origin.replace('127.0.0.1', 'localhost'), stack.origin])
      tabs.push(await signIn(tab.page.browser(), origin));
    const [plain, kit] = tabs;
    const rows = {};
    for (const worker of ['warm', 'cold']) {
      const ms = await race({ 'no worker': () => view(plain), kit: () => view(kit, worker) }, rounds);
      rows[worker] = { ...row(ms), 'kit ÷ no worker': rounded(ms.kit / ms['no worker']) };
    }
    await stack.stopBackend();
    await view(kit);
    await kit.untilPhase('incident');
    for (const worker of Object.keys(rows))
      rows[worker]['in an outage'] = rounded((await race({ kit: () => view(kit, worker) }, rounds)).kit);
    return rows;
  } finally {
    await Promise.all([...tabs.map((own) => own.close()), stack.close()]);
  }
}
