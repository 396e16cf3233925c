import { BRANCHES, today } from './diary.js';
import { MESSAGES } from './messages.js';
import { dayLinks, dayName, escape, HOURS, LONG_DAY, options, timetable } from './public/timetable.js';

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

function header({ clients, panel, signOut }, { branch, date, name = '', words = '' }) {
  const branches = Object.entries(BRANCHES).map(
    ([id, other]) =>
      `<a href="/salon/${id}/${date}" ${id === branch ? 'aria-current="true"' : ''}>${other.name}</a>`,
  );
  return `<header>${BRAND}<nav>${branches.join('')}</nav>
    <a href="/salon/clients">${clients.title}</a>
    <form action="/salon/clients" role="search"><input type="search" name="q" value="${escape(words)}"
      aria-label="${clients.search}" placeholder="${clients.search}"></form>
    <span>${name}</span> <a href="/" target="_blank">${panel}</a>
    <form method="post" action="/salon/sign-out"><button class="plain">${signOut}</button></form></header>`;
}

/** The cards that the timetable links to are saved ahead, and with them their files. */
const SAVING_AHEAD = 'preload-links=".booking a, a.file" preload-delay="0 2"';

/** A page that belongs to no branch. */
const plainPage = ({ id, name, language }, title, content, words) =>
  layout({
    language,
    title,
    attributes: `user="${id}" ${SAVING_AHEAD}`,
    body: `${header(MESSAGES[language], { date: today(), name, words })}<main class="narrow"><h1>${title}</h1>${content}</main>`,
  });

export const notFoundPage = (session) => plainPage(session, MESSAGES[session.language].notFound, '');

export function clientList(session, clients, words) {
  const { title, none } = MESSAGES[session.language].clients;
  const items = clients.map(({ id, name }) => `<li><a href="/salon/clients/${id}">${name}</a></li>`);
  return plainPage(session, title, items.length ? `<ul>${items.join('')}</ul>` : `<p>${none}</p>`, words);
}

export function clientCard(session, { id, name, phone, note }) {
  const texts = MESSAGES[session.language].clients;
  const file = `<a class="file" href="/salon/clients/${id}/consent.pdf">${texts.consent} (PDF)</a>`;
  return plainPage(session, name, `<p>${texts.phone}: ${phone}</p><p>${note}</p><p>${file}</p>`);
}

const select = (name, label, choices) =>
  `<label>${label} <select name="${name}">${options(choices)}</select></label>`;

function dayBody({
  messages,
  branch = '',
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
  notes = '',
}) {
  const { form, services } = messages;
  return `${header(messages, { branch, date, name })}
    <main>
      <section><h1>${title}</h1>${flash ? `<p class="flash">${messages.booked}</p>` : ''}
        <nav id="days" aria-label="${messages.timetable}">${days}</nav>${notes}
        <div id="timetable" data-branch="${branch}" data-date="${date}" data-last-booking="${lastBooking}">${table}</div></section>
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

const TEMPLATES = Object.keys(BRANCHES).map((id) => `/salon/${id}/2* /salon/template`);

export function dayPage({ session, messages, branch, date, dates, bookings, lastBooking, flash }) {
  const { language, services } = messages;
  const { name, staff, rooms } = BRANCHES[branch];
  const title = `${name}, ${dayName(date, language, LONG_DAY)}`;
  const days = dayLinks(branch, dates, date, language);
  const table = timetable({ staff, rooms, bookings, services });
  const preload = ['staff', 'rooms', 'week'].map((part) => `/salon/api/${branch}/${part}`);
  return layout({
    language,
    title,
    attributes: `user="${session.id}" tenant="${branch}" preload="${preload.join(' ')}" ${SAVING_AHEAD}
    templates="${TEMPLATES.join(', ')}" translations="/salon/messages/${language}"`,
    body: `${dayBody({ ...session, messages, branch, date, title, flash, days, table, staff, lastBooking, key: crypto.randomUUID() })}
      <script type="module" src="/salon/static/day.js"></script>`,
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
  const notes = `<p id="unknown-day" hidden>${messages.unknownDay}</p><p id="unknown-branch" hidden>${messages.unknownBranch}</p>`;
  return layout({
    language: messages.language,
    title: messages.timetable,
    attributes: '',
    body: `${dayBody({ messages, notes })}
      <script type="module" src="/salon/static/assemble.js"></script>`,
  });
}
