import { databaseExists, draftsName } from '../../core/database.js';
import { draftsDatabase } from '../../core/drafts-database.js';
import { worker } from '../platform/scope.js';

let open: ReturnType<typeof draftsDatabase> | undefined;

/** Whether the browser holds a lasting draft, of any user. */
export async function hasDrafts(): Promise<boolean> {
  const { scope } = worker.registration;
  if (!(await databaseExists(draftsName(scope)))) return false;
  try {
    return (await (open ??= draftsDatabase(scope))((db) => db.count('drafts'))) > 0;
  } catch {
    // The kill switch seals it. A page looks for itself meanwhile.
    open = undefined;
    return true;
  }
}
