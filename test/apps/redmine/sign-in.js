export const PASSWORD = 'only for tests';

/** Sends the sign-in form that a tab shows. */
export async function sendSignIn(tab, name) {
  await tab.type('#username', name);
  await tab.type('#password', PASSWORD);
  await tab.follow('#login-submit');
}
