import { expect, newVisitor, remote, tidy } from '../support/journey.js';

async function openDemo(account = 'reception') {
  const visitor = await newVisitor(await tidy(remote('Demo').start()), { user: '' });
  const panel = await visitor.open('/');
  const salon = await visitor.open('/salon/', { window: true });
  await salon.follow(`[value=${account}]`);
  return { visitor, panel, salon };
}

/** Today's cards break no word at 360 px, and need no sideways scrolling. */
async function expectToFitPhone(salon) {
  await salon.eval(() => {
    const frame = Object.assign(document.createElement('iframe'), {
      src: '/salon/',
      width: 360,
      height: 900,
    });
    return new Promise((resolve) => (document.body.appendChild(frame).onload = () => resolve()));
  });
  const { broken, words, overflow } = await salon.eval(() => {
    const page = frames[0].document;
    const texts = [...page.querySelectorAll('.booking, .booking *')].flatMap((card) =>
      [...card.childNodes].filter(({ data }) => data),
    );
    const lines = texts.flatMap((text) =>
      [...text.data.matchAll(/\S+/g)].map(({ 0: word, index }) => {
        const range = page.createRange();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        return new Set([...range.getClientRects()].filter(({ width }) => width).map(({ top }) => top)).size;
      }),
    );
    const { scrollWidth, clientWidth } = page.documentElement;
    return {
      words: lines.length,
      broken: lines.filter((count) => count > 1).length,
      overflow: scrollWidth - clientWidth,
    };
  });
  expect([words > 10, broken, overflow], 'at 360 px').to.deep.equal([true, 0, 0]);
}

const untilPreloaded = (salon) =>
  salon.until(() => document.querySelector('offline-mode-provider').state.preloadedAt);

describe('the demo', () => {
  it("goes through the panel's four steps, for each way to break it", async () => {
    const { panel, salon } = await openDemo();
    for (const [failure, shown, strategy] of [
      ['502', 'answering 502', 'jitter'],
      ['hang', 'hanging', 'jitter'],
      ['refuse', 'refusing', 'jitter'],
      ['database', 'without its database', 'jitter'],
      ['declare', 'restoring the database', 'exponential'],
    ]) {
      const timetable = await salon.text('table');
      await panel.click(`[value="${failure}"]`);
      await panel.untilText(shown);
      if (failure === 'declare') await salon.untilPhase('incident');
      await salon.reload();
      await salon.untilText('The service is down');
      expect(await salon.text('table'), failure).to.equal(timetable);
      await salon.paste('[name=client]', `Walker ${failure}`);
      await salon.click('#booking button');
      await salon.untilText('That change was not sent');

      await panel.click(`[value=${strategy}]`);
      await salon.pressReload();
      await salon.follow('#booking button');
      expect(await salon.text(), failure)
        .to.include('Booked!')
        .and.include(`Walker ${failure}`);
    }
    expect(await panel.eval(() => navigator.serviceWorker.controller)).to.equal(null);
  }).timeout(120_000);

  it('learns to wait when it is slow', async () => {
    const { panel, salon } = await openDemo();
    await panel.click('[value=slow]');
    await panel.untilText('slow, but working');
    await salon.reload();
    await salon.untilText('The service is back');
    await salon.pressReload();
    expect(await salon.provider('state')).to.include({ phase: 'normal', readonly: false });
  });

  for (const [account, news, words, onPhone] of [
    ['reception', 'The service is down', /The service is down.*Old Town, .*Lena Front chair.*New booking/],
    [
      'manager',
      'Сервис недоступен',
      /Сервис недоступен.*Old Town, [а-я]+.*Lena Front chair.*Новая запись/,
      true,
    ],
  ]) {
    it(`assembles a day that ${account} never opened, as the server would render it${onPhone ? ', and fits 360 px in Russian' : ''}`, async () => {
      const { panel, salon } = await openDemo(account);
      await salon.follow('header nav :last-child');
      await untilPreloaded(salon);
      const url = await salon.eval(() => document.querySelector('#days :last-child').href);
      await panel.click('[value="502"]');
      await panel.untilText('answering 502');
      await salon.goto(url);
      await salon.untilText('Front chair');
      expect(await salon.untilText(news)).to.match(words);
      const assembled = await salon.text('main section');
      await salon.type('[name=client]', 'N. Walker');

      await panel.click('[value=jitter]');
      await salon.untilPhase('normal');
      await salon.follow('incident-banner >>> [part~=reload]');
      expect(await salon.provider('state')).to.include({ readonly: false });
      expect(await salon.text('main section')).to.equal(assembled);
      expect(await salon.value('[name=client]')).to.equal('N. Walker');
      if (onPhone) await expectToFitPhone(salon);
    });
  }

  it("has the clients' cards and files in an outage, explains what it lacks, and brings live updates to a day that it has built", async () => {
    const { visitor, panel, salon } = await openDemo();
    await untilPreloaded(salon);
    const [card, client, tomorrow] = await salon.eval(() => {
      const { href, text } = document.querySelector('.booking a');
      return [href, text, document.querySelector('#days :nth-child(2)').href];
    });
    await panel.click('[value="502"]');
    await panel.untilText('answering 502');
    await panel.click('[value=cut]');
    await panel.untilText('answering 502, without live updates');

    await salon.goto(card);
    expect(await salon.text('h1')).to.equal(client);
    await salon.until(() => document.querySelector('[href="/salon/clients"][data-unsaved]'));
    expect((await salon.fetch(`${card}/consent.pdf`)).text)
      .to.match(/^%PDF/)
      .and.include(client);
    await salon.goto(tomorrow.replace('riverside', 'old-town'));
    await salon.untilText('This branch was not opened');
    await salon.goto('/salon/riverside/2999-01-01');
    await salon.untilText('Only the coming week');
    expect(await salon.goto(tomorrow.replace('riverside', 'riversdie'))).to.equal(503);

    await salon.goto(tomorrow);
    await salon.untilText('Window chair');
    await panel.click('[value=jitter]');
    await salon.untilPhase('normal');
    const other = await visitor.open(tomorrow, { window: true });
    await other.type('[name=client]', 'N. Walker');
    await other.follow('#booking button');
    await salon.untilText('N. Walker', 'table');

    const third = await visitor.open(tomorrow, { window: true });
    await third.eval(() => fetch('/salon/sign-out', { method: 'POST' }).then(() => {}));
    await other.untilText('Live updates have stopped', 'incident-banner');
  });

  const count = async (salon, client) => (await salon.text('table')).split(client).length - 1;

  it('books once for a double click or a form sent again after a failure, and brings a booking back after the session has ended', async () => {
    const { panel, salon } = await openDemo();
    await salon.type('[name=client]', 'D. Clicker');
    await salon.eval(() =>
      fetch('', { method: 'POST', body: new URLSearchParams(new FormData(document.forms.booking)) }).then(
        () => {},
      ),
    );
    await salon.follow('#booking button');
    expect(await count(salon, 'D. Clicker'), 'a double click').to.equal(1);

    await panel.click('[value=after]');
    await panel.untilText('until it has saved');
    await salon.type('[name=client]', 'N. Walker');
    await salon.click('#booking button');
    await salon.untilText('may have been saved');
    await salon.untilPhase('incident');
    await panel.click('[value=jitter]');
    await salon.untilText('You can send');
    await salon.follow('#booking button');
    expect(await count(salon, 'N. Walker'), 'a failure after saving').to.equal(1);

    await salon.type('[name=client]', 'S. Ender');
    await panel.fetch('/control', { method: 'POST', body: 'action=end' });
    await salon.follow('#booking button');
    await salon.untilText('need to sign in');
    await salon.follow('[value=reception]');
    expect(
      [await salon.value('[name=client]'), await count(salon, 'S. Ender')],
      'an ended session',
    ).to.deep.equal(['S. Ender', 0]);
  });

  it('shows a booking in the other tab, and those made while it was cut off exactly once', async () => {
    const { visitor, panel, salon } = await openDemo();
    const other = await visitor.open('/salon/', { window: true });
    async function book(client) {
      await salon.type('[name=client]', client);
      await salon.follow('#booking button');
    }
    await book('First');
    await other.untilText('First');
    await panel.click('[value=cut]');
    await panel.untilText('without live updates');
    await book('Second');
    await book('Third');
    expect(await other.text()).not.to.include('Second');
    await panel.click('[value=jitter]');
    await other.untilText('Third');
    await book('Fourth');
    expect((await other.untilText('Fourth')).match(/First|Second|Third|Fourth/g)).to.deep.equal([
      'First',
      'Second',
      'Third',
      'Fourth',
    ]);
  });
});
