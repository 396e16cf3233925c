/** Sets an element's `:state()`s. */
export function setStates({ states }: ElementInternals, wanted: Record<string, boolean>): void {
  for (const [name, on] of Object.entries(wanted)) {
    if (on) states.add(name);
    else states.delete(name);
  }
}
