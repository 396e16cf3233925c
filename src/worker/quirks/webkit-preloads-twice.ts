import { isWebKit } from '../../core/engine.js';

/** WebKit sends a navigation preload a second time when its answer is quick, which would use up flash messages. */
export const hasSoundPreload = (): boolean => !isWebKit();
