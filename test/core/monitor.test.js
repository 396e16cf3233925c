import { expect } from '@esm-bundle/chai';
import { checksum } from '../../src/core/checksum.ts';
import { backoff, exitDelay, probeDelay } from '../../src/core/delays.ts';
import { Monitor } from '../../src/core/monitor.ts';
import { draw, fc, forAll } from '../support/property.js';

/** A monitor on a virtual clock, whose probe has once succeeded. Every draw is one half. `pages` are the saved ones, with their replies. */
async function watching(pages = {}) {
  const world = {
    now: 1e9,
    online: true,
    up: true,
    verdict: { available: true },
    polls: 0,
    probes: 0,
    pages,
    tried: [],
  };
  const settings = {
    statusUrl: 'status',
    probeUrl: 'probe',
    scope: 'root',
    pollInterval: 60_000,
    timeout: 3000,
  };
  const monitor = new Monitor({
    settings: () => settings,
    now: () => world.now,
    random: () => 0.5,
    sleep: async (ms) => (world.now += ms),
    online: () => world.online,
    fetchStatus: async () => (
      world.polls++,
      { verdict: world.verdict, withdrawn: world.withdrawn, reachable: !!world.verdict, problems: [] }
    ),
    async probe(_, waiting) {
      world.probes++;
      world.waiting = waiting;
      return (await world.up) ? (world.probe ?? 200) : 502;
    },
    async tryPage(choose) {
      const page = choose(Object.keys(world.pages));
      if (page in world.pages) world.tried.push(page);
      return world.pages[page] ?? (page && world.root);
    },
    changed() {},
  });
  await Promise.all([monitor.wake(), monitor.proveProbe()]);
  /** Lets time pass with a visible tab. */
  async function run(ms) {
    const end = world.now + ms;
    while (monitor.wakeAt <= end) {
      world.now = Math.max(world.now, monitor.wakeAt);
      await monitor.wake();
    }
    world.now = end;
  }
  return { world, settings, monitor, run };
}

describe('delays', () => {
  it('stay inside their window, however long the incident', () => {
    const exponential = (baseSeconds) => ({
      type: 'exponential',
      baseSeconds,
      stepSeconds: 60,
      capSeconds: 300,
    });
    forAll(fc.nat(10), fc.integer({ min: 0, max: 2 ** 40 }), draw, (base, elapsed, random) => {
      expect(exitDelay(exponential(base), elapsed, random)).to.be.within(0, 300_000);
      expect(backoff(1, elapsed, 120, random)).to.be.within(0, 120_000);
    });
    expect([0, 60e3, 120e3, 3600e3].map((elapsed) => exitDelay(exponential(5), elapsed, 0.5))).to.deep.equal([
      2500, 5000, 10_000, 150_000,
    ]);
  });
});

describe('the monitor', () => {
  it('polls once per interval, and lets trouble prompt one more every five seconds', async () => {
    const { world, monitor, run } = await watching();
    await run(600_000);
    expect(world.polls).to.equal(11);
    for (let second = 0; second < 20; second++) {
      await Promise.all([monitor.suspect(), monitor.suspect()]);
      await run(1000);
    }
    expect(world.polls).to.equal(15);
    expect(monitor.wakeAt - world.now, 'the regular beat').to.equal(40_000);
  });

  it('probes ever less often, and then about twice a minute, or in a hidden tab every two', async () => {
    const { world, monitor, run } = await watching();
    world.up = false;
    await monitor.trouble();
    const waits = [];
    while (waits.length < 8) {
      const wait = monitor.incident.probeAt - world.now;
      waits.push(wait / 1000);
      await run(wait);
    }
    expect(waits).to.deep.equal([0.5, 1, 2, 4, 8, 13.5, 25.5, 25.5]);
    expect(monitor.hiddenWakeAt - world.now).to.equal(102_000);
  });

  it('notices the end of any outage within 30 s, and at once when the person acts', async () => {
    forAll(
      fc.nat(1000),
      draw,
      (failures, random) => void expect(probeDelay(failures, random)).to.be.at.most(27_000),
    );
    const { world, monitor, run } = await watching();
    world.up = false;
    await monitor.trouble();
    await run(90_000);
    world.up = true;
    monitor.act();
    await monitor.wake();
    expect(monitor.incident.phase).to.equal('normal');
  });

  it('lets a person who keeps clicking cause one probe in three seconds', async () => {
    const { world, monitor, run } = await watching();
    world.up = false;
    await monitor.trouble();
    await run(90_000);
    const { probes } = world;
    for (let clicks = 0; clicks < 30; clicks++) {
      monitor.act();
      await run(1000);
    }
    expect(world.probes - probes).to.be.within(10, 11);
  });

  const fails = (monitor, page) => (
    monitor.see({ by: 'person', page, reply: 500 }),
    monitor.backend.tryOthers(page)
  );

  it('tries one other page when one fails, and rests if that works', async () => {
    const { world, monitor } = await watching({ a: 500, b: 200, c: 200 });
    expect([await fails(monitor, 'a'), await fails(monitor, 'a')]).to.deep.equal(['work', 'work']);
    expect([world.tried, monitor.incident.phase]).to.deep.equal([['b'], 'normal']);
  });

  const probed = (reply) => (world, monitor) => {
    world.probe = reply;
    return monitor.hint();
  };
  const blinks = (world, monitor) => probed(502)(world, monitor).then(() => probed(200)(world, monitor));
  const pageWorks = (_, monitor) => monitor.see({ by: 'person', page: 'c', reply: 200 });
  for (const [name, probeBefore, meanwhile, trial, expected] of [
    ['believes a failed trial though the probe has worked again', 200, probed(200), 'silence', 'fail'],
    ['believes a failed trial when the probe has failed again', 500, probed(500), 'silence', 'fail'],
    ['drops a failed trial when the probe has recovered', 500, probed(200), 'silence', 'may work'],
    ['drops a failed trial when an incident has come and gone', 200, blinks, 'silence', 'may work'],
    ['drops a failed trial when a page has worked', 200, pageWorks, 'silence', 'may work'],
    ['drops a good trial when the probe has failed', 200, probed(500), 200, 'fail'],
  ]) {
    it(`${name} meanwhile`, async () => {
      const reply = Promise.withResolvers();
      const { world, monitor } = await watching({ a: 500, b: reply.promise });
      monitor.see({ by: 'probe', page: checksum('probe'), reply: probeBefore });
      if (probeBefore === 200) monitor.see({ by: 'person', page: 'a', reply: 'silence' });
      const others = monitor.backend.tryOthers('a');
      void meanwhile(world, monitor);
      // The next task, by which the probe has been heard. One that fails goes on to wait for this trial.
      await new Promise((resolve) => setTimeout(resolve));
      reply.resolve(trial);
      expect([await others, monitor.incident.phase === 'incident']).to.deep.equal([
        expected,
        expected === 'fail',
      ]);
    });
  }

  it('asks the failing pages in turn, and not the probe, whether their outage is over', async () => {
    const { world, monitor, run } = await watching({ a: 500, b: 500, c: 500 });
    await fails(monitor, 'a');
    const { probes } = world;
    await run(4000);
    expect([world.tried.join(''), world.probes, monitor.incident.phase]).to.deep.equal([
      'bbab',
      probes,
      'incident',
    ]);
    world.pages.a = 200;
    await run(30_000);
    expect(monitor.incident.phase).to.equal('normal');
  });

  it('finds out by itself that only two pages are broken', async () => {
    const { monitor, run } = await watching({ a: 500, b: 500, c: 200 });
    await fails(monitor, 'a');
    await run(150_000);
    expect(monitor.incident.phase).to.equal('normal');
  });

  it('asks another page once those that failed are really gone', async () => {
    const { world, monitor, run } = await watching({ a: 500, b: 500, c: 200 });
    await fails(monitor, 'a');
    Object.assign(world.pages, { a: 404, b: 404 });
    await run(10_000);
    expect(monitor.incident.phase).to.equal('normal');
  });

  for (const [reply, phase] of [
    [200, 'normal'],
    [500, 'incident'],
  ]) {
    it(`takes a ${reply} from a root that has no copy for ${phase === 'normal' ? 'nothing' : 'a witness'}`, async () => {
      const { world, monitor } = await watching({ a: 500 });
      world.root = reply;
      expect([await fails(monitor, 'a'), monitor.incident.phase]).to.deep.equal([
        reply === 200 ? undefined : 'fail',
        phase,
      ]);
    });
  }

  it('lets the probe end an outage of pages whose copies have gone', async () => {
    const { world, monitor, run } = await watching({ a: 500, b: 500 });
    await fails(monitor, 'a');
    world.pages = {};
    await run(1000);
    expect(monitor.incident.phase).to.equal('normal');
  });

  it('stops believing a probe that fails while pages work, until it has worked again', async () => {
    const { world, monitor, run } = await watching({ a: 200 });
    world.up = false;
    expect([await monitor.trouble(), monitor.incident.phase]).to.deep.equal([true, 'normal']);
    await monitor.trouble();
    expect(world.tried).to.deep.equal(['a']);
    world.up = true;
    await monitor.proveProbe();
    Object.assign(world, { up: false, pages: { a: 502 } });
    await run(1000);
    await monitor.trouble();
    expect(monitor.incident.phase).to.equal('incident');
  });

  it('takes an answer that comes late for the end of an outage, and is then more patient', async () => {
    const { world, monitor } = await watching();
    world.probe = 'silence';
    await monitor.trouble();
    expect(monitor.incident).to.include({ phase: 'incident', hangs: true });
    world.waiting.late(200, 4000);
    expect([monitor.incident.phase, monitor.patience]).to.deep.equal(['normal', 12_000]);
  });

  it('does not begin again on the silence of a probe that was sent before such an answer', async () => {
    const { world, monitor } = await watching();
    world.probe = 'silence';
    await monitor.trouble();
    const { late } = world.waiting;
    const second = monitor.hint();
    late(200, 4000);
    await second;
    expect(monitor.incident.phase).to.equal('normal');
  });

  it('drops an estimate when its time has come', async () => {
    const { world, monitor, run } = await watching();
    world.verdict = { available: false, eta: world.now + 10_000 };
    await monitor.check();
    expect(monitor.wakeAt).to.equal(monitor.incident.eta);
    for (const ms of [10_000, 60_000]) {
      await run(ms);
      expect(monitor.incident).to.include({ phase: 'incident', eta: undefined });
    }
  });

  it("leaves it to the probe when the site's component vanishes from a Statuspage", async () => {
    const { world, monitor, run } = await watching();
    Object.assign(world, { verdict: { available: false }, up: false });
    await monitor.check();
    Object.assign(world, { verdict: undefined, withdrawn: true });
    await run(90_000);
    expect(monitor.incident).to.include({ phase: 'incident', cause: 'detected' });
    world.up = true;
    await run(30_000);
    expect(monitor.incident.phase).to.equal('normal');
  });

  const strategy = { type: 'jitter', maxSeconds: 100 };
  for (const [name, ms, change, phase] of [
    ['over a minute, with a strategy', 70_000, { verdict: { available: true, strategy } }, 'recovering'],
    ['over a minute, without one', 70_000, {}, 'normal'],
    ['under a minute', 50_000, { verdict: { available: true, strategy } }, 'normal'],
    [
      'a device that was offline',
      70_000,
      { verdict: { available: true, strategy }, online: false },
      'normal',
    ],
  ]) {
    it(`leaves a detected incident of ${name} for ${phase}`, async () => {
      const { world, monitor, run } = await watching();
      Object.assign(world, { up: false, ...change });
      await monitor.trouble();
      await run(ms);
      world.up = true;
      await monitor.check();
      expect(monitor.incident.phase).to.equal(phase);
    });
  }

  async function recovering(verdict = { available: false }) {
    const watch = await watching();
    watch.world.verdict = verdict;
    await watch.monitor.check();
    watch.world.verdict = { available: true };
    await watch.monitor.check();
    return watch;
  }

  it('waits up to 60 s by default, or by the strategy that the incident was declared with', async () => {
    for (const [verdict, wait] of [
      [undefined, 30_000],
      [{ available: false, strategy }, 50_000],
    ]) {
      const { world, monitor, run } = await recovering(verdict);
      expect(monitor.incident.until - world.now).to.equal(wait);
      await run(wait);
      expect(monitor.incident.phase).to.equal('normal');
    }
  });

  it('drops the deadline when a probe fails during recovery', async () => {
    const { world, monitor } = await recovering();
    world.up = false;
    await monitor.trouble();
    expect(monitor.incident)
      .to.include({ phase: 'incident', cause: 'detected' })
      .and.not.have.property('until');
  });

  it('keeps a wait as long as it was when the clock is set back', async () => {
    const { world, monitor } = await recovering();
    world.now -= 86_400_000;
    expect(monitor.incident.until - world.now).to.equal(30_000);
    expect(monitor.wakeAt - world.now).to.equal(30_000);
  });

  it('checks an incident again when the clock is set back, since it may be long over', async () => {
    const { world, monitor } = await watching();
    world.up = false;
    await monitor.trouble();
    Object.assign(world, { up: true, now: world.now - 3_600_000 });
    expect(monitor.stale).to.equal(true);
    await monitor.reconfirm();
    expect(monitor.incident.phase).to.equal('normal');
  });

  it('lets a URL that keeps failing cause one probe a second', async () => {
    const { world, monitor } = await watching();
    const { now, probes } = world;
    for (let failures = 0; failures < 5; failures++) expect(await monitor.trouble()).to.equal(true);
    expect([world.probes - probes, world.now - now]).to.deep.equal([5, 4000]);
  });

  it('believes the newest probe, not the slowest', async () => {
    const { world, monitor } = await watching();
    let failLate;
    world.up = new Promise((resolve) => (failLate = () => resolve(false)));
    const slow = monitor.hint();
    world.up = true;
    await monitor.hint();
    failLate();
    await slow;
    expect(monitor.incident.phase).to.equal('normal');
  });

  it('stays in an unwatched incident whose document and probe both fail, and then rests', async () => {
    const { world, monitor } = await watching();
    world.verdict = { available: false };
    await monitor.check();
    Object.assign(world, { now: world.now + 181_000, verdict: undefined, up: false });
    expect(monitor.stale).to.equal(true);
    await monitor.reconfirm();
    expect([monitor.incident.phase, monitor.stale]).to.deep.equal(['incident', false]);
  });

  it('ends a declared incident when the site no longer has a status document', async () => {
    const { world, settings, monitor } = await watching();
    world.verdict = { available: false };
    await monitor.check();
    settings.statusUrl = undefined;
    await monitor.wake();
    expect(monitor.incident.phase).to.equal('normal');
  });
});
