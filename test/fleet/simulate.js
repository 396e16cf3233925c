import { writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { chart } from './chart.js';
import { compare } from './compare.js';
import { ORIGIN_KINDS, simulateFleet } from './fleet.js';
import { SCENARIOS } from './scenarios.js';

const { values } = parseArgs({
  options: {
    browsers: { type: 'string', multiple: true, default: ['10000', '100000'] },
    seed: { type: 'string', default: '1' },
    chart: { type: 'string', default: 'docs/fleet.svg' },
  },
});
const [seed, ...sizes] = [values.seed, ...values.browsers].map(Number);
if (!Number.isInteger(seed) || !sizes.every((size) => Number.isInteger(size) && size > 0)) {
  console.error('--browsers takes a positive whole number, and --seed a whole number.');
  process.exit(2);
}

const round = (value) => Number(value.toFixed(value < 20 ? 2 : 0));

for (const browsers of sizes) {
  const panels = [];
  const scenarios = {};
  for (const [title, scenario] of Object.entries(SCENARIOS)) {
    const rates = await simulateFleet(scenario, browsers, seed);
    const { spans } = scenario;
    const back = spans.at(-1)?.[1] ?? 0;
    const whileDown = (kind) => round(Math.max(0, ...spans.map((span) => rates[kind].peak(...span))));
    scenarios[title] = {
      'all, while down': whileDown('origin'),
      'sockets, while down': whileDown('socket'),
      'all, once up': round(rates.origin.peak(back)),
      exits: round(rates.exit.peak(back)),
      'preload starts': round(rates['preload start'].peak(back)),
    };
    panels.push({
      title,
      spans,
      stacked: true,
      series: ORIGIN_KINDS.map((kind) => [`${kind}s`, rates[kind]]),
    });
  }

  const comparisons = {};
  for (const [title, { kit, peer, flat, from, spans }] of Object.entries(await compare(browsers, seed))) {
    const [ours, theirs] = [kit.peak(from), peer[1].peak(from)];
    comparisons[title] = {
      kit: round(ours),
      '× flat rate': round(ours / flat),
      peer: peer[0],
      "peer's": round(theirs),
      'times lower': round(theirs / ours),
    };
    panels.push({ title, spans, series: [['the kit', kit], peer] });
  }

  const fleet = `${browsers.toLocaleString('en')} browsers`;
  console.log(`${fleet}, seed ${seed}: peaks per second, in 5 s bins`);
  console.table(scenarios);
  console.table(comparisons);
  const caption = `${fleet}: requests per second at the origin, by minute. The server is down in the grey spans. Scales differ.`;
  if (browsers === sizes[0]) await writeFile(values.chart, chart(caption, panels));
}
