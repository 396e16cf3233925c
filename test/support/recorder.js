/** Runs before the kit's script, and keeps its events and warnings. Not every driver can listen for itself. */
export function record() {
  if (window.kitEvents) return;
  Object.assign(window, { kitEvents: [], kitConsole: [] });
  const listen = (type, listener) => EventTarget.prototype.addEventListener.call(window, type, listener);
  for (const type of ['change', 'block', 'error', 'preload'])
    listen(`offline-mode-${type}`, (event) => window.kitEvents.push({ ...event, type }));
  listen('securitypolicyviolation', ({ violatedDirective }) =>
    window.kitEvents.push({ type: 'violation', violatedDirective }),
  );
  for (const type of ['error', 'unhandledrejection'])
    listen(type, ({ message, reason }) => window.kitConsole.push(`Uncaught ${message ?? reason}`));
  console.warn = (message) => window.kitConsole.push(message);
}
