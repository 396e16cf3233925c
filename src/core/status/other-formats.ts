import { quote } from '../problem.js';
import { isObject, word, type Fields } from './values.js';

// Each turns another format into the fields of the kit's own.

const objectsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isObject) : []);

/** ASP.NET's health check answers with one of these words, and nothing else. */
export const BARE_HEALTH = /^(healthy|degraded|unhealthy)$/i;

/** The document no longer speaks of this site, so it can end no incident. */
export class ComponentMissing extends Error {}

/** `application/health+json`, Spring Actuator and ASP.NET. The words that they serve with a 200 mean available. */
export function fromHealth({ status }: Fields): Fields {
  if (/^(pass|ok|up|warn|unknown|healthy|degraded)$/.test(word(status))) return { available: true };
  if (/^(fail|error|down|outofservice|unhealthy)$/.test(word(status))) return { available: false };
  throw new Error(
    `"available" is missing, and "status" must then be pass, warn or fail, not ${quote(status)}`,
  );
}

/** Statuspage's `status.json` has one word for the whole page. Its `major` is a partial outage. */
function fromIndicator({ indicator, description }: Fields): Fields {
  if (/^(none|minor|major)$/.test(word(indicator))) return { available: true };
  if (/^(critical|maintenance)$/.test(word(indicator))) return { available: false, message: description };
  throw new Error(`it is a Statuspage, and its "indicator" cannot be ${quote(indicator)}`);
}

/** Atlassian Statuspage's `summary.json`. Only the named component counts, so trouble elsewhere locks nothing. */
export function fromStatuspage(summary: Fields, wanted: string | undefined): Fields {
  if (!wanted && !summary.components && isObject(summary.status)) return fromIndicator(summary.status);
  const components = objectsIn(summary.components);
  const [component, twin] = components.filter(
    ({ id, name }) => wanted && (id === wanted || word(name) === word(wanted)),
  );
  if (twin)
    throw new Error(
      `several components are called ${quote(wanted)}; give status-component an id, such as ${quote(twin.id)}`,
    );
  if (!component) {
    const names = components.slice(0, 20).map(({ name }) => quote(name));
    throw new ComponentMissing(
      `it is a Statuspage, and status-component must name a component of its summary.json: ${names.join(', ')}`,
    );
  }
  const event = [...objectsIn(summary.incidents), ...objectsIn(summary.scheduledmaintenances)].find(
    // The list also holds maintenance that is still to come.
    ({ status, components: affected }) =>
      status !== 'scheduled' && objectsIn(affected).some(({ id }) => id === component.id),
  );
  return {
    available: !/^(majoroutage|undermaintenance)$/.test(word(component.status)),
    message: event?.name,
    eta: event?.scheduled_until,
  };
}
