import { CLIENTS } from './clients.js';
import { addDays, HOURS } from './public/timetable.js';

// Sample data.
export const BRANCHES = {
  riverside: {
    name: 'Riverside',
    staff: ['Ida', 'Marco', 'Sana'],
    rooms: ['Window chair', 'Colour bar', 'Studio'],
  },
  'old-town': { name: 'Old Town', staff: ['Lena', 'Tomas'], rooms: ['Front chair', 'Loft'] },
};
const SERVICES = ['cut', 'colour', 'styling'];

export const today = () => new Date().toLocaleDateString('sv');

/** The bookings: a repeating pattern, and whatever visitors add. */
export class Diary {
  added = [];
  /** By the one-time key of the form that made each. */
  #byKey = new Map();

  day(branch, date) {
    const seed = new Date(date).getUTCDate() + branch.length;
    const regular = BRANCHES[branch].staff.flatMap((stylist, column) =>
      HOURS.map((hour) => ({ hour, pick: seed * 5 + column * 3 + hour * (column + 2) }))
        .filter(({ pick }) => pick % 7 < 3)
        .map(({ hour, pick }) => ({
          stylist,
          hour,
          client: CLIENTS[(pick + hour + column) % 7].name,
          card: CLIENTS[(pick + hour + column) % 7].id,
          service: SERVICES[pick % 3],
        })),
    );
    return [
      ...regular,
      ...this.added.filter((booking) => booking.branch === branch && booking.date === date),
    ];
  }

  week(branch) {
    const dates = Array.from({ length: 7 }, (_, offset) => addDays(today(), offset));
    return Object.fromEntries(dates.map((date) => [date, this.day(branch, date)]));
  }

  /** Gives nothing if the form is not valid. A form that is sent twice books once. */
  book(branch, date, { client = '', stylist, hour, service, note = '', key }) {
    const valid =
      BRANCHES[branch].staff.includes(stylist) && HOURS.includes(Number(hour)) && SERVICES.includes(service);
    if (!valid || !client.trim() || !key) return undefined;
    const details = {
      branch,
      date,
      client,
      card: CLIENTS.find(({ name }) => name === client.trim())?.id,
      stylist,
      hour: Number(hour),
      service,
      note,
    };
    // The same form with other details is another booking, as after Back.
    const sending = JSON.stringify([key, details]);
    if (this.#byKey.has(sending)) return { booking: this.#byKey.get(sending), isNew: false };
    const booking = { id: this.added.length + 1, ...details };
    this.added.push(booking);
    this.#byKey.set(sending, booking);
    return { booking, isNew: true };
  }
}
