import { quote } from '../problem.js';
import { isObject, word, type Fields } from './values.js';

// Each turns another format into the fields of the kit's own.

const objectsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isObject) : []);

/** `application/health+json`, and Spring Actuator. */
export function fromHealth({ status }: Fields): Fields {
  if (/^(pass|ok|up|warn)$/.test(word(status))) return { available: true };
  if (/^(fail|error|down|outofservice)$/.test(word(status))) return { available: false };
  throw new Error(
    `"available" is missing, and "status" must then be pass, warn or fail, not ${quote(status)}`,
  );
}

/** Atlassian Statuspage's `summary.json`. Only the named component counts, so trouble elsewhere locks nothing. */
export function fromStatuspage(summary: Fields, wanted: string | undefined): Fields {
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
    throw new Error(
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
