/** Accents, the vowel points of Hebrew and Arabic, and marks that only guide a line break. */
export const MARKS = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u05c1-\u05c7]|[\u064b-\u065f]|\u00ad|\u200b/g;

/** Text as it is searched: each accent is part of its letter, or gone. */
export const composed = (text: string): string => text.normalize().replace(MARKS, '');
