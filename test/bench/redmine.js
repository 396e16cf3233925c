import { startRedmine } from '../apps/redmine/start.js';
import { Tab } from '../support/tab.js';
import { race, rounded } from './measure.js';

const PASSWORD = 'only for tests';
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
  await tab.type('#username', 'alice');
  await tab.type('#password', PASSWORD);
  await tab.follow('#login-submit');
  return tab;
}

/** Milliseconds to the load event, or NaN if the ticket lacks its screenshot. */
async function view(tab, worker) {
  if (worker === 'cold') await tab.stopWorker();
  await tab.goto(TICKET);
  const ms = await tab.eval(async () => {
    await new Promise((resolve) => requestIdleCallback(resolve));
    const whole = document.querySelector('.description img')?.naturalWidth;
    return whole ? performance.getEntriesByType('navigation')[0].loadEventStart : -1;
  });
  return ms < 0 ? NaN : ms;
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
      const ms = await race({ plain: () => view(plain), kit: () => view(kit, worker) }, rounds);
      rows[worker] = {
        'no worker': rounded(ms.plain),
        kit: rounded(ms.kit),
        'kit ÷ no worker': rounded(ms.kit / ms.plain),
      };
    }
    await stack.stopBackend();
    await view(kit);
    await kit.untilPhase('incident');
    for (const [worker, row] of Object.entries(rows))
      row['in an outage'] = rounded((await race({ kit: () => view(kit, worker) }, rounds)).kit);
    return rows;
  } finally {
    await Promise.all([...tabs.map((own) => own.close()), stack.close()]);
  }
}
