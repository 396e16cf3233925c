// Draws the timetable. It has no imports, so the server and the browser can both use it.

export const HOURS = [9, 10, 11, 12, 13, 14, 15, 16];

export const escape = (text) => String(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

export const addDays = (date, days) =>
  new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);

export const dayName = (date, language, format) =>
  new Date(date).toLocaleDateString(language, { timeZone: 'UTC', ...format });

export const LONG_DAY = { weekday: 'long', day: 'numeric', month: 'long' };

export const dayLinks = (branch, dates, current, language) =>
  dates
    .map(
      (date) =>
        `<a href="/salon/${branch}/${date}" ${date === current ? 'aria-current="page"' : ''}>${dayName(date, language, { weekday: 'short', day: 'numeric' })}</a>`,
    )
    .join('');

export function bookingCard({ client, card, service, note }, services) {
  const name = card ? `<a href="/salon/clients/${card}">${escape(client)}</a>` : escape(client);
  return `<div class="booking ${service}"><b>${name}</b> ${escape(services[service])}${note ? `: ${escape(note)}` : ''}</div>`;
}

export function timetable({ staff, rooms, bookings, services }) {
  const cell = (stylist, hour) =>
    `<td data-slot="${stylist} ${hour}">${bookings
      .filter((booking) => booking.stylist === stylist && booking.hour === hour)
      .map((booking) => bookingCard(booking, services))
      .join('')}</td>`;
  return `<table><tr><td></td>${staff.map((name, index) => `<th scope="col">${name} <small>${rooms[index]}</small></th>`).join('')}</tr>
    ${HOURS.map((hour) => `<tr><th scope="row">${hour}:00</th>${staff.map((name) => cell(name, hour)).join('')}</tr>`).join('')}</table>`;
}

export const options = (choices) =>
  choices.map(([value, text]) => `<option value="${value}">${text}</option>`).join('');

/** In the browser: the services in the page's language, as its form lists them. */
export const serviceNames = () =>
  Object.fromEntries(
    [...document.querySelector('[name=service]').options].map(({ value, text }) => [value, text]),
  );
