import { sealDatabases } from '../../core/database.js';
import { SECOND, within } from '../../core/time.js';
import * as copies from '../copies/copies.js';
import * as documents from '../documents/documents.js';
import { followIncident, switched } from '../incidents/navigation-preload.js';
import * as owner from '../owner/owner.js';
import { retire } from '../site/retire.js';
import * as site from '../site/site.js';

/** The kill switch. */
export const switchOff = (byStatus: boolean): Promise<void> =>
  site.retire(async () => {
    followIncident();
    // A write that is under way ends before its cache is deleted.
    await within(SECOND, Promise.all([copies.store.close(), copies.shared.close(), switched]));
    sealDatabases();
    owner.hear({ is: 'owner gone' });
    documents.forgetAll();
    await retire(byStatus);
  });
