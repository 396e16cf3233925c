import { expect, fixture } from '@open-wc/testing';
import { isQuery } from '../../src/page/controls/queries.ts';

describe('a form or a field', () => {
  for (const [markup, expected] of [
    ['<input type="search">', true],
    ['<form method="get"><input name="matches"></form>', true],
    ['<form method="get"><input name="nodeType"></form>', true],
    ['<form method="get"><textarea></textarea></form>', false],
    ['<form method="post"><input></form>', false],
  ])
    it(`${expected ? 'only searches' : 'may write'} as ${markup}, in the page and in a frame`, async () => {
      const { contentDocument } = await fixture('<iframe></iframe>');
      const made = [document, contentDocument].map((owner) =>
        Object.assign(owner.createElement('div'), { innerHTML: markup }),
      );
      expect(made.map(({ firstChild }) => isQuery(firstChild))).to.deep.equal([expected, expected]);
    });
});
