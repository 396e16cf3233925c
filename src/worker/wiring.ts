import * as copies from './copies/copies.js';
import * as documents from './documents/documents.js';
import { monitor } from './incidents/incidents.js';
import { followIncident } from './incidents/navigation-preload.js';
import { publish } from './messages/snapshots.js';
import * as owner from './owner/owner.js';
import { changes } from './platform/changes.js';
import * as preloader from './preload/preloader.js';
import * as inquiry from './session/inquiry.js';
import { switchOff } from './session/switch-off.js';
import * as site from './site/site.js';

function review(): void {
  followIncident();
  preloader.review();
  void inquiry.review();
  void publish();
}

changes.addEventListener('incident', () => (monitor.record.disabled ? void switchOff(true) : review()));
changes.addEventListener('owner', () => {
  copies.followOwner();
  documents.followOwner(owner.state.user);
  if (site.isLoaded) review();
});
changes.addEventListener('outcomes', () => void publish());
changes.addEventListener('preload', () => void publish());

/** Begins a life of the worker, from what is stored. An earlier one may have left a question unasked. */
export function begin(): void {
  site.load();
  copies.openShared();
  void site.loaded.then(followIncident).then(inquiry.review);
}
