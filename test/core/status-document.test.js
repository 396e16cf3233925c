import { expect } from '@esm-bundle/chai';
import { messageFor } from '../../src/core/language.ts';
import { parseStatus } from '../../src/core/status/parse-status.ts';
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

  it('keeps its verdict when a number is NaN', () => {
    const { verdict, problems } = parseStatus('{"available": false, "strategy": {"maxSeconds": NaN}}');
    expect([verdict.available, verdict.strategy.maxSeconds, problems.length]).to.deep.equal([false, 60, 1]);
  });

  it('gives another language where a translation is empty', () => {
    for (const ru of [null, '', ' '])
      expect(
        messageFor(parse({ available: false, message: { en: 'Soon', ru } }).verdict.message, 'ru'),
      ).to.equal('Soon');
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

describe('a status document as people and editors save it', () => {
  const clean =
    '{\n  "available": false,\n  "message": "See https://a.test/, }",\n  "strategy": { "maxSeconds": 90 }\n}';
  for (const [way, text] of Object.entries({
    'with a byte-order mark': `\ufeff${clean}`,
    'in a code fence': `\`\`\`json\n${clean}\n\`\`\`\n`,
    'with CRLF': clean.replaceAll('\n', '\r\n'),
    'with trailing commas': clean.replace('90 }', '90, },'),
    'with comments': `// Declared at 9\n${clean.replace('90 }', '90 }, /* was 60 */')}`,
    "with Python's False": clean.replace('false', 'False'),
    'in other letter case': clean.replace('available', 'Available').replace('maxSeconds', 'MAX_SECONDS'),
    'with non-breaking spaces': clean.replaceAll('  ', '\u00a0\u00a0'),
  })) {
    it(`reads the same ${way}`, () => {
      expect(parseStatus(text)).to.deep.equal(parseStatus(clean));
      expect(parseStatus(text).verdict.message).to.deep.equal({ '': 'See https://a.test/, }' });
    });
  }

  for (const [text, cause] of [
    ['{“available”: false}', 'straight double quotes'],
    ["{'available': false}", 'straight double quotes'],
    ['{"available": false, "Available": true}', 'given twice'],
    ['{"availible": false}', '"available" is missing'],
    ['{\0"\0a\0', 'UTF-16'],
    ['<html>', 'HTML'],
    [' ', 'empty'],
    [`{"available": ${'['.repeat(101)}`, 'nested over 100'],
  ]) {
    it(`names the cause for ${JSON.stringify(text)}`, () => {
      expect(parseStatus(text)).not.to.have.property('verdict');
      expect(parseStatus(text).problems[0]).to.include(cause);
    });
  }

  const TEN = Date.UTC(2027, 1, 3, 10);
  const spellings = `2027-02-03T10:00:00Z|2027-02-03t10:00:00.000z|2027-02-03 10:00 UTC|2027-02-03T13:00+03:00|2027-2-3 4:30 -0530|2027/02/03 13:00 GMT+3
    |03.02.2027 10:00 UTC|Wed, 03 Feb 2027 10:00:00 GMT|February 3, 2027, 10:00 AM UTC|3 feb 2027 1:00 pm +03|${TEN / 1000}|${TEN}`;
  for (const eta of [...spellings.split('|'), TEN / 1000]) {
    it(`reads the eta ${JSON.stringify(eta)}`, () =>
      expect(parse({ available: false, eta }).verdict.eta).to.equal(TEN));
  }

  for (const eta of [
    '2027-02-03T10:00:00',
    '02/03/2027 10:00 UTC',
    '2027-02-30T10:00Z',
    '2027-02-03 10:00 MSK',
    '2027-02-03 10:00:99 UTC',
    '10:00',
    15,
  ]) {
    it(`does not guess at the eta ${eta}`, () =>
      expect(parse({ available: false, eta }).problems[0]).to.include('"eta" needs'));
  }

  it('knows no zone +99:99', () => {
    expect(parse({ available: false, eta: '2027-02-03T10:00+99:99' }).problems[0]).to.include(
      'no such time zone',
    );
  });

  it("hears of a slip in a field's name, and not of the site's own fields", () => {
    for (const [slip, meant] of Object.entries({
      stratgy: 'strategy',
      mesasge: 'message',
      messages: 'message',
      enable: 'enabled',
    }))
      expect(parse({ available: true, [slip]: 1 }).problems).to.deep.equal([
        `"${slip}" is ignored; it should probably be "${meant}"`,
      ]);
    expect(parse({ available: true, updatedAt: 1, meta: {}, data: 1, $schema: '' }).problems).to.deep.equal(
      [],
    );
  });

  it('has a delay of over an hour clamped, and says so', () => {
    const { verdict, problems } = parse({ available: true, strategy: { maxSeconds: 60_000 } });
    expect([verdict.strategy.maxSeconds, problems.length]).to.deep.equal([3600, 1]);
  });

  it('hears of a field that was plainly meant, and is in the wrong place', () => {
    for (const fields of [{ maxSeconds: 5 }, { disabled: true }, { strategy: { maxSecond: 5 } }]) {
      expect(parse({ available: true, ...fields }).problems[0]).to.include('is ignored');
    }
  });

  it('throws the switch by "enabled" alone, and leaves it be when that is ambiguous', () => {
    const documents = [{ enabled: 'False' }, { available: true }, { available: true, enabled: 'maybe' }];
    expect(documents.map((document) => parse(document).verdict.enabled)).to.deep.equal([
      false,
      true,
      undefined,
    ]);
  });
});

describe('other status formats', () => {
  it('health+json, Spring Actuator and ASP.NET are read in any case', () => {
    const availability = (words) => [
      ...new Set(
        words.split(' ').map((status) => parse({ status, components: { db: {} } }).verdict?.available),
      ),
    ];
    expect(availability('pass OK UP warn UNKNOWN Healthy Degraded')).to.deep.equal([true]);
    expect(availability('fail Error DOWN OUT_OF_SERVICE Unhealthy')).to.deep.equal([false]);
    expect(availability('sideways')).to.deep.equal([undefined]);
  });

  it("ASP.NET's bare word is read, and a proxy's sentence is not", () => {
    const texts = ['Healthy', 'Degraded\r\n', 'Unhealthy', 'no healthy upstream', 'error'];
    expect(texts.map((text) => parseStatus(text).verdict?.available)).to.deep.equal([
      true,
      true,
      false,
      undefined,
      undefined,
    ]);
  });

  it("in a Statuspage's status.json, only a major outage or maintenance is an incident", () => {
    const status = (indicator, component) =>
      parseStatus(JSON.stringify({ page: {}, status: { indicator, description: 'Words' } }), component);
    const indicators = ['none', 'minor', 'major', 'critical', 'maintenance', 'purple'];
    expect(indicators.map((each) => status(each).verdict?.available)).to.deep.equal([
      true,
      true,
      true,
      false,
      false,
      undefined,
    ]);
    expect(status('critical').verdict.message).to.deep.equal({ '': 'Words' });
    expect(status('critical', 'Web').problems[0]).to.include('summary.json');
  });

  const summary = (status, component = 'Web app') =>
    parseStatus(
      JSON.stringify({
        page: { id: 'p' },
        status: { indicator: 'critical' },
        components: [
          { id: 'w', name: 'Web App', status },
          { id: 'm', name: 'Mail', status: 'major_outage' },
        ],
        incidents: [{ name: 'Mail is down', status: 'identified', components: [{ id: 'm' }] }],
        scheduled_maintenances: [
          { name: 'Next month', status: 'scheduled', components: [{ id: 'w' }] },
          {
            name: 'Upgrade',
            status: 'in_progress',
            scheduled_until: '2027-01-01T05:00:00.000-05:00',
            components: [{ id: 'w' }],
          },
        ],
      }),
      component,
    );

  it("on a Statuspage, only the component's major outage or maintenance is an incident", () => {
    const statuses = [
      'operational',
      'degraded_performance',
      'partial_outage',
      'major_outage',
      'under_maintenance',
    ];
    expect(statuses.map((status) => summary(status).verdict.available)).to.deep.equal([
      true,
      true,
      true,
      false,
      false,
    ]);
    expect(summary('under_maintenance', 'w').verdict).to.deep.include({
      message: { '': 'Upgrade' },
      eta: Date.UTC(2027, 0, 1, 10),
    });
  });

  it('a Statuspage without that component gives no verdict, and lists those that it has', () => {
    for (const component of ['', 'Till']) {
      expect(summary('major_outage', component))
        .to.include({ withdrawn: true })
        .and.not.have.property('verdict');
      expect(summary('major_outage', component).problems[0]).to.include('"Web App", "Mail"');
    }
  });
});
