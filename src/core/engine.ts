/** For the habits of Firefox that no feature test shows. Other engines say "like Gecko", with no slash. */
export const isFirefox = (): boolean => navigator.userAgent.includes('Gecko/');

export const isChromium = (): boolean => navigator.userAgent.includes('Chrome/');

export const isWebKit = (): boolean => navigator.userAgent.includes('AppleWebKit/6');

/** Safari, and every browser on iOS. Chromium's WebKit is 537, and WebKitGTK is not on a Mac. */
export const isSafari = (): boolean => /Mac OS X.*AppleWebKit\/6/.test(navigator.userAgent);
