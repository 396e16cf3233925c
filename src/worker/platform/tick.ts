let ticks = 0;
/** Orders requests and changes of owner without trusting the clock. */
export const tick = (): number => ++ticks;
