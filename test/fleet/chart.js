import { BIN_SECONDS } from './fleet.js';

const COLUMNS = 3;
const [WIDTH, HEIGHT] = [330, 230];
const PLOT = { left: 52, top: 52, width: 262, height: 140 };
const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7'];

/** The next round number. */
function ceiling(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 3, 4, 6, 8, 10].find((step) => step * unit >= value) * unit;
}

/** `series` are `[name, rates]`. A stacked panel adds them up; any other draws them as lines. */
function panel({ title, series, spans, stacked }, index) {
  const rows = series.map(([, rates]) => rates.values());
  const tops = rows.map((row, n) =>
    stacked ? row.map((_, bin) => rows.slice(0, n + 1).reduce((sum, each) => sum + each[bin], 0)) : row,
  );
  const seconds = rows[0].length * BIN_SECONDS;
  const most = ceiling(Math.max(...tops.flat()));
  const x = (time) => (PLOT.left + (time / seconds) * PLOT.width).toFixed(1);
  const y = (rate) => (PLOT.top + PLOT.height * (1 - rate / most)).toFixed(1);
  const line = (row) => row.map((rate, bin) => `${x((bin + 0.5) * BIN_SECONDS)},${y(rate)}`).join(' ');
  const shapes = tops.map((row, n) =>
    stacked
      ? `<polygon fill="${COLOURS[n]}" points="${x(0)},${y(0)} ${line(row)} ${x(seconds)},${y(0)}"/>`
      : `<polyline fill="none" stroke="${COLOURS[n]}" stroke-width="1.5" points="${line(row)}"/>`,
  );
  const minutes = Array.from({ length: seconds / 300 + 1 }, (_, n) => n * 5);
  return [
    `<g transform="translate(${(index % COLUMNS) * WIDTH} ${Math.floor(index / COLUMNS) * HEIGHT + 24})">`,
    `<text x="${PLOT.left}" y="22" font-weight="bold" font-size="13">${title}</text>`,
    `<text x="${PLOT.left}" y="40">${series.map(([name], n) => `<tspan fill="${COLOURS[n]}">■</tspan> ${name}`).join(' ')}</text>`,
    ...spans.map(([from, to]) => `<path fill="#eee" d="M${x(from)} ${y(0)}V${y(most)}H${x(to)}V${y(0)}"/>`),
    ...[0, most / 2, most].map(
      (rate) =>
        `<path stroke="#ccc" d="M${x(0)} ${y(rate)}H${x(seconds)}"/><text x="${PLOT.left - 5}" y="${y(rate)}" dy="4" text-anchor="end">${rate.toLocaleString('en')}</text>`,
    ),
    ...minutes.map(
      (minute) => `<text x="${x(minute * 60)}" y="${y(0)}" dy="15" text-anchor="middle">${minute}</text>`,
    ),
    ...shapes.reverse(),
    '</g>',
  ].join('\n');
}

export function chart(caption, panels) {
  const size = `width="${COLUMNS * WIDTH}" height="${Math.ceil(panels.length / COLUMNS) * HEIGHT + 20}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="11" fill="#222" role="img">
<title>${caption}</title><rect ${size} fill="#fff"/><text x="${PLOT.left}" y="20" font-size="12">${caption}</text>
${panels.map(panel).join('\n')}
</svg>\n`;
}
