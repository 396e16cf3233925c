import { BRANCHES } from './diary.js';
import { MESSAGES } from './messages.js';
import { dayLinks, dayName, HOURS, LONG_DAY, options, timetable } from './public/timetable.js';

/** All that the kit asks of the site is in this function, and the guard around the form below. */
const layout = ({ language, title, attributes, body }) => `<!doctype html>
<html lang="${language}">
<meta name="viewport" content="width=device-width">
<title>${title} · Salon Aurora</title>
<link rel="icon" href="/salon/static/logo.svg">
<link rel="stylesheet" href="/salon/static/salon.css">
<script src="/salon/offline-mode.js" defer></script>
<body>
<offline-mode-provider ${attributes}
    worker-url="/salon/offline-mode-worker.js" status-url="/status.json" poll-interval="2">
  <incident-banner></incident-banner>
  ${body}
</offline-mode-provider>
</body>
</html>`;

const BRAND =
  '<span class="brand"><img src="/salon/static/logo.svg" alt="" width="28" height="28"> Salon Aurora</span>';

export const signInPage = (accounts) =>
  layout({
    language: 'en',
    title: 'Sign in',
    attributes: 'user=""',
    body: `<header>${BRAND}</header>
      <main class="narrow"><h1>Sign in</h1><p>Each account sees only its own saved pages.</p>
        <readonly-guard><form method="post" action="/salon/sign-in">
          ${Object.entries(accounts)
            .map(([id, { name }]) => `<button name="account" value="${id}">${name}</button>`)
            .join('')}
        </form></readonly-guard>
      </main>`,
  });

const header = (messages, links, name = '') => `<header>${BRAND}<nav>${links}</nav><span>${name}</span>
  <a href="/" target="_blank">${messages.panel}</a>
  <form method="post" action="/salon/sign-out"><button class="plain">${messages.signOut}</button></form></header>`;

const select = (name, label, choices) =>
  `<label>${label} <select name="${name}">${options(choices)}</select></label>`;

function dayBody({
  messages,
  branch,
  date = '',
  name,
  title = '',
  flash,
  days = '',
  table = '',
  staff = [],
  token = '',
  key = '',
  lastBooking = 0,
}) {
  const { form, services } = messages;
  const branches = Object.entries(BRANCHES).map(
    ([id, other]) =>
      `<a href="/salon/${id}/${date}" ${id === branch ? 'aria-current="true"' : ''}>${other.name}</a>`,
  );
  return `${header(messages, branches.join(''), name)}
    <main>
      <section><h1>${title}</h1>${flash ? `<p class="flash">${messages.booked}</p>` : ''}
        <nav id="days">${days}</nav><div id="timetable" data-last-booking="${lastBooking}">${table}</div></section>
      <aside><h2>${form.title}</h2>
        <readonly-guard><form method="post" id="booking">
          <input type="hidden" name="token" value="${token}">
          <input type="hidden" name="key" value="${key}">
          <label>${form.client} <input name="client" required autocomplete="off"></label>
          ${select(
            'stylist',
            form.stylist,
            staff.map((stylist) => [stylist, stylist]),
          )}
          ${select(
            'hour',
            form.hour,
            HOURS.map((hour) => [hour, `${hour}:00`]),
          )}
          ${select('service', form.service, Object.entries(services))}
          <label>${form.note} <textarea name="note" rows="2"></textarea></label>
          <button>${form.save}</button>
        </form></readonly-guard>
      </aside>
    </main>`;
}

const PRELOAD = Object.keys(BRANCHES).flatMap((id) =>
  ['staff', 'rooms', 'week'].map((part) => `/salon/api/${id}/${part}`),
);

export function dayPage({ session, messages, branch, date, dates, bookings, lastBooking, flash }) {
  const { language, services } = messages;
  const { name, staff, rooms } = BRANCHES[branch];
  const title = `${name}, ${dayName(date, language, LONG_DAY)}`;
  const days = dayLinks(branch, dates, date, language);
  const table = timetable({ staff, rooms, bookings, services });
  return layout({
    language,
    title,
    attributes: `user="${session.id}" preload="${PRELOAD.join(' ')}" preload-delay="0 2"
    templates="/salon/ /salon/template, /salon/*/2* /salon/template" translations="/salon/messages/${language}"`,
    body: `${dayBody({ ...session, messages, branch, date, title, flash, days, table, staff, lastBooking, key: crypto.randomUUID() })}
      <script type="module" src="/salon/static/live.js"></script>`,
  });
}

const placeholders = (messages, prefix = '') =>
  Object.fromEntries(
    Object.entries(messages).map(([key, value]) => [
      key,
      typeof value === 'string' ? `{{${prefix}${key}}}` : placeholders(value, `${key}.`),
    ]),
  );

/** A day that was never opened: the same page, with `{{keys}}` for words and a script that fetches the bookings. */
export function dayTemplate() {
  const messages = placeholders(MESSAGES.en);
  return layout({
    language: messages.language,
    title: messages.timetable,
    attributes: '',
    body: `${dayBody({ messages })}<p id="unknown-day" hidden>${messages.unknownDay}</p>
      <script type="module" src="/salon/static/assemble.js"></script>`,
  });
}
