import { KIT } from './channel.js';

const NOTE = new RegExp(`^(.*); ${KIT}=was-(on|off)$`);

/**
 * Switches navigation preload on a registration that may be the site's, or with `undefined` puts it back as the
 * site had it. That is noted in the header's value, which outlasts a wipe, a release and the kit itself.
 * Resolves to whether it is on.
 */
export async function borrowPreload(
  preload: NavigationPreloadManager,
  wanted: boolean | undefined,
): Promise<boolean> {
  const { enabled = false, headerValue = 'true' } = await preload.getState();
  const [, value = headerValue, noted] = NOTE.exec(headerValue) ?? [];
  const was = noted ? noted === 'on' : enabled;
  const on = wanted ?? was;
  if (on !== was && !noted) await preload.setHeaderValue(`${value}; ${KIT}=was-${was ? 'on' : 'off'}`);
  if (on !== enabled) await (on ? preload.enable() : preload.disable());
  if (on === was && noted) await preload.setHeaderValue(value);
  return on;
}
