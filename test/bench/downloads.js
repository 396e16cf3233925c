import { withDownload } from '../support/engines/chromium.js';
import { each, race, rounded, row } from './measure.js';

const FILES = {
  '100 KB': { bytes: 1e5 },
  '100 MB': { bytes: 1e8 },
  '100 MB at 1 Gbit/s': { bytes: 1e8, bitsPerSecond: 1e9 },
};

/** From the click on a link until the browser has the whole file. */
const download = ({ tab }, size) =>
  withDownload(
    tab.page,
    () => tab.eval(() => document.links[0].click()),
    ({ bytes, ms }) => (bytes === size ? ms : NaN),
  );

export async function downloads({ 'no worker': plain, stock, kit }, { rounds }) {
  const contenders = { 'no worker': plain, stock, kit };
  const rows = {};
  for (const contender of Object.values(contenders)) {
    contender.site.latency = 0;
    contender.site.pages.set('/files', '<a href="/archive.zip">Archive</a>');
    await contender.settle('files');
  }
  for (const [name, { bytes, bitsPerSecond }] of Object.entries(FILES)) {
    const file = ['application/zip', 'no-store', Buffer.alloc(bytes), bitsPerSecond];
    for (const { site } of Object.values(contenders)) site.files.set('/archive.zip', file);
    const ms = await race(
      each(contenders, (contender) => download(contender, bytes)),
      bytes > 1e6 ? Math.min(rounds, 5) : rounds,
    );
    rows[name] = { ...row(ms), 'kit ÷ no worker': rounded(ms.kit / ms['no worker']) };
  }
  return rows;
}
