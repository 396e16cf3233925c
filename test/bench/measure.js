export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs the contenders in turn, in a rotating order, and gives each one's results. The first round is a warm-up. */
export async function laps(contenders, rounds) {
  const names = Object.keys(contenders);
  const results = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const name of [...names.slice(round % names.length), ...names.slice(0, round % names.length)]) {
      const result = await contenders[name](round);
      if (round) results[name].push(result);
    }
  }
  return results;
}

export const medians = (results, pick = (result) => result) =>
  Object.fromEntries(Object.entries(results).map(([name, values]) => [name, median(values.map(pick))]));

export const race = async (contenders, rounds) => medians(await laps(contenders, rounds));

export const rounded = (value) => Number(value.toPrecision(3));

export const each = (contenders, measure) =>
  Object.fromEntries(Object.entries(contenders).map(([name, contender]) => [name, () => measure(contender)]));

export const row = (times) =>
  Object.fromEntries(Object.entries(times).map(([name, ms]) => [name, rounded(ms)]));

/** Milliseconds to the load event of a tab's page, or NaN if `isWhole`, which runs there, says that it is not. */
export async function loadTime(tab, isWhole) {
  const ms = await tab.eval(`async () => {
    await new Promise((resolve) => requestIdleCallback(resolve));
    return (${isWhole})() ? performance.getEntriesByType('navigation')[0].loadEventStart : -1;
  }`);
  return ms < 0 ? NaN : ms;
}
