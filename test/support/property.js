import fc from 'fast-check';

export { fc };

/** A seeded property test, so that a failure repeats. */
export const forAll = (...arbitrariesAndCheck) =>
  fc.assert(fc.property(...arbitrariesAndCheck), { seed: 20270101, numRuns: 300 });

export const draw = fc.double({ min: 0, max: 1, maxExcluded: true, noNaN: true });
