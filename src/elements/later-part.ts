export * from '../page/later-part.js';
export { BannerView } from './banner/view.js';
export { offerToSite } from './events.js';
export { GuardView } from './guard/view.js';
export { SavedPagesView } from './saved-pages/view.js';
