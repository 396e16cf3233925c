export type { Heartbeat, ReconnectingSocketOptions } from './options.js';
export { ReconnectingSocket, type ReconnectingSocketEvents } from './reconnecting-socket.js';
