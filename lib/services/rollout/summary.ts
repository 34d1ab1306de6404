/** What a requester may read of the targets. Only a preview calls the engine. */
import type { Rights } from '../../changes';
import type { StateAt } from '../../engine';
import { byText } from '../../model/names';
import type { Compiled, TargetSummary } from '../../model/targets';
import { compact, distinct } from '../../model/values';
import { shownLogin, type Store } from '../../store';
import { nextChange } from '../../targets/intended';
import type { Requester } from '../requester';
import { waitingOn } from './approved';
import { preview } from './compile';
import { mayRollOut, maySee, type Opened, openTarget, visibleTargets } from './opening';
import { digestAt, mappingIn, sourceIn } from './source';
import { isTroubled, statusOf } from './status';

async function summaryOf(opened: Opened, requester: Requester): Promise<TargetSummary> {
  const { live, target } = opened;
  const { kind, mapping, rulesFile, operators, automatic } = target.settings;
  const { inForce } = target.progress;
  const now = Date.now();
  return compact({
    name: target.name,
    kind,
    ...shownLogin(target.login),
    ...mappingIn(live.state, mapping),
    rulesFile,
    operators: operators.flatMap((id) => live.state.users.byId.get(id)?.name ?? []),
    automatic,
    mayRollOut: mayRollOut(requester, target),
    ...(await statusOf(opened, now)),
    behind: inForce && live.revision - inForce.revision,
    nextChange: nextChange(live.state, mapping.catalog, now),
    rolledOut: inForce && {
      revision: inForce.revision,
      at: inForce.at,
      cause: inForce.cause,
      by: inForce.by,
      steps: inForce.steps,
      heldAt: inForce.heldAt,
    },
    watchedAt: target.watchedAt,
  });
}

/** The names of the targets, of those that these rights may see, whose access differs between two states. */
export async function touchedBy(
  store: Store,
  metalakeId: number,
  rights: Rights,
  ...sides: [before: StateAt, after: StateAt]
): Promise<string[]> {
  const touched: string[] = [];
  for (const target of await store.targets.list(metalakeId)) {
    if (!maySee(rights, target)) continue;
    const [before, after] = await Promise.all(
      sides.map(async ({ state, at }) => digestAt(await sourceIn({ store, target }, state), at)),
    );
    if (before !== after) touched.push(target.name);
  }
  return touched.sort(byText);
}

const PREVIEW_MS = 60_000;
/** The last preview of each target, and of its removal. */
const previews = new Map<string, Compiled>();

/** Only a caller who names a preview by its digest is given it again, so that turning its pages does not ask the engine. */
export async function pendingRolloutOf(
  requester: Requester,
  { name, remove = false, digest }: { name: string; remove?: boolean; digest?: string },
): Promise<Compiled> {
  const opened = await openTarget(requester, name);
  const key = `${opened.target.id} ${remove}`;
  const last = previews.get(key);
  if (last && last.digest === digest) return last;
  const made = await preview(opened, remove);
  const { at } = made;
  previews.set(key, made);
  setTimeout(() => previews.get(key)?.at === at && previews.delete(key), PREVIEW_MS).unref();
  return made;
}

/** How many logins wait for a rollout, if all that they wait for is their new values of attributes. Otherwise 0. */
export async function waitingForValues(requester: Requester, name: string): Promise<number> {
  const { gains, losses } = await waitingOn(await openTarget(requester, name), Date.now());
  const all = [...gains, ...losses];
  if (!all.every(({ isByValues }) => isByValues)) return 0;
  return new Set(distinct(all.map(({ audience }) => audience)).flatMap(({ logins }) => logins)).size;
}

export const targetSummary = async (requester: Requester, name: string): Promise<TargetSummary> =>
  summaryOf(await openTarget(requester, name), requester);

export const listTargets = async (requester: Requester): Promise<TargetSummary[]> =>
  Promise.all((await visibleTargets(requester)).map((opened) => summaryOf(opened, requester)));

/** The targets that have drift, a failure of any kind or a partial verification, or that are overdue. */
export async function troubledTargets(requester: Requester): Promise<TargetSummary[]> {
  // A summary evaluates the whole catalog, so a target that nothing has happened to gets none.
  const used = (await visibleTargets(requester)).filter(
    ({ target: { progress, verified, verifyFailure } }) =>
      progress.inForce ?? progress.failure ?? verified ?? verifyFailure,
  );
  return (await Promise.all(used.map((opened) => summaryOf(opened, requester)))).filter(isTroubled);
}

/** It changes whenever any target of the metalake does. */
export async function targetsStamp({ store, metalake }: Requester): Promise<string> {
  const heads = (await store.targets.heads()).filter((head) => head.metalake === metalake);
  return [heads.length, heads.reduce((sum, { id, version }) => sum + id + version, 0)].join();
}
