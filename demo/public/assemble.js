import { followBookings } from './live.js';
import { dayLinks, dayName, LONG_DAY, options, serviceNames, timetable } from './timetable.js';

const find = (selector) => document.querySelector(selector);
const { lang } = document.documentElement;
const [branch, date] = location.pathname.split('/').slice(2);

/** An ordinary request. In an outage the worker answers it with what it preloaded, if it has. */
async function get(part) {
  const response = await fetch(`/salon/api/${branch}/${part}`);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response.json();
}

function show([staff, rooms, week]) {
  find('#days').innerHTML = dayLinks(branch, Object.keys(week), date, lang);
  find('[name=stylist]').innerHTML = options(staff.map((name) => [name, name]));
  find('#unknown-day').hidden = !!week[date];
  if (!week[date]) return;
  find('#timetable').innerHTML = timetable({ staff, rooms, bookings: week[date], services: serviceNames() });
  followBookings(branch, date, Math.max(0, ...week[date].map(({ id = 0 }) => id)));
}

for (const link of document.querySelectorAll('header nav a')) {
  if (link.pathname === `/salon/${branch}/`) link.ariaCurrent = 'true';
  link.href += date;
}
const day = Date.parse(date) ? dayName(date, lang, LONG_DAY) : date;
find('h1').textContent = `${find('header [aria-current]').text}, ${day}`;
Promise.all(['staff', 'rooms', 'week'].map(get)).then(show, () => (find('#unknown-branch').hidden = false));
