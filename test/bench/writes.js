import { until } from '../support/until.js';
import { median, race, rounded } from './measure.js';

const form = (fields) =>
  `<form method="post" action="/send"><textarea name="note"></textarea><button id="save">Save</button>
    ${Array.from({ length: fields - 1 }, (_, n) => `<label>Field ${n} <input name="f${n}"></label>`).join('')}</form>`;
const WORDS = 'a cut and a wash\n   ';

async function setAvailable({ site, tab }, available) {
  site.available = available;
  await tab.provider('check');
}

/** From the click on Save to the load event of the page that follows. */
async function post(contender, bytes) {
  const { tab } = contender;
  await contender.view('form');
  await tab.paste('[name=note]', WORDS, bytes / WORDS.length);
  await tab.eval(async () => {
    await new Promise((resolve) => requestIdleCallback(resolve));
    addEventListener(
      'click',
      () => (sessionStorage.clicked = performance.timeOrigin + performance.now()),
      true,
    );
  });
  await tab.follow('#save');
  return tab.eval(
    () =>
      performance.timeOrigin +
      performance.getEntriesByType('navigation')[0].loadEventStart -
      sessionStorage.clicked,
  );
}

/** The time that the page's scripts take for each key, by the browser's own account. */
async function keystroke({ tab }) {
  const spent = async () => (await tab.page.metrics()).ScriptDuration * 1000;
  const keys = 10;
  const before = await spent();
  // The pause lets each key's draft be stored before the next.
  await tab.page.type('[name=note]', 'a'.repeat(keys), { delay: 100 });
  return ((await spent()) - before) / keys;
}

/** From the start of the navigation until the field has its text. */
async function restore(kit, bytes) {
  const { site, tab } = kit;
  await kit.settle('form');
  await setAvailable(kit, false);
  await tab.paste('[name=note]', WORDS, bytes / WORDS.length);
  await until(() => tab.draftCount());
  await setAvailable(kit, true);
  site.head = '<script>addEventListener("input", () => (window.restoredAt ??= performance.now()))</script>';
  await tab.goto('/form');
  site.head = '';
  const ms = await tab.until(() => window.restoredAt);
  await tab.pressInBanner('discard');
  await until(async () => !(await tab.draftCount()));
  return ms;
}

export async function writes({ 'no worker': plain, kit }, { rounds }) {
  const rows = {};
  const show = (fields) => [plain, kit].forEach(({ site }) => site.pages.set('/form', form(fields)));
  const pair = (times) => ({ 'no worker': rounded(times.plain), kit: rounded(times.kit) });
  for (const latency of [0, 50]) {
    for (const [fields, bytes] of [
      [5, 100],
      [1000, 100],
      [5, 2e6],
    ]) {
      show(fields);
      for (const contender of [plain, kit]) {
        contender.site.latency = latency;
        await contender.settle('form');
      }
      const times = await race(
        { plain: () => post(plain, bytes), kit: () => post(kit, bytes) },
        bytes > 1e6 ? Math.min(rounds, 3) : rounds,
      );
      rows[`Save at ${latency} ms: ${fields} fields, ${bytes} bytes`] = pair(times);
    }
  }
  for (const { site } of [plain, kit]) site.latency = 0;
  for (const fields of [5, 1000, 10_000]) {
    show(fields);
    for (const contender of [plain, kit]) await contender.settle('form');
    const healthy = pair(await race({ plain: () => keystroke(plain), kit: () => keystroke(kit) }, 3));
    await setAvailable(kit, false);
    rows[`A key in ${fields} fields`] = {
      ...healthy,
      'in an outage': rounded((await race({ kit: () => keystroke(kit) }, 3)).kit),
    };
    await kit.settle('form');
    await kit.tab.pressInBanner('discard');
  }
  show(5);
  for (const bytes of [100, 2e6]) {
    const times = [];
    for (let round = 0; round < 3; round++) times.push(await restore(kit, bytes));
    rows[`Put back ${bytes} bytes`] = { kit: rounded(median(times)) };
  }
  return rows;
}
