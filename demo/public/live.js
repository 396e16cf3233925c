import { ReconnectingSocket } from '/salon/offline-mode-socket.js';
import { bookingCard, serviceNames } from './timetable.js';

const SIGNED_OUT = 4401;

/** Adds the bookings after `lastSeen` to a day's timetable, as they are made. */
export function followBookings(branch, date, lastSeen) {
  const subscribe = (connection) => connection.send(lastSeen);
  const socket = new ReconnectingSocket('/salon/live', {
    capSeconds: 5,
    heartbeat: { reply: 'pong' },
    resync: subscribe,
    shouldReconnect: ({ code }) => code !== SIGNED_OUT,
  });
  socket.addEventListener('open', () => subscribe(socket), { once: true });

  socket.addEventListener('message', ({ data }) => {
    const booking = JSON.parse(data);
    if (booking.id <= lastSeen) return;
    lastSeen = booking.id;
    if (booking.branch !== branch || booking.date !== date) return;
    const slot = document.querySelector(`[data-slot="${booking.stylist} ${booking.hour}"]`);
    slot.insertAdjacentHTML('beforeend', bookingCard(booking, serviceNames()));
  });
}
