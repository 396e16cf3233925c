import { expect } from '@open-wc/testing';
import { backoff, exitDelay } from '../../src/core/delays.ts';
import { Monitor } from '../../src/core/monitor.ts';
import { draw, fc, forAll } from '../support/property.js';

/** A monitor on a virtual clock, whose probe has once succeeded. Every draw is one half. */
async function watching() {
  const world = { now: 1e9, online: true, up: true, verdict: { available: true }, polls: 0, probes: 0 };
  const settings = { statusUrl: 'status', probeUrl: 'probe', pollInterval: 60_000 };
  const monitor = new Monitor({
    settings: () => settings,
    now: () => world.now,
    random: () => 0.5,
    sleep: async (ms) => (world.now += ms),
    online: () => world.online,
    fetchStatus: async () => (
      world.polls++,
      { verdict: world.verdict, reachable: !!world.verdict, problems: [] }
    ),
    probe: async () => (world.probes++, world.up),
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

  it('probes in a window that doubles from 1 s to 120 s', async () => {
    const { world, monitor, run } = await watching();
    world.up = false;
    await monitor.trouble();
    const windows = [];
    while (windows.length < 9) {
      const wait = monitor.incident.probeAt - world.now;
      windows.push(wait / 500);
      await run(wait);
    }
    expect(windows).to.deep.equal([1, 2, 4, 8, 16, 32, 64, 120, 120]);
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
