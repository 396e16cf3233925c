import { expect } from '@esm-bundle/chai';
import { readSettings } from '../../src/page/session/read-settings.ts';
import { fc, forAll } from '../support/property.js';

const read = (attributes) =>
  readSettings((name) => attributes[name] ?? null, 'https://site.test/a/b', 'https://site.test');

describe("the provider's attributes", () => {
  it('have the documented defaults', () => {
    expect(read({}).settings).to.deep.include({
      workerUrl: 'https://site.test/offline-mode-worker.js',
      scope: 'https://site.test/',
      probeUrl: 'https://site.test/',
      maxAge: undefined,
      maxSize: 50 * 2 ** 20,
      pollInterval: 60_000,
      timeout: 3000,
      ignoreParams: ['utm_*', 'fbclid', 'gclid'],
    });
  });

  it('are read as people type them', () => {
    const { settings, problems } = read({
      timeout: ' 1.5\n',
      'worker-url': '/app/w.js',
      bypass: '\n/отчёт/*,\n\t*.pdf https://site.test/x',
    });
    expect(problems).to.deep.equal([]);
    expect(settings).to.deep.include({
      timeout: 1500,
      scope: 'https://site.test/app/',
      bypass: [`${encodeURI('/отчёт')}/*`, '*.pdf', '/x'],
    });
  });

  for (const [attribute, value] of [
    ['timeout', '3s'],
    ['timeout', '0'],
    ['poll-interval', '0.5'],
    ['poll-interval', '99999999999'],
    ['max-age', '-1'],
    ['status-url', 'javascript:alert(1)'],
    ['worker-url', 'https://cdn.test/w.js'],
  ]) {
    it(`fall back, with an error, from ${attribute}="${value}"`, () => {
      const { settings, problems } = read({ [attribute]: value });
      expect(settings).to.deep.equal(read({}).settings);
      expect(problems).to.have.length(1);
      expect(problems[0].attribute).to.equal(attribute);
      expect(problems[0].message).to.include(attribute).and.include(value);
    });
  }

  it('keep the good patterns beside a bad one, so that what must not be saved is not', () => {
    const { settings, problems } = read({ bypass: '/payroll/* admin/* https://other.test/x' });
    expect(settings.bypass).to.deep.equal(['/payroll/*', '/admin/*']);
    expect(problems.map(({ attribute }) => attribute)).to.deep.equal(['bypass']);
  });

  it('never make the reader throw', () => {
    forAll(fc.string({ unit: 'binary' }), (text) => {
      expect(
        readSettings(() => text, 'https://site.test/', 'https://site.test').settings.timeout,
      ).to.be.above(0);
    });
  });
});
