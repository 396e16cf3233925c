// Livewire is not on npm. This speaks as much of its protocol as the kit relies on; LIVEWIRE=file runs the real one.
(() => {
  const { updateUri } = document.currentScript.dataset;
  const hooks = new Set();
  const announce = (name) => document.dispatchEvent(new CustomEvent(`livewire:${name}`, { bubbles: true }));
  const isAsset = (element) => element.matches('script, style, link[rel=stylesheet]');

  function show(html) {
    const { head, body } = new DOMParser().parseFromString(html, 'text/html');
    for (const element of [...document.head.children]) if (!isAsset(element)) element.remove();
    document.head.append(...[...head.children].filter((element) => !isAsset(element)));
    document.body.replaceWith(body);
    announce('navigated');
  }

  /** It shows any answer, and does nothing about a network error. */
  async function navigate(href) {
    const response = await fetch(href, { headers: { 'X-Livewire-Navigate': '1' } }).catch(() => undefined);
    if (!response) return;
    const html = await response.text();
    announce('navigating');
    history.replaceState({ html: document.documentElement.outerHTML }, '');
    history.pushState({ html }, '', response.url);
    show(html);
  }

  async function send(form) {
    const listeners = [];
    for (const hook of hooks) hook({ fail: (listener) => listeners.push(listener) });
    const response = await fetch(updateUri, {
      method: 'POST',
      headers: { 'Content-type': 'application/json', 'X-Livewire': '1' },
      body: JSON.stringify({ components: [{ updates: { client: form.elements.client.value } }] }),
    });
    const content = await response.text();
    if (response.ok) return navigate(JSON.parse(content).components[0].effects.redirect);
    let isShown = true;
    for (const listener of listeners)
      listener({ status: response.status, preventDefault: () => (isShown = false) });
    if (isShown)
      document.body.append(Object.assign(document.createElement('dialog'), { textContent: content }));
  }

  const take = (type, attribute, action) =>
    document.addEventListener(type, (event) => {
      if (!event.target.hasAttribute(attribute)) return;
      event.preventDefault();
      action(event.target);
    });
  take('click', 'wire:navigate', ({ href }) => navigate(href));
  take('submit', 'wire:submit', send);
  addEventListener('popstate', ({ state }) => state && announce('navigating') && show(state.html));
  window.Livewire = { hook: (_, hook) => (hooks.add(hook), () => hooks.delete(hook)) };
})();
