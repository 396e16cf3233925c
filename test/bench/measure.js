export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs the contenders in turn, in a rotating order, and gives each one's median. The first round is a warm-up. */
export async function race(contenders, rounds) {
  const names = Object.keys(contenders);
  const results = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const name of [...names.slice(round % names.length), ...names.slice(0, round % names.length)]) {
      const result = await contenders[name](round);
      if (round) results[name].push(result);
    }
  }
  return Object.fromEntries(names.map((name) => [name, median(results[name])]));
}

export const rounded = (value) => Number(value.toPrecision(3));
