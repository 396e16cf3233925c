import { dayLinks, dayName, LONG_DAY, options, serviceNames, timetable } from './timetable.js';

// Ordinary requests. In an outage the worker answers them with what it preloaded.
const [branch, day] = location.pathname.split('/').slice(2).filter(Boolean);
const shown = branch ?? 'riverside';
const get = async (part) => (await fetch(`/salon/api/${shown}/${part}`)).json();
const [staff, rooms, week] = await Promise.all(['staff', 'rooms', 'week'].map(get));

const find = (selector) => document.querySelector(selector);
const { lang } = document.documentElement;
const date = day ?? Object.keys(week)[0];
const services = serviceNames();

for (const link of document.querySelectorAll('header nav a')) {
  if (link.pathname.includes(shown)) link.ariaCurrent = 'true';
  link.href += date;
}
find('h1').textContent = `${find('header [aria-current]').text}, ${dayName(date, lang, LONG_DAY)}`;
find('#days').innerHTML = dayLinks(shown, Object.keys(week), date, lang);
find('[name=stylist]').innerHTML = options(staff.map((name) => [name, name]));
if (week[date]) find('#timetable').innerHTML = timetable({ staff, rooms, bookings: week[date], services });
else find('#timetable').append(Object.assign(find('#unknown-day'), { hidden: false }));
