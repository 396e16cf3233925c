import type { OfflineModeState } from './state.js';

/** The least that a person must be told, for a page that has neither the banner's view nor its languages. */
export const plainNewsOf = ({ readonly, savedAt }: OfflineModeState, unconfirmed: boolean): string =>
  [
    savedAt && `This is a saved copy from ${new Date(savedAt).toLocaleString()}.`,
    readonly && 'Changes cannot be saved just now.',
    unconfirmed && 'Your change may have been saved. Check before you send it again.',
  ]
    .filter(Boolean)
    .join(' ');
