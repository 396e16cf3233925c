// Other schedules, to draw beside the kit's. Each calls `count(time)` for one browser.
import { WebSocket as PartySocket } from 'partysocket';
import { OUTAGE, SECOND } from './scenarios.js';

const [DOWN, UP] = OUTAGE.map((seconds) => seconds * SECOND);

/** Every 2 s from 30 s on, start with the probability elapsed ÷ 300 s. */
export function coinFlip(random, count) {
  let elapsed = 30 + 2 * random();
  while (random() >= elapsed / 300) elapsed += 2;
  count(elapsed * SECOND);
}

/** Wait for min(300 s, 5 s × 2^minutes in the incident), with no draw. Nine browsers in ten were there from its start. */
export function exponentialWithoutDraw(random, count) {
  const elapsed = (UP - DOWN) * (random() < 0.9 ? 1 : random());
  const noticedAt = UP + random() * 60 * SECOND;
  count(noticedAt + Math.min(300, 5 * 2 ** (elapsed / 60 / SECOND)) * SECOND);
}

const client = new PartySocket('ws://127.0.0.1/', [], { startClosed: true, WebSocket: class {} });

/** Asks the library itself for its delays. Each failed handshake is given up to a second, which spreads the fleet. */
export function partysocket(random, count) {
  let now = DOWN;
  for (client._retryCount = 1; now < UP; client._retryCount++) {
    now += client._getNextDelay() + random() * SECOND;
    count(now);
  }
}
