// The signed-in application that the journeys visit. Like real ones, it marks everything no-store.

const svg = (width, note = '') =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="10"><!--${note}--></svg>`;

export const ASSETS = {
  '/style.css': ['text/css', '@import "/imported.css"; h1 { color: rgb(1, 2, 3) }'],
  '/imported.css': ['text/css', 'main { background: url(/tile.svg); margin-top: 7px }'],
  '/app.js': ['text/javascript', 'window.appRan = true;'],
  '/logo.svg': ['image/svg+xml', svg(20)],
  '/tile.svg': ['image/svg+xml', svg(5)],
};

const form = (token) => `
  <form id="booking" method="post" action="/book">
    <input type="hidden" name="token" value="${token}">
    <label>Client <input name="client"></label>
    <label>Note <textarea name="note"></textarea></label>
    <button id="save">Save</button>
  </form>`;

export const SIGN_IN_PAGE = `<!doctype html><link rel="icon" href="data:,"><title>Sign in</title>
  <form method="post" action="/session"><input name="user"><input type="hidden" name="next" value="NEXT"><button>Sign in</button></form>`;

export function layout({
  title,
  user,
  attributes,
  body,
  token,
  head = '',
  lang = 'en',
  kit = true,
  assets = true,
}) {
  const asset = (tags) => (assets ? tags : '');
  const written = Object.entries({ user, ...attributes })
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${name}="${value}"`);
  return `<!doctype html><html lang="${lang}"><meta charset="utf-8"><title>${title}</title>
    <link rel="icon" href="data:,">${asset('<link rel="stylesheet" href="/style.css"><script src="/app.js"></script>')}
    ${kit ? '<script src="/offline-mode/offline-mode.js" defer></script>' : ''}${head}
    <body><offline-mode-provider ${written.join(' ')}><incident-banner></incident-banner><main>
      <h1>${title}</h1>${asset('<img id="logo" alt="" src="/logo.svg">')}
      ${user ? `<p>Secrets of <b id="who">${user}</b></p>${asset('<img id="photo" alt="" src="/photo.svg">')}` : ''}
      <a id="sign-out" href="/logout">Sign out</a>
      ${body ?? `<readonly-guard>${form(token)}</readonly-guard>`}
    </main></offline-mode-provider></body></html>`;
}

/** Gives `{status, type, headers, body}`, or `{page}` for the layout to wrap. */
export function application({ method, path, user, fields, token }) {
  const session = (name) => ({ 'set-cookie': `user=${name}; Path=/; HttpOnly` });
  if (path in ASSETS) return { type: ASSETS[path][0], body: ASSETS[path][1], asset: true };
  if (path === '/session' && method === 'POST') {
    return { status: 303, headers: { location: fields.next || '/', ...session(fields.user) } };
  }
  if (path === '/logout') return { status: 303, headers: { location: '/welcome', ...session('') } };
  if (path === '/welcome') return { body: SIGN_IN_PAGE.replace('NEXT', fields.next ?? '') };
  if (path.startsWith('/public'))
    return { page: {}, headers: { 'cache-control': user ? 'no-store' : 'no-cache' } };
  if (path === '/photo.svg')
    return user ? { type: 'image/svg+xml', body: svg(user.length, user) } : { status: 403 };
  if (!user)
    return path.startsWith('/api')
      ? { status: 401 }
      : { status: 302, headers: { location: `/welcome?next=${path}` } };
  if (path.startsWith('/api')) return { type: 'application/json', body: JSON.stringify({ path, user }) };
  if (method === 'GET' || method === 'HEAD') return { page: {} };
  return fields.token === token
    ? { status: 303, headers: { location: '/booked' } }
    : { status: 403, body: 'Old token' };
}
