import { expect } from '@open-wc/testing';
import { messageFor } from '../../src/core/language.ts';
import { parseStatus } from '../../src/core/status-document.ts';
import { fc, forAll } from '../support/property.js';

const parse = (document) => parseStatus(JSON.stringify(document));

describe('the status document', () => {
  for (const available of [false, 'false', 'False', ' FALSE ', 0, '0', 'no']) {
    it(`means down by ${JSON.stringify(available)}`, () =>
      expect(parse({ available }).verdict.available).to.equal(false));
  }

  for (const available of ['maybe', '', null, undefined, 2, -1, [], {}]) {
    it(`gives no verdict, and says why, for ${JSON.stringify(available)}`, () => {
      const { verdict, problems } = parse({ available });
      expect(verdict).to.equal(undefined);
      expect(problems[0]).to.include('"available"');
    });
  }

  it("reads quoted numbers, and fills in a strategy's defaults", () => {
    const strategyOf = (strategy) => parse({ available: true, strategy }).verdict.strategy;
    expect(strategyOf({ type: 'Jitter', maxSeconds: '90' })).to.deep.equal({
      type: 'jitter',
      maxSeconds: 90,
    });
    expect(strategyOf({ type: 'exponential' })).to.deep.equal({
      type: 'exponential',
      baseSeconds: 5,
      stepSeconds: 60,
      capSeconds: 300,
    });
  });

  it('keeps its verdict when an optional field is wrong', () => {
    const { verdict, problems } = parse({
      available: false,
      eta: 'soon',
      message: 5,
      strategy: { type: 'fast' },
    });
    expect(verdict).to.include({ available: false, eta: undefined, message: undefined, strategy: undefined });
    expect(problems).to.have.length(3);
  });

  it('never makes the parser throw, or fail silently', () => {
    const value = fc.jsonValue({ maxDepth: 2 });
    const strategy = fc.oneof(value, fc.record({ maxSeconds: value }));
    const document = fc.record({
      available: fc.oneof(fc.boolean(), value),
      message: value,
      eta: value,
      strategy,
    });
    forAll(
      fc.oneof(
        fc.string(),
        document.map((fields) => JSON.stringify(fields)),
      ),
      (text) => {
        const { verdict, problems } = parseStatus(text);
        if (!verdict) expect(problems).not.to.deep.equal([]);
        expect(verdict?.strategy?.maxSeconds ?? 0).to.be.within(0, 3600);
      },
    );
  });

  it("gives the message in the page's language, or else in English", () => {
    const { message } = parse({
      available: false,
      message: { de: 'Bald', EN: 'Soon', pt_BR: 'Logo', ru: 'Скоро' },
    }).verdict;
    expect(['ru-RU', 'pt-BR', 'pt', 'fr', ''].map((tag) => messageFor(message, tag))).to.deep.equal([
      'Скоро',
      'Logo',
      'Logo',
      'Soon',
      'Soon',
    ]);
  });
});
