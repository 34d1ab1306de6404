import { addressOf, type Address, type Login } from '../../model/connections';
import { distinct } from '../../model/values';
import type { Inventory } from '../../sources';
import { Logins } from '../../targets/logins';
import type { Requester } from '../requester';
import { mappingIn } from '../rollout/source';

/** A Trino URL may leave out the catalog. */
const isSameDatabase = (a: Address, b: Address): boolean =>
  a.host === b.host && a.port === b.port && (a.database === b.database || !a.database || !b.database);

/** Our users behind a login of a database: those whom its rollout targets map to it, or else the user of that name. */
export async function usersOfLogins(
  { store, metalakeId, state }: Requester,
  login: Login,
  listing: Inventory,
): Promise<(login: string) => string[]> {
  const mappings = (await store.targets.list(metalakeId))
    .filter((target) => isSameDatabase(addressOf(target.login), addressOf(login)))
    .map(({ settings }) => new Logins(state, mappingIn(state, settings.mapping), {}).usersOf);
  return (name) => {
    const mapped = mappings.flatMap((usersOf) => usersOf.get(name) ?? []);
    // The same import makes a user of each new login, and that user has the login too.
    const isNew = listing.users.has(name) && !state.users.byName.has(name);
    return distinct(mapped.length === 0 || isNew ? [...mapped, name] : mapped);
  };
}
