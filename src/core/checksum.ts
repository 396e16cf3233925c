/** For telling whether a name or an address has come back, without keeping it past signing out. */
export const checksum = (text = ''): string =>
  String(Array.from(text).reduce((sum, letter) => (sum * 131 + letter.charCodeAt(0)) % 1_000_003, 0));
