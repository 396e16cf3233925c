import { expect } from '@esm-bundle/chai';
import { isExpectedType, takesWholePage } from '../../src/worker/copies/variants.ts';
import { frameworkOf, visitOf } from '../../src/worker/frameworks/index.ts';

const HTML = { accept: 'text/html' };

describe('a request', () => {
  for (const [name, headers, visit, takesPage] of [
    ['by a boosted link', { 'hx-request': 'true', 'hx-boosted': 'true' }, 'link', true],
    ["by htmx's Back", { 'hx-history-restore-request': 'true' }, 'link', true],
    ['by hx-get', { ...HTML, 'hx-request': 'true', 'hx-request-type': 'partial' }, undefined, false],
    ["by htmx 4's hx-select", { ...HTML, 'hx-request': 'true', 'hx-request-type': 'full' }, undefined, true],
    ['by Turbo Drive', { ...HTML, 'x-turbo-request-id': '1' }, 'page', true],
    ['by a Turbo Frame', { ...HTML, 'x-turbo-request-id': '1', 'turbo-frame': 'a' }, undefined, true],
    ['by an Inertia link', { ...HTML, 'x-inertia': 'true' }, 'link', true],
    ['for deferred props', { ...HTML, 'x-inertia': 'true', 'x-inertia-partial-data': 'a' }, undefined, false],
    ['by up-follow', { 'x-up-version': '3', 'x-up-target': 'main' }, 'link', true],
    ['by up-validate', { 'x-up-target': 'form', 'x-up-validate': 'q' }, undefined, false],
    ['by wire:navigate', { 'x-livewire-navigate': '1' }, 'page', true],
    ['by jQuery', { 'x-requested-with': 'XMLHttpRequest' }, undefined, false],
  ]) {
    it(`${name} is ${visit ? `a visit (${visit})` : 'no visit'}`, () => {
      const request = new Headers(headers);
      expect([visitOf(request), takesWholePage(request)]).to.deep.equal([visit, takesPage]);
    });
  }
});

it("JSON answers a request for HTML only if it is Inertia's", () => {
  const isExpected = (headers) =>
    isExpectedType('text/html', new Headers({ 'content-type': 'application/json', ...headers }));
  expect([isExpected({ 'x-inertia': 'true' }), isExpected()]).to.deep.equal([true, false]);
});

it('the address that Livewire is sent to stays as it is', async () => {
  const url = new URL('https://a.test/?q="><b>&copy=1;url=x').href;
  const answer = frameworkOf(new Headers({ 'x-livewire-navigate': '1' })).loadInFull(`${url}#top`);
  const page = new DOMParser().parseFromString(await answer.text(), 'text/html');
  expect(page.querySelector('meta').content).to.equal(`0;url=${url}`);
});
