/** From a stored target and a state to what its driver takes. */
import { runInSlices } from '../../changes/slices';
import { epochOf, IdentityCache, remember, type Task } from '../../engine';
import { addressOf } from '../../model/connections';
import { loadSqlParser } from '../../model/sql';
import type { State } from '../../model/state';
import type { Compiled, Mapping, Rollout } from '../../model/targets';
import type { Basis } from '../../store';
import { digestOf } from '../../targets/digest';
import { driverOf } from '../../targets/drivers';
import { type Intended, intendedAccess } from '../../targets/intended';
import type { Driver } from '../../targets/target';
import type { Source } from '../../targets/timed';
import type { Opened } from './opening';

/** With its users' names in that state. A pair goes with its user. */
export const mappingIn = ({ users }: State, stored: Basis['mapping']): Mapping => ({
  ...stored,
  users: stored.users.flatMap(({ id, login }) => {
    const user = users.byId.get(id);
    return user ? { user: user.name, login } : [];
  }),
});

export const liveSource = ({ live: { state }, target }: Opened): Source => ({
  state,
  mapping: mappingIn(state, target.settings.mapping),
});

const digests = new IdentityCache<Map<string, Promise<string>>>();

/** It needs no engine, and is worked out once for all who ask, and for all states that differ only in other catalogs. */
export function digestAt({ state, mapping, heldAt }: Source, at: number): Promise<string> {
  function* work(): Task<string> {
    return yield* digestOf(yield* intendedAccess(state, mapping, { at, heldAt }));
  }
  const { catalogs, users, groups, roles, policies, collections, owners } = state;
  const parts = [catalogs.get(mapping.catalog) ?? catalogs, users, groups, roles, policies, collections, owners];
  const known = digests.get(parts, () => new Map());
  return remember(known, JSON.stringify([mapping, epochOf(state, at), heldAt]), () => runInSlices(work()));
}

export async function driverFor({ store, target, lost }: Opened & { lost?: AbortSignal }): Promise<Driver> {
  const { kind, linkedIn, mapping } = target.settings;
  const login = await store.secrets.open(target.login);
  await loadSqlParser();
  const engineCatalog = (kind === 'trino' && addressOf(login).database) || undefined;
  const { catalog } = mapping;
  return driverOf({ ...login, metalake: linkedIn, name: target.name, kind, catalog, engineCatalog, signal: lost });
}

export async function intendedFor(driver: Driver, { state, mapping, heldAt }: Source, at: number): Promise<Intended> {
  return runInSlices(intendedAccess(state, mapping, { at, heldAt, logins: (await driver.survey()).logins }));
}

/** Has the driver preview or apply a source, and adds what the mapping itself has to say. */
export async function compiled(
  driver: Driver,
  how: 'preview' | 'apply',
  source: Source,
  { revision, at, isUrgent }: { revision: number; at: number; isUrgent?: boolean },
): Promise<Compiled> {
  const intended = await intendedFor(driver, source, at);
  // The digest is worked out while the driver waits for the engine.
  const [rollout, digest] = await Promise.all([driver[how]({ ...intended, isUrgent }), digestAt(source, at)]);
  const reports = [...intended.reports, ...rollout.reports];
  return { ...rollout, reports, skipped: intended.skipped, revision, at, digest };
}

export const REMOVAL = 'removed';

export const removal = (rollout: Rollout, revision: number): Compiled => ({
  ...rollout,
  skipped: [],
  revision,
  at: Date.now(),
  digest: REMOVAL,
});

/** What a rollout, or a removal, would do now. */
export async function preview(opened: Opened, remove = false): Promise<Compiled> {
  const { revision } = opened.live;
  const driver = await driverFor(opened);
  if (remove) return removal(await driver.remove({ dryRun: true }), revision);
  return compiled(driver, 'preview', liveSource(opened), { revision, at: Date.now() });
}
