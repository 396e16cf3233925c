/** Every text that a person can meet. Copies of earlier releases ask for these names, so none may change. */
const en = {
  // The banner. Each name is also a slot.
  down: 'The service is down. You can keep reading, but changes cannot be saved.',
  offline: 'You are offline. You can keep reading, but changes cannot be saved.',
  recovering: 'The service is coming back. Changes cannot be saved just yet.',
  insisting: 'The service seems to be down, but you can try to send your change. It may take a while.',
  back: 'The service is back. Reload to see the latest; what you typed will be kept.',
  unreachable: 'This page could not be loaded just now.',
  saved: 'This is a saved copy from {time}.',
  older: 'It is older than your last change.',
  eta: 'Expected back: {time}.',
  countdown: 'Reconnecting in {time}',
  nextCheck: 'Next check in {time}',
  writable: 'The service is back. You can send your change from this page now.',
  blocked: 'That change was not sent. What you typed is still here.',
  unconfirmed:
    'Your change may have been saved, but the server did not confirm it. Check before you send it again.',
  arrived: 'Your change went through. This copy of the page is older, and does not show it.',
  confirmed: 'Your earlier change went through.',
  interrupted: 'Your change was not sent, because you need to sign in. What you typed is kept for its form.',
  unsent: 'Your earlier change has not been sent.',
  elsewhere: 'What you typed is kept at {link}',
  restored: 'What you changed here earlier was put back into the form.',
  unseen: 'What you changed here earlier was put back into a form that is not open yet.',
  offered: 'This is what you entered here earlier.',
  conflict: 'This has changed since you began, and the form has the other version. Choose which to keep.',
  leftovers: 'This could not be put back into the page. Copy it if you need it.',
  attach: 'Attach again:',
  retype: 'Enter again:',
  unkept: 'This browser could not store what you typed. Copy it before you leave the page.',
  yours: 'Your version',
  theirs: 'In the form now',
  choose: 'Use mine',
  keep: 'Keep the other',
  restore: 'Put back',
  signedIn: 'You are still signed in: the server was down when you signed out. Sign out again.',
  stopped: 'Live updates have stopped.',
  reconnect: 'Reconnect',
  browse: 'Saved pages',
  retry: 'Try now',
  load: 'Load anyway',
  send: 'Send anyway',
  reload: 'Reload',
  discard: 'Discard',
  dismiss: 'Dismiss',
  // The guard's notice.
  guardDown: 'Saving is off until the service is back. You can keep typing.',
  guardOffline: 'Saving is off until you are online again. You can keep typing.',
  guardCopy: 'This is a saved copy. Reload the page to save changes.',
  // <saved-pages>. Each name is also a slot.
  label: 'Search saved pages',
  found: 'Found: {count}',
  none: 'No saved page has all these words.',
  empty: 'No pages are saved in this browser.',
  more: 'Show more',
  // For screen readers, on a link that will not open.
  linkUnsaved: 'No saved copy.',
  // What a script gets for a refused write, and may show.
  refused: 'This page is read-only. The change was not sent.',
  // The built-in fallback page, which also uses `eta`, `countdown`, `nextCheck` and `load`.
  fallbackDown: 'The service is down',
  fallbackOffline: 'You are offline',
  fallbackRecovering: 'The service is coming back',
  fallbackBack: 'The site is back',
  fallbackUnsaved: 'This page has no saved copy.',
  fallbackWatching: 'We will tell you here when the site is back.',
  fallbackOpen: 'Open this page',
  fallbackRetry: 'Try again',
  fallbackSaved: 'Pages you can still read',
  fallbackArrived: 'Your change went through. Only the page after it could not be loaded.',
  fallbackUnconfirmed: 'Your change may have been saved. Check before you send it again.',
  fallbackUnsent: 'Your change was not sent. What you typed is kept for its form.',
  fallbackSignedOut:
    'Your saved pages were removed from this browser, but the server may still have you signed in. Sign out again when the site is back.',
};

export type TextName = keyof typeof en;
export type Texts = Record<TextName, string>;

export default en;
