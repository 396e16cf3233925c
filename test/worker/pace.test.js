import { expect } from '@esm-bundle/chai';
import { lateAfter, paceAfter } from '../../src/worker/incidents/pace.ts';

const times = (count, took) => Array(count).fill(took);

describe('a page is clearly late', () => {
  for (const [name, answers, expected] of [
    ['after half a second, on a site that is not known yet', [], 500],
    ['or hardly known', times(3, 10), 500],
    ['after a tenth on a quick one', times(4, 10), 100],
    ['after half as long again as the slowest of late', [80, 200, 90, 120], 300],
    ['after half a second at the latest', times(8, 2000), 500],
    ['later for a while after one slow page', [400, ...times(7, 10)], 500],
    ['but not for good', [400, ...times(8, 10)], 100],
  ])
    it(name, () => expect(lateAfter(answers.reduce(paceAfter, []))).to.equal(expected));
});

it('the pace of a quick site stays as it is', () => {
  const pace = times(8, 10).reduce(paceAfter, []);
  expect(paceAfter(pace, 60)).to.deep.equal(pace);
});
