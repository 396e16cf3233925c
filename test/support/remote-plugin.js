import { Demo } from './demo.js';
import { engine, Limit, needs } from './engines/index.js';
import { Site } from './site.js';
import { SocketServer } from './socket-server.js';
import { Tab } from './tab.js';
import { closeSharedBrowser, Visitor } from './visitor.js';

/** The objects that depend on which test file is asking, since several run at once. */
const ownObjects = ({ id, browser }) => ({
  Visitor: { arrive: (origin, options) => Visitor.arrive(origin, { ...options, session: id }) },
  Engine: {
    needs,
    environment: () => ({ MODEL_RUNS: process.env.MODEL_RUNS, MODEL_SEED: process.env.MODEL_SEED }),
    has: (ability) => !engine.limits[ability],
    setColorScheme: (scheme) => engine.setColorScheme(browser.getPage(id), scheme),
  },
});

/**
 * Lets a test, which runs in a browser page, call the servers and browsers that live in Node.
 * Journeys need top-level pages, several tabs and browser restarts, which an iframe cannot give.
 */
export function remotePlugin() {
  const roots = { Site, Visitor, Tab, Demo, SocketServer };
  const objects = new Map(Object.entries(roots));
  const revive = (_, value) => (value?.$function ? new Function(`return ${value.$function}`)() : value);

  return {
    name: 'remote',
    serverStop: closeSharedBrowser,
    async executeCommand({ command, payload, session }) {
      if (command !== 'remote') return undefined;
      const { id, method, args } = payload;
      try {
        const value = await (ownObjects(session)[id] ?? objects.get(id))[method](...JSON.parse(args, revive));
        if (method === 'close') objects.delete(id);
        if (!Object.values(roots).some((root) => value instanceof root)) return { value };
        const remote = crypto.randomUUID();
        objects.set(remote, value);
        return { remote };
      } catch (error) {
        if (error instanceof Limit) return { limit: error.message };
        return { error: `${method}: ${error.message}` };
      }
    },
  };
}
