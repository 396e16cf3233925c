import { expect } from '@esm-bundle/chai';
import {
  formatCountdown,
  formatMoment,
  messageFor,
  spokenAs,
  TRANSLATED,
  translatedFor,
} from '../../src/core/language.ts';
import en from '../../src/core/languages/en.ts';
import { parseTexts } from '../../src/core/texts/parse-texts.ts';
import { isDue } from '../../src/core/texts/texts-file.ts';
import { phraseIn, translationsIn } from '../../src/core/texts/translations.ts';
import { wordingOf } from '../../src/worker/fallback/wording.ts';
import { fc, forAll } from '../support/property.js';

const placeholders = (texts) =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, text.match(/\{.*\}/)?.[0]]));

describe('the built-in languages', () => {
  for (const language of TRANSLATED) {
    it(`${language} has every text, translated, with the placeholders of the English`, async () => {
      const texts = (await import(`../../src/core/languages/${language}.ts`)).default;
      expect(placeholders(texts)).to.deep.equal(placeholders(en));
      expect(Object.keys(en).filter((name) => texts[name] === en[name])).to.deep.equal([]);
      expect(parseTexts(JSON.stringify({ [language]: texts })).faults).to.deep.equal([]);
    });
  }

  it('have each of their names in the manual', async () => {
    const read = async (page) => (await fetch(new URL(`../../docs/${page}.md`, import.meta.url))).text();
    const manual = (await read('languages')) + (await read('elements'));
    expect(Object.keys(en).filter((name) => !manual.includes(`\`${name}\``))).to.deep.equal([]);
  });
});

describe('a lang value', () => {
  for (const [tag, language, dir = 'ltr'] of [
    ['de-AT', 'de'],
    [' DE ', 'de'],
    ['de_DE.UTF-8', 'de'],
    ['pt_BR', 'pt'],
    ['pt-PT', 'pt'],
    ['zh', 'zh'],
    ['zh-CN', 'zh'],
    ['zh-Hans-HK', 'zh'],
    ['zh-TW', 'zh-hant'],
    ['zh_HK', 'zh-hant'],
    ['zh-Hant', 'zh-hant'],
    ['ar-EG-u-nu-latn', 'ar', 'rtl'],
    ['he', undefined, 'rtl'],
    ['fa-IR', undefined, 'rtl'],
    ['rue', undefined],
    ['en_US', undefined],
    ['', undefined],
    ['{{ lang }}', undefined],
    ['constructor', undefined],
  ]) {
    it(`"${tag}" gets ${language ?? 'English'}, and is written ${dir}`, () =>
      expect([translatedFor(tag), spokenAs(tag).dir]).to.deep.equal([language, dir]));
  }

  it('gives a time, whatever it is', () =>
    forAll(fc.string(), (tag) => void expect(formatMoment(0, tag)).to.match(/\p{N}/u)));

  it('sets the form of dates and digits, also where the kit has no texts', () => {
    const time = new Date(2020, 0, 4, 15, 12).getTime();
    expect(formatMoment(time, 'de_AT')).to.match(/4\. Jänner.*15:12/);
    expect(formatMoment(time, 'nl')).to.match(/4 januari/);
    expect(formatMoment(time, 'en_US')).to.match(/January 4.*03:12\sPM/);
    expect(formatMoment(time, '')).to.match(/January 4.*15:12/);
    expect([formatCountdown(65_000, 'ja'), formatCountdown(65_000, 'ar-EG')]).to.deep.equal(['1:05', '١:٠٥']);
  });

  it("finds the operator's message", () => {
    const messages = { en: 'Soon', 'pt-br': 'Logo', zh: '稍后', 'zh-hant': '稍後' };
    expect(['pt_BR', 'zh-TW', 'zh-CN'].map((tag) => messageFor(messages, tag))).to.deep.equal([
      'Logo',
      '稍後',
      '稍后',
    ]);
  });
});

describe("a site's texts", () => {
  const own = {
    'de-at': { down: 'own de-at' },
    de: { back: 'own de' },
    en: { retry: 'own en', load: 'own en' },
  };
  const builtIn = { de: { down: 'de', back: 'de', retry: 'de' } };
  for (const [tag, name, text, lang] of [
    ['de-AT', 'down', 'own de-at', 'de-AT'],
    ['de', 'down', 'de', 'de'],
    ['de-AT', 'back', 'own de', 'de'],
    ['de', 'retry', 'de', 'de'],
    ['nl', 'load', 'own en', 'en'],
    ['nl', 'send', 'Send anyway', 'en'],
  ]) {
    it(`give "${text}" for ${name} in ${tag}`, () =>
      expect(phraseIn(translationsIn([own, builtIn], tag), name)).to.include({ before: text, lang }));
  }

  for (const [what, bad, fault] of [
    ['an unknown name', { dwon: 'x' }, /"dwon" in "de" is not the name/],
    ["a name of every object's", { toString: 'x' }, /is not the name/],
    ['a number', { back: 5 }, /"back" in "de" must be a text/],
    ['an empty text', { back: ' ' }, /must be a text/],
    ['a huge text', { back: 'x'.repeat(1001) }, /1,000 characters/],
    ['another encoding', { back: 'zur\ufffdck' }, /UTF-8/],
    ['a lost placeholder', { saved: 'Kopie' }, /must have \{time\}/],
    ['a translated placeholder', { saved: '{Zeit}' }, /must have \{time\}/],
    ['a placeholder twice', { saved: '{time} {time}' }, /must have \{time\}/],
    ['a placeholder where none goes', { back: '{time}' }, /must have no placeholder/],
  ]) {
    it(`lose only the one with ${what}`, () => {
      const { catalogue, faults } = parseTexts(JSON.stringify({ de: { ...bad, down: 'Aus' } }));
      expect(catalogue).to.deep.equal({ de: { down: 'Aus' } });
      expect(faults.join()).to.match(fault);
    });
  }

  it('may have a byte order mark, and languages as servers spell them', () =>
    expect(parseTexts('\ufeff{"pt_BR": {"down": "Fora"}}')).to.deep.equal({
      catalogue: { 'pt-br': { down: 'Fora' } },
      faults: [],
    }));

  it('may have comments, trailing commas and names in any case', () =>
    expect(parseTexts('{"de": {"FALLBACKdown": "Aus", // kurz\n},}')).to.deep.equal({
      catalogue: { de: { fallbackDown: 'Aus' } },
      faults: [],
    }));

  for (const json of [
    '{"down": "Aus"}',
    '{"german": {"down": "Aus"}}',
    '{"de": null}',
    '{"__proto__": {"down": "Aus"}}',
  ]) {
    it(`need languages, unlike ${json}`, () => {
      const { catalogue, faults } = parseTexts(json);
      expect(catalogue).to.deep.equal({});
      expect(faults.join()).to.include('must be a language');
    });
  }

  for (const json of ['', '<!doctype html>', '{"de": {', '[]', 'null'])
    it(`are not "${json}"`, () => expect(() => parseTexts(json)).to.throw());

  for (const [what, file, minutes, due] of [
    ['never read', undefined, 0, true],
    ['read lately', { readAt: 0 }, 59, false],
    ['an hour old', { readAt: 0 }, 60, true],
    ['from the future', { readAt: 0 }, -60, true],
    ['just found faulty', { readAt: 0, problem: 'x' }, 0.5, false],
    ['faulty for a minute', { readAt: 0, problem: 'x' }, 1, true],
  ])
    it(`${what} are ${due ? '' : 'not '}due`, () => expect(isDue(file, minutes * 60_000)).to.equal(due));
});

describe('the fallback page', () => {
  it('has words on both sides of its clock, and each line in its own language', () => {
    const translations = translationsIn([{ he: { countdown: 'בעוד {time} נתחבר' } }], 'he');
    const { lines, afterClock, spoken } = wordingOf(
      { phase: 'recovering', until: 5, eta: 1e12 },
      'he',
      translations,
    );
    expect([lines.wait, afterClock, spoken.timer.dir, spoken.heading.lang]).to.deep.equal([
      'בעוד ',
      ' נתחבר',
      'rtl',
      'en',
    ]);
    expect(lines.eta).to.match(/^Expected back: \u2068.*בספטמבר.*\u2069\.$/);
  });
});
