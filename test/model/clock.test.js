import { expect } from '@esm-bundle/chai';
import { Clock } from './clock.js';

describe("the model's clock", () => {
  it('stands still for what follows a read, though the read ends with its own turn', async () => {
    const read = Promise.withResolvers();
    const clock = new Clock(
      () =>
        new Promise((endTurn) =>
          setTimeout(() => {
            read.resolve();
            endTurn();
          }),
        ),
    );
    const work = async () => {
      await clock.track(read.promise);
      for (let hop = 0; hop < 20; hop++) await undefined;
      return clock.elapsed;
    };
    clock.setTimeout(() => {}, 1000);

    const running = clock.run(5000);
    const doneAt = await work();
    await running;

    expect([doneAt, clock.elapsed]).to.deep.equal([0, 5000]);
  });
});
