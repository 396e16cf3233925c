import { expect } from '@esm-bundle/chai';
import { borrowPreload } from '../../src/core/borrow-preload.ts';
import { unregisterOwn } from '../../src/core/registration.ts';
import { givesWay, isImported, standingSeen } from '../../src/core/standing.ts';

const at = (path) => `https://a.test:8443${path}`;
const KIT = '/offline-mode-worker.js';

describe('whether the kit was imported', () => {
  for (const [what, stack, script, imported] of [
    ["Chromium's main script", `Error\n    at ${at(KIT)}:1:20\n    at ${at(KIT)}:1:90`, KIT, false],
    ["Firefox's, with a query", `@${at(KIT)}?v=2:1:20\n`, `${KIT}?v=2`, false],
    ['a stack without the query', `global code@${at(KIT)}:1:20`, `${KIT}?v=2`, false],
    ['an import', `Error\n    at ${at(KIT)}:1:20\n    at ${at('/sw.js')}:1:1`, '/sw.js', true],
    ["an import by a worker of the kit's name", `@${at(`/lib${KIT}`)}:1:20`, KIT, true],
    ['an import from a CDN', `@https://cdn.test${KIT}:1:20`, KIT, true],
    ['a stack that names no file', 'Error', KIT, true],
    ['no stack', undefined, KIT, true],
  ]) {
    it(`is ${imported} for ${what}`, () => expect(isImported(stack, at(script))).to.equal(imported));
  }
});

describe('a worker that a page finds', () => {
  const ANSWERS = { guest: { imported: true }, main: { imported: false }, old: {}, silent: undefined };
  for (const [script, answer, workerUrl, standing, replaced] of [
    [KIT, 'main', KIT, 'own', false],
    [KIT, 'old', '/sw.js', 'own', true],
    [`${KIT}?v=1`, 'silent', `${KIT}?v=2`, 'own', true],
    ['/offline-mode-worker-a1.js', 'main', '/offline-mode-worker-b2.js', 'own', true],
    ['/offline-mode-worker-a1.js', 'silent', KIT, undefined, false],
    [`${KIT}?app=7`, 'guest', KIT, 'guest', false],
    ['/sw.js?app=7', 'guest', KIT, 'guest', false],
    ['/sw.js?app=7', 'guest', '/sw.js', 'guest', false],
    ['/sw.js', 'guest', '/other.js', 'guest', false],
    ['/sw.js?app=7', 'silent', '/sw.js', undefined, false],
    ['/sw.js', 'silent', KIT, undefined, false],
    ['/sw.js', 'main', KIT, 'renamed', false],
    ['/sw.js?app=7', 'old', '/sw.js', 'renamed', false],
    ['/a1.js', 'main', '/b2.js', 'renamed', true],
  ]) {
    it(`at ${script} (${answer}) ${replaced ? 'gives way to' : 'stays under'} worker-url ${workerUrl}`, () => {
      expect(standingSeen(at(script), ANSWERS[answer], at(workerUrl))).to.equal(standing);
      expect(givesWay(at(script), standing, at(workerUrl))).to.equal(replaced);
    });
  }
});

describe("the kit's own worker", () => {
  for (const [what, parts, unregisters] of [
    ['alone', { pushManager: { getSubscription: async () => null } }, true],
    ['in a browser without push', {}, true],
    ['with a push subscription', { pushManager: { getSubscription: async () => ({}) } }, false],
    ["with the site's waiting", { waiting: { scriptURL: at('/sw.js') } }, false],
    ['with its next release waiting', { waiting: { scriptURL: at(KIT) } }, true],
  ]) {
    it(`${unregisters ? 'unregisters' : 'stays'} ${what}`, async () => {
      let gone = false;
      const jobs = { update: async () => {}, unregister: async () => (gone = true) };
      await unregisterOwn({ active: { scriptURL: at(KIT) }, ...jobs, ...parts }, at(KIT));
      expect(gone).to.equal(unregisters);
    });
  }
});

describe('navigation preload that is borrowed', () => {
  for (const enabled of [false, true]) {
    for (const wishes of [[], [true], [false], [true, false], [false, true, true]]) {
      it(`goes back to ${enabled} after [${wishes}]`, async () => {
        const state = { enabled, headerValue: 'mine' };
        const preload = {
          getState: async () => ({ ...state }),
          enable: async () => (state.enabled = true),
          disable: async () => (state.enabled = false),
          setHeaderValue: async (value) => (state.headerValue = value),
        };
        for (const wish of wishes) {
          await borrowPreload(preload, wish);
          expect(state.enabled).to.equal(wish);
        }
        await borrowPreload(preload, undefined);
        expect(state).to.deep.equal({ enabled, headerValue: 'mine' });
      });
    }
  }
});
