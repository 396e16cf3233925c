import { fetchStatus } from './checks.js';
import { probe } from './knock.js';
import { Monitor, type MonitorHost } from './monitor.js';
import { sleep } from './time.js';

/** A monitor on the real clock and the real network. */
export const liveMonitor = (
  host: Pick<MonitorHost, 'settings' | 'online' | 'changed' | 'tryPage'>,
): Monitor => new Monitor({ now: Date.now, random: Math.random, sleep, fetchStatus, probe, ...host });
