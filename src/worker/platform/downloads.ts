const DOWNLOADS =
  /(\.(zip|gz|tgz|tar|7z|rar|pdf|csv|xlsx?|docx?|pptx?|od[st]|iso|dmg|exe|msi|apk|mp[34])|\d\/download\/?)$/i;

export const isDownload = ({ pathname }: URL): boolean => DOWNLOADS.test(pathname);
