import { declare, expect, journey, recover, savedPaths, until } from '../support/journey.js';

/** A minute of silence as a WAV file, which every engine plays, served by ranges. */
function film({ headers }) {
  const size = 60 * 8000;
  const file = Buffer.alloc(44 + size, 128);
  file.write('524946460000000057415645666d74201000000001000100401f0000401f00000100080064617461', 'hex');
  file.writeUInt32LE(36 + size, 4);
  file.writeUInt32LE(size, 40);
  const from = Number(/\d+/.exec(headers.range ?? '0'));
  const range = headers.range && { 'content-range': `bytes ${from}-${file.length - 1}/${file.length}` };
  return {
    status: range ? 206 : 200,
    type: 'audio/wav',
    headers: { 'accept-ranges': 'bytes', 'content-length': file.length - from, ...range },
    body: file.subarray(from).toString('base64'),
    encoding: 'base64',
  };
}

describe('a video', () => {
  it('is sought as without the kit, healthy or in an incident, and is never saved', async () => {
    const { site, tab } = await journey({ routes: { '/film': film }, visit: ['/today', '/today'] });
    const seek = (second) =>
      tab.eval(
        (second) =>
          new Promise((resolve, reject) => {
            const video = document.body.appendChild(document.createElement('video'));
            video.onloadedmetadata = () => (video.currentTime = second);
            video.onseeked = () => resolve([video.duration, video.currentTime].map(Math.round));
            video.onerror = () => reject(new Error(video.error.message));
            Object.assign(video, { preload: 'auto', src: `/film?${second}` });
          }),
        second,
      );
    expect(await seek(45)).to.deep.equal([60, 45]);
    await declare(site, tab);
    expect(await seek(20)).to.deep.equal([60, 20]);
    expect(await tab.stored()).not.to.include('/film');
  });
});

describe('an event stream', () => {
  it('holds up no release, and reconnects by itself after an outage', async () => {
    const events = (text) => ({
      open: true,
      type: 'text/event-stream',
      body: `retry: 50\ndata: ${text}\n\n`,
    });
    const { site, tab } = await journey({
      routes: { '/events': events('before') },
      visit: ['/today', '/today'],
    });
    await tab.eval(() => {
      new EventSource('/events').onmessage = ({ data }) => (window.heard = data);
      navigator.serviceWorker.oncontrollerchange = () => (window.released = true);
    });
    await tab.until(() => window.heard === 'before');
    await site.route('/offline-mode-worker.js', { file: 'dist/offline-mode-worker.js', append: '// Next' });
    await tab.eval(async () => void (await (await navigator.serviceWorker.ready).update()));
    await tab.until(() => window.released);

    await declare(site, tab);
    await site.route('/events', { ...events('during'), open: false });
    await site.release('/events');
    await tab.until(() => window.heard === 'during');
    await site.route('/events', events('after'));
    await recover(site, tab);
    await tab.until(() => window.heard === 'after');
  });
});

describe('a download', () => {
  const archive = { type: 'application/zip', body: 'PK' };
  /** Gives its size in megabytes, or its error. */
  async function download(tab) {
    await tab.eval(() => {
      let bytes = 0;
      fetch('/api/archive')
        .then(({ body }) => body.pipeTo(new WritableStream({ write: (part) => void (bytes += part.length) })))
        .then(() => Math.floor(bytes / 1024 / 1024), String)
        .then((outcome) => (window.outcome = outcome));
    });
    return until(() => tab.eval(() => window.outcome), 'the end of the download', 120_000);
  }

  it('of 1 GB and of no stated length completes, and is never saved', async () => {
    const { tab } = await journey({ routes: { '/api/archive': { ...archive, megabytes: 1024 } } });
    expect(await download(tab)).to.equal(1024);
    expect(await tab.stored()).not.to.include('archive');
  }).timeout(150_000);

  it('completes though it takes longer than a worker may idle', async () => {
    const headers = { 'content-disposition': 'attachment' };
    const { tab } = await journey({
      attributes: { 'poll-interval': 3600 },
      routes: { '/api/archive': { ...archive, headers, stall: 35_000, megabytes: 1 } },
    });
    expect(await download(tab)).to.equal(1);
  }).timeout(150_000);
});

describe('a page behind basic authentication', () => {
  it("gets the browser's prompt, and is then saved like any other", async () => {
    const guarded = ({ headers }) =>
      headers.authorization
        ? { page: { title: atob(headers.authorization.slice(6)) } }
        : { status: 401, headers: { 'www-authenticate': 'Basic realm="Staff"' }, body: 'Denied' };
    const { tab } = await journey({ routes: { '/staff': guarded } });
    await tab.answerPrompts('/staff', { username: 'ann', password: 'secret' });
    await tab.eval(() => void setTimeout(() => location.assign('/staff')));
    await tab.untilText('ann:secret');
    await until(async () => (await savedPaths(tab)).includes('/staff'));
  });
});
