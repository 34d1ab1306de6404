/** A database's login is entered once. The connections and targets that have the same URL and password share it. */
import { inWords, quote } from '../model/values';
import type { SealedLogin, Store } from '../store';
import type { Sharers } from '../store/shared-logins';

/**
 * Who else has the password that `next` replaces. One with the same URL but another password, or none, is left alone:
 * a connection that owners may use must not come by a target's password unasked.
 */
export async function sharersOf(
  store: Store,
  metalakeId: number,
  saved: {
    readonly among: keyof Sharers;
    readonly name: string;
    readonly old?: SealedLogin;
    readonly next: SealedLogin;
  },
): Promise<Sharers> {
  const { among, old, next } = saved;
  const { secrets } = store;
  if (!old || old.url !== next.url || !(next.sealedPassword ?? next.passwordVariable) || secrets.isSame(old, next))
    return { connections: [], targets: [] };
  const namesIn = (list: keyof Sharers, rows: readonly { name: string; login: SealedLogin }[]): string[] =>
    rows
      .filter(({ name, login }) => !(list === among && name === saved.name) && secrets.isSame(old, login))
      .map(({ name }) => name);
  const connections = (await store.connections.list(metalakeId)).map((row) => ({ name: row.name, login: row }));
  return {
    connections: namesIn('connections', connections),
    targets: namesIn('targets', await store.targets.list(metalakeId)),
  };
}

/** What follows a sentence in the security log. */
export function sharingText({ connections, targets }: Sharers): string {
  const names = [
    ...connections.map((name) => `the connection ${quote(name)}`),
    ...targets.map((name) => `the target ${quote(name)}`),
  ];
  return names.length > 0 ? ` The password also changed for ${inWords(names)}.` : '';
}
