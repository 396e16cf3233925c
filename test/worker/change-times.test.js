import { expect } from '@esm-bundle/chai';
import { latestOf, notAfter, withChange, withoutChange } from '../../src/worker/submissions/change-times.ts';
import { fc, forAll } from '../support/property.js';

const made = (...times) => times.reduce(withChange, []);

describe('the last change', () => {
  for (const [name, times, latest] of [
    ['is none at first', made(), 0],
    ['is the newest, whenever word of it comes', made(20, 30, 10), 30],
    ['is the one before a write that has failed', withoutChange(made(10, 20), 20), 10],
    ['stays when an earlier write fails', withoutChange(made(10, 20), 10), 20],
    ['stays when one of two writes of the same moment fails', withoutChange(made(20, 20), 20), 20],
    ['is now at the latest, after the clock is set back', notAfter(made(10, 90), 50), 50],
    ['gives way to the next after that', withChange(notAfter(made(90), 50), 60), 60],
  ])
    it(name, () => expect(latestOf(times)).to.equal(latest));

  it('is the newest of any number, of which few are kept', () => {
    forAll(fc.array(fc.nat(), { maxLength: 100, size: 'max' }), (all) => {
      expect(latestOf(made(...all))).to.equal(Math.max(0, ...all));
      expect(made(...all).length).to.be.at.most(20);
    });
  });
});
