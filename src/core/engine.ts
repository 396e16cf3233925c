/** For the habits of Firefox that no feature test shows. Other engines say "like Gecko", with no slash. */
export const isFirefox = (): boolean => navigator.userAgent.includes('Gecko/');
