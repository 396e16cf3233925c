import { CLIENTS, consentForm } from './clients.js';
import { BRANCHES, Diary, today } from './diary.js';
import { readForm, redirect, send, sendFile, sendJson } from './http.js';
import { LiveUpdates } from './live-updates.js';
import { MESSAGES } from './messages.js';
import { clientCard, clientList, dayPage, dayTemplate, notFoundPage, signInPage } from './views.js';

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

  function endSession(key) {
    live.end(key);
    sessions.delete(key);
  }

  async function signIn(request, response) {
    if (request.method !== 'POST') return send(response, 200, signInPage(ACCOUNTS));
    const { account } = await readForm(request);
    if (!Object.hasOwn(ACCOUNTS, account)) return send(response, 400, 'There is no such account.');
    endSession(keyOf(request));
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

  function clients(response, session, id, file, words) {
    if (!id) {
      const fits = ({ name, phone }) => `${name} ${phone}`.toLowerCase().includes(words.toLowerCase());
      return send(response, 200, clientList(session, CLIENTS.filter(fits), words));
    }
    const client = CLIENTS.find((each) => each.id === id);
    if (!client || (file && file !== 'consent.pdf')) return send(response, 404, notFoundPage(session));
    if (!file) return send(response, 200, clientCard(session, client));
    const disposition = `attachment; filename="${client.name} consent.pdf"`;
    send(response, 200, consentForm(client), '.pdf', { 'content-disposition': disposition });
  }

  async function handle(request, response, { pathname, searchParams }) {
    const [first, second = '', third] = pathname.split('/').slice(2);
    const session = sessions.get(keyOf(request));
    if (first === 'static') return sendFile(response, 'public', second);
    if (first === 'sign-in') return signIn(request, response);
    if (first === 'sign-out') endSession(keyOf(request));
    if (!session || first === 'sign-out') return redirect(response, '/salon/sign-in');
    if (!first) return redirect(response, `/salon/riverside/${today()}`);
    if (first === 'clients') return clients(response, session, second, third, searchParams.get('q') ?? '');
    if (first === 'template') return send(response, 200, dayTemplate());
    if (first === 'messages' && Object.hasOwn(MESSAGES, second)) return sendJson(response, MESSAGES[second]);
    if (first === 'api' && Object.hasOwn(BRANCHES, second) && ['staff', 'rooms', 'week'].includes(third)) {
      return sendJson(response, third === 'week' ? diary.week(second) : BRANCHES[second][third]);
    }
    if (Object.hasOwn(BRANCHES, first) && !second) return redirect(response, `/salon/${first}/${today()}`);
    const isDay = Object.hasOwn(BRANCHES, first) && /^\d{4}-\d\d-\d\d$/.test(second) && Date.parse(second);
    return isDay
      ? day(request, response, session, first, second)
      : send(response, 404, notFoundPage(session));
  }

  function upgrade(request, connection, head) {
    if (sessions.has(keyOf(request))) live.accept(keyOf(request), request, connection, head);
    else connection.destroy();
  }

  return {
    handle,
    upgrade,
    cut: () => live.cut(),
    endSessions: () => [...sessions.keys()].forEach(endSession),
  };
}
