/** Resolves with the first truthy result of `look`. */
export async function until(look, description = String(look), patience = 15000) {
  const deadline = Date.now() + patience;
  for (;;) {
    const found = await look();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for: ${description}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
