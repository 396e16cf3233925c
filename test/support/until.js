/** Resolves with the first truthy result of `look`. A `description` that is a function is asked when it gives up. */
export async function until(look, description = String(look), patience = 15000) {
  const start = Date.now();
  for (;;) {
    const found = await look();
    if (found) return found;
    const waited = Date.now() - start;
    if (waited > patience) throw new Error(`Gave up waiting for: ${description.call?.() ?? description}`);
    // A long wait looks less often, to leave the processor to other tests.
    await new Promise((resolve) => setTimeout(resolve, Math.min(20 + waited / 10, 100)));
  }
}
