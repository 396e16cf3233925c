import { ReconnectingSocket } from '/salon/offline-mode-socket.js';
import { bookingCard, serviceNames } from './timetable.js';

const { dataset } = document.querySelector('#timetable');
let lastSeen = Number(dataset.lastBooking);

const subscribe = (connection) => connection.send(lastSeen);
const socket = new ReconnectingSocket('/salon/live', {
  capSeconds: 5,
  heartbeat: { reply: 'pong' },
  resync: subscribe,
});
socket.addEventListener('open', () => subscribe(socket), { once: true });

socket.addEventListener('message', ({ data }) => {
  const booking = JSON.parse(data);
  lastSeen = booking.id;
  if (!location.pathname.endsWith(`/${booking.branch}/${booking.date}`)) return;
  const slot = document.querySelector(`[data-slot="${booking.stylist} ${booking.hour}"]`);
  slot.insertAdjacentHTML('beforeend', bookingCard(booking, serviceNames()));
});
