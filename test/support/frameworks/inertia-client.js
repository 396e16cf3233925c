import { createInertiaApp, Head, Link, router, useForm } from '@inertiajs/react';
import { createElement as h } from 'react';

/** As in the starter kits, React holds the value, and the form has no method or action. */
function Form({ action, field, button, extra, children }) {
  const form = useForm({ [field]: '', ...extra });
  const onSubmit = (event) => {
    event.preventDefault();
    form.post(action);
  };
  const onChange = ({ target }) => form.setData(field, target.value);
  return h(
    'form',
    { onSubmit },
    h('input', { name: field, value: form.data[field], onChange }),
    children,
    h('button', { id: button, disabled: form.processing }, 'Send'),
    form.errors[field],
  );
}

function Page({ title, user, plan, rota }) {
  const signedIn = () => [
    h('p', null, 'Secrets of ', h('b', { id: 'who' }, user), ' ', plan, ' ', rota),
    ...['today', 'rooms', 'staff', 'unseen'].map((id) => h(Link, { id, href: `/${id}` }, `${id} `)),
    h(Form, { key: 'book', action: '/book', field: 'client', button: 'save', extra: { token: 'first' } }),
    h(Link, { id: 'leave', href: '/logout', method: 'post' }, 'Leave'),
  ];
  const signedOut = () => [
    h(
      Form,
      { key: 'in', action: '/session', field: 'user', button: 'enter' },
      h('input', { type: 'password' }),
    ),
  ];
  const content = user ? signedIn() : title === 'Page /public' ? [] : signedOut();
  return h('main', null, h(Head, { title }), h('h1', null, title), ...content);
}

window.router = router;
const CHUNK = '/app.js';
createInertiaApp({
  // One page has code of its own, which is loaded when it is first shown.
  resolve: (name) => (name === 'Rooms' ? import(CHUNK).then(() => Page) : Page),
  progress: false,
});
