import { expect } from '@open-wc/testing';
import { endsSession } from '../../src/worker/sign-in.ts';

describe('the page for an ended session', () => {
  const yes =
    '/expired /SessionExpired /session_timeout.php /timed-out /accounts/login/ /users/sign_in /wp-login.php /loggedout /Account/LogOff';
  const no = '/contracts/expiring /blog-index /catalog_inventory /design-offers /timeouts /logins';
  for (const path of `${yes} ${no}`.split(' ')) {
    const expected = yes.split(' ').includes(path);
    it(`is ${expected ? '' : 'not '}${path}`, () =>
      expect(endsSession(`https://site.test${path}`)).to.equal(expected));
  }
});
