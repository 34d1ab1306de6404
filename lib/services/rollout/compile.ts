/** Hands a target's access to its driver. */
import { runInSlices } from '../../changes/slices';
import { driverOf } from '../../connectors';
import { isAppliedByServer } from '../../model/engines';
import { loadSqlParser } from '../../model/sql';
import type { Compiled, Rollout } from '../../model/targets';
import { HASH_KEY_LOCKED } from '../../store';
import { hashOf } from '../../targets/hash';
import { type Intended, type TargetAccess, usesHash, withFormerColumns } from '../../targets/intended';
import { forLogins } from '../../targets/derive';
import type { Driver } from '../../targets/target';
import type { InTurn, Opened } from './opening';
import { accessAt, digestAt, liveSource, withSurvey } from './source';

export interface Connected {
  readonly driver: Driver;
  readonly hashKey?: Buffer;
}

export async function connect({ store, target, lost }: InTurn): Promise<Connected> {
  const { kind, linkedIn, mapping } = target.settings;
  const login = await store.secrets.open(target.login);
  const hashKey = await store.secrets.hashKey(target.metalakeId);
  await loadSqlParser();
  const identity = { metalake: linkedIn, name: target.name, kind, catalog: mapping.catalog };
  return { driver: driverOf({ ...login, ...identity, hashKey, signal: lost }), hashKey };
}

/** A new key for the `HASH` mask calls for the same work as a change in the engine. */
export const fingerprintOf = async ({ driver, hashKey }: Connected): Promise<string> =>
  hashOf([await driver.fingerprint(), hashKey?.toString('hex')]);

export interface Surveyed extends Connected {
  /** With the new survey. */
  readonly opened: InTurn;
  /** The access as the driver takes it. */
  intend(access: TargetAccess): Promise<Intended>;
}

/** Every rollout, preview and verification starts here, so each knows the engine's logins and views as they are. */
export async function survey(opened: InTurn): Promise<Surveyed> {
  const connected = await connect(opened);
  const found = await connected.driver.survey();
  return {
    ...connected,
    opened: await withSurvey(opened, found),
    async intend(access) {
      const dropped = await opened.store.listDropped(opened.target.metalakeId);
      const intended = withFormerColumns(await runInSlices(forLogins(access, found.logins)), dropped);
      if (connected.hashKey || !intended.tables.some(usesHash)) return intended;
      return { ...intended, reports: [...intended.reports, { message: HASH_KEY_LOCKED }] };
    },
  };
}

/** What a rollout was worked out from. `digest` is that of its access. */
export type Made = Pick<Compiled, 'revision' | 'at' | 'digest'>;

export const REMOVAL = 'removed';

/** A digest of access alone, as a target has, approves whatever statements give it. */
export function digestsIn(digest: string): { access: string; steps?: string } {
  const [access = '', steps] = digest.split('.');
  return { access, steps };
}

/** Adds what the mapping itself has to say. Where the server runs the statements, the digest also stands for them. */
export function compiled(
  { target }: Opened,
  made: Made,
  { queryNames: _queryNames, ...rollout }: Rollout,
  intended?: Intended,
): Compiled {
  return {
    ...rollout,
    ...made,
    digest: isAppliedByServer(target.settings) ? `${made.digest}.${hashOf(rollout.steps)}` : made.digest,
    reports: [...(intended?.reports ?? []), ...rollout.reports],
    skipped: intended?.skipped ?? [],
  };
}

/** What a rollout, or a removal, would do now. */
export async function preview(opened: Opened, remove = false): Promise<Compiled> {
  const { revision } = opened.live;
  if (remove) {
    const rollout = await (await connect(opened)).driver.remove({ dryRun: true });
    return compiled(opened, { revision, at: Date.now(), digest: REMOVAL }, rollout);
  }
  const { driver, intend, opened: surveyed } = await survey(opened);
  const [source, at] = [await liveSource(surveyed), Date.now()];
  const intended = await intend(await accessAt(source, at));
  return compiled(
    opened,
    { revision, at, digest: await digestAt(source, at) },
    await driver.preview(intended),
    intended,
  );
}
