// One small application, as each framework would have it. The provider stands beside the content, as in the recipes.
import { withInertia } from './inertia-server.js';
import { component, update } from './livewire-server.js';

const NAMES = ['today', 'rooms', 'staff', 'unseen'];

const links = (attribute = '') =>
  NAMES.map((name) => `<a id="${name}" href="/${name}" ${attribute}>${name}</a>`).join(' ');
const form = (action, attribute, inside) =>
  `<form method="post" action="${action}" ${attribute}>${inside}</form>`;
const BOOKING =
  '<input type="hidden" name="token" value="first"><input name="client"><button id="save">Save</button>';
const SIGN_IN = '<input name="user"><input type="password" name="password"><button id="enter">Enter</button>';

const markup = ({ head, link, sent = '', body = '', booking = form('/book', sent, BOOKING) }) => ({
  render: ({ title, user, provider, more = '' }) => ({
    body: `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title>${provider.head}${head}</head>
      <body ${body}>${provider.tag}<main><h1>${title}</h1>${
        user
          ? `<p>Secrets of <b id="who">${user}</b></p>${links(link)}${booking}${more}
            ${form('/logout', sent, '<button id="leave">Leave</button>')}`
          : form('/session', sent, SIGN_IN)
      }</main></body></html>`,
  }),
});

const script = (path) => `<script src="${path}"></script>`;

export const FRAMEWORKS = {
  'htmx 2': markup({ head: script('/htmx.js'), body: 'hx-boost="true"' }),
  'htmx 4': markup({ head: script('/htmx4.js'), body: 'hx-boost:inherited="true"' }),
  Turbo: markup({ head: `${script('/turbo.js')}<meta name="turbo-prefetch" content="false">` }),
  Inertia: { render: withInertia },
  Unpoly: markup({ head: script('/unpoly.js'), link: 'up-follow', sent: 'up-submit' }),
  Livewire: {
    ...markup({
      head: '<script src="/livewire.js" data-csrf="first" data-update-uri="/livewire/update"></script>',
      link: 'wire:navigate',
      booking: component,
    }),
    routes: { '/livewire/update': update },
  },
};

/** What the framework's server answers for a page. */
export function pageOf({ framework, attributes, head = '', ...page }, request) {
  const written = Object.entries({ user: page.user, ...attributes }).filter(([, value]) => value !== null);
  const provider = {
    head: `<link rel="icon" href="data:,"><script src="/offline-mode/offline-mode.js" defer></script>${head}`,
    tag: `<offline-mode-provider ${written.map(([name, value]) => `${name}="${value}"`).join(' ')}>
      <incident-banner></incident-banner></offline-mode-provider>`,
  };
  return FRAMEWORKS[framework].render({ ...page, provider }, request);
}
