import { clientsClaim } from 'workbox-core';
import { enable } from 'workbox-navigation-preload';
import { imageCache, pageCache, staticResourceCache } from 'workbox-recipes';

clientsClaim();
enable();
pageCache();
staticResourceCache();
imageCache();
