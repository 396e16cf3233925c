import { followBookings } from './live.js';

const { branch, date, lastBooking } = document.querySelector('#timetable').dataset;
followBookings(branch, date, Number(lastBooking));
