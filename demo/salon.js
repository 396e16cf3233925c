import { BRANCHES, Diary, today } from './diary.js';
import { readForm, redirect, send, sendFile, sendJson } from './http.js';
import { LiveUpdates } from './live-updates.js';
import { MESSAGES } from './messages.js';
import { dayPage, dayTemplate, signInPage } from './views.js';

const ACCOUNTS = {
  reception: { name: 'Reception (English)', language: 'en' },
  manager: { name: 'Управляющая (русский)', language: 'ru' },
};

/** The backend: an ordinary signed-in application that knows nothing of outages. */
export function createSalon() {
  const diary = new Diary();
  const live = new LiveUpdates(diary);
  const sessions = new Map();
  const keyOf = (request) => /(?:^|; )salon=([^;]*)/.exec(request.headers.cookie)?.[1];

  async function signIn(request, response) {
    if (request.method !== 'POST') return send(response, 200, signInPage(ACCOUNTS));
    const { account } = await readForm(request);
    if (!Object.hasOwn(ACCOUNTS, account)) return send(response, 400, 'There is no such account.');
    const key = crypto.randomUUID();
    sessions.set(key, { id: account, token: crypto.randomUUID(), ...ACCOUNTS[account] });
    redirect(response, '/salon/', { 'set-cookie': `salon=${key}; Path=/salon/; HttpOnly; SameSite=Lax` });
  }

  async function day(request, response, session, branch, date) {
    if (request.method === 'POST') {
      const form = await readForm(request);
      if (form.token !== session.token) return send(response, 403, 'This form is out of date.');
      session.flash = diary.book(branch, date, form);
      if (session.flash?.isNew) live.publish(session.flash.booking);
      return session.flash ? redirect(response, date) : send(response, 400, 'The booking is incomplete.');
    }
    const { flash, language } = session;
    session.flash = undefined;
    const dates = Object.keys(diary.week(branch));
    const bookings = diary.day(branch, date);
    send(
      response,
      200,
      dayPage({
        session,
        messages: MESSAGES[language],
        branch,
        date,
        dates,
        bookings,
        lastBooking: diary.added.length,
        flash,
      }),
    );
  }

  async function handle(request, response, { pathname }) {
    const [first, second = '', third] = pathname.split('/').slice(2);
    const session = sessions.get(keyOf(request));
    if (first === 'static') return sendFile(response, 'public', second);
    if (first === 'sign-in') return signIn(request, response);
    if (first === 'sign-out') sessions.delete(keyOf(request));
    if (!session || first === 'sign-out') return redirect(response, '/salon/sign-in');
    if (!first) return redirect(response, `/salon/riverside/${today()}`);
    if (first === 'template') return send(response, 200, dayTemplate());
    if (first === 'messages' && Object.hasOwn(MESSAGES, second)) return sendJson(response, MESSAGES[second]);
    if (first === 'api' && Object.hasOwn(BRANCHES, second) && ['staff', 'rooms', 'week'].includes(third)) {
      return sendJson(response, third === 'week' ? diary.week(second) : BRANCHES[second][third]);
    }
    const isDay = Object.hasOwn(BRANCHES, first) && /^\d{4}-\d\d-\d\d$/.test(second) && Date.parse(second);
    return isDay ? day(request, response, session, first, second) : send(response, 404, 'Not found');
  }

  function upgrade(request, connection, head) {
    if (sessions.has(keyOf(request))) live.accept(request, connection, head);
    else connection.destroy();
  }

  return { handle, upgrade, cut: () => live.cut(), endSessions: () => sessions.clear() };
}
