/** Inertia's protocol: the page object alone for a visit, and inside the root template for a full load. */
export function withInertia({ title, user, provider, errors = {} }, { url, path, headers }) {
  const only = headers['x-inertia-partial-data'];
  const hasPlan = headers['x-inertia-except-once-props'];
  const page = {
    component: path === '/rooms' ? 'Rooms' : 'Page',
    url,
    version: '1',
    props: only
      ? { errors, rota: `Rota of ${user}` }
      : { errors, title, user, ...(!hasPlan && { plan: 'Gold </script>' }) },
    onceProps: { plan: { prop: 'plan', expiresAt: null } },
    ...(path === '/staff' && !only && { deferredProps: { default: ['rota'] } }),
  };
  const json = JSON.stringify(page).replaceAll('/', '\\/');
  const vary = { vary: 'X-Inertia' };
  if (headers['x-inertia'])
    return { type: 'application/json', headers: { ...vary, 'x-inertia': 'true' }, body: json };
  return {
    headers: vary,
    body: `<!doctype html><html lang="en"><head><meta charset="utf-8"><title data-inertia>The template</title>${provider.head}<script type="module" src="/inertia.js"></script></head>
      <body>${provider.tag}<script data-page="app" type="application/json">${json}</script><div id="app"></div></body></html>`,
  };
}
