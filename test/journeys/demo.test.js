import { expect, newVisitor, remote, tidy } from '../support/journey.js';

async function openDemo(account = 'reception') {
  const visitor = await newVisitor(await tidy(remote('Demo').start()), { user: '' });
  const panel = await visitor.open('/');
  const salon = await visitor.open('/salon/', { window: true });
  await salon.follow(`[value=${account}]`);
  return { visitor, panel, salon };
}

describe('the demo', () => {
  for (const [failure, shown, strategy] of [
    ['502', 'answering 502', 'jitter'],
    ['hang', 'hanging', 'jitter'],
    ['refuse', 'refusing', 'jitter'],
    ['declare', 'restoring the database', 'exponential'],
  ]) {
    it(`goes through the panel's four steps: ${failure}`, async () => {
      const { panel, salon } = await openDemo();
      const timetable = await salon.text('table');
      await panel.click(`[value="${failure}"]`);
      await panel.untilText(shown);
      if (failure === 'declare') await salon.untilPhase('incident');
      await salon.reload();
      await salon.untilText('The service is down');
      expect(await salon.text('table')).to.equal(timetable);
      await salon.type('[name=client]', 'N. Walker');
      await salon.click('#booking button');
      await salon.untilText('That change was not sent');

      await panel.click(`[value=${strategy}]`);
      await salon.pressReload();
      await salon.follow('#booking button');
      expect(await salon.text())
        .to.include('Booked!')
        .and.include('N. Walker');
      expect(await panel.eval(() => navigator.serviceWorker.controller)).to.equal(null);
    });
  }

  for (const [account, words] of [
    ['reception', /The service is down.*Old Town, .*Lena Front chair.*New booking/],
    ['manager', /Сервис недоступен.*Old Town, [а-я]+.*Lena Front chair.*Новая запись/],
  ]) {
    it(`assembles a day that ${account} never opened, as the server would render it`, async () => {
      const { panel, salon } = await openDemo(account);
      await salon.until(() => document.querySelector('offline-mode-provider').state.preloadedAt);
      const url = await salon.eval(() =>
        document.querySelector('#days :last-child').href.replace('riverside', 'old-town'),
      );
      await panel.click('[value="502"]');
      await panel.untilText('answering 502');
      await salon.goto(url);
      expect(await salon.untilText('Front chair')).to.match(words);
      const assembled = await salon.text('main section');
      await salon.type('[name=client]', 'N. Walker');

      await panel.click('[value=jitter]');
      await salon.untilPhase('normal');
      await salon.follow('incident-banner >>> [part~=reload]');
      expect(await salon.provider('state')).to.include({ readonly: false });
      expect(await salon.text('main section')).to.equal(assembled);
      expect(await salon.value('[name=client]')).to.equal('N. Walker');
    });
  }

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
