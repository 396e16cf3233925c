import { expect } from '@esm-bundle/chai';
import { isSecret } from '../../src/page/controls/secrets.ts';

const secret = (name, facts) =>
  isSecret({ type: 'text', names: [name], autocomplete: '', maxLength: -1, value: 'x', ...facts });

describe('a field is a secret', () => {
  for (const name of `password user[password_confirmation] newPassword2 j_passwd userpassword pwd pin card_pin PIN-number
    cardNumber cc-num credit_card cvv cvc_code otp otp_code totp api_key client_secret passphrase security_code sim_pin_code
    otp_attempt mfa_code api_token access_token aws_secret_access_key secret_answer pass`.split(/\s+/))
    it(`by the name ${name}`, () => expect(secret(name)).to.equal(true));

  for (const name of `pin_code pincode pin_note password_reset_reason password_hint_policy pinned shipping spin card_notes
    acc_no secretary secret_santa_wish passport_number cv boarding_pass token_number`.split(/\s+/))
    it(`not by the name ${name}`, () => expect(secret(name)).to.equal(false));

  for (const [name, facts, expected] of [
    ['pin_code', { value: '560001' }, false],
    ['pin_code', { value: '1234' }, true],
    ['pin_code', { maxLength: 4 }, true],
    ['x', { type: 'password' }, true],
    ['x', { autocomplete: 'one-time-code' }, true],
    ['x', { value: '4111 1111 1111 1111' }, true],
    ['imei', { value: '490154203237518' }, false],
  ])
    it(`${expected ? '' : 'not '}as ${name} with ${JSON.stringify(facts)}`, () =>
      expect(secret(name, facts)).to.equal(expected));
});
