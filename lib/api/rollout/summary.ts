import type { Rights } from '../../changes';
import { remember } from '../../engine';
import type { State } from '../../model/state';
import { byText } from '../../model/names';
import type { Compiled, Failed, Standing, TargetsSeen, TargetSummary } from '../../model/targets';
import { formatTime } from '../../model/time';
import { compact } from '../../model/values';
import { type Actor, rightsIn, shownLogin, type Store, type StoredTarget } from '../../store';
import { nextChange } from '../../targets/intended';
import { digestAt, liveSource, mappingIn, preview } from './compile';
import { type Asker, mayRollOut, maySee, openAll, type Opened, openTarget } from './opening';
import { changesAt, nextJob } from './schedule';

function standingOf(opened: Opened, digest: string, now: number): Standing {
  const { inForce } = opened.target.progress;
  if (!inForce) return 'new';
  return inForce.digest === digest ? 'current' : changesAt(opened) <= now ? 'overdue' : 'pending';
}

/** A watch is heard from every minute, unless it is waiting for rules. */
const SILENCE_MS = 5 * 60_000;

/** A watch that has died reports nothing. It counts only if it wrote the last rules. */
function silenceOf({ watchedAt = 0, progress: { inForce } }: StoredTarget, now: number): Failed | undefined {
  if (!inForce || watchedAt < inForce.asOf || now < watchedAt + SILENCE_MS) return undefined;
  const message = `Its watch was last heard from at ${formatTime(watchedAt)}, so Trino still gives the old access. Start the watch again.`;
  return { at: watchedAt + SILENCE_MS, message, attempts: 1 };
}

async function summaryOf(opened: Opened, asker: Asker): Promise<TargetSummary> {
  const { live, target } = opened;
  const { kind, rulesFile, operators, automatic } = target.settings;
  const { inForce } = target.progress;
  const [source, now] = [liveSource(opened), Date.now()];
  const digest = await digestAt(source, now);
  const standing = standingOf(opened, digest, now);
  const failure = target.progress.failure ?? (standing === 'current' ? undefined : silenceOf(target, now));
  const isRetried = (nextJob(opened)?.at ?? Infinity) <= (failure?.retryAt ?? 0);
  return compact({
    name: target.name,
    kind,
    ...shownLogin(target.login),
    ...source.mapping,
    rulesFile,
    operators: operators.flatMap((id) => live.state.users.byId.get(id)?.name ?? []),
    automatic,
    mayRollOut: mayRollOut(asker, target),
    standing,
    digest,
    behind: inForce && live.revision - inForce.revision,
    nextChange: nextChange(live.state, source.mapping.catalog, now),
    rolledOut: inForce && {
      revision: inForce.revision,
      at: inForce.at,
      cause: inForce.cause,
      by: inForce.by,
      steps: inForce.steps,
      heldAt: inForce.heldAt,
    },
    failure: failure && { ...failure, retryAt: isRetried ? failure.retryAt : undefined },
    verified: target.verified,
    watchedAt: target.watchedAt,
  });
}

/** The names of the targets, of those that these rights may see, whose access differs between two states. */
export async function touchedBy(
  store: Store,
  metalakeId: number,
  rights: Rights,
  ...sides: [before: { state: State; at: number }, after: { state: State; at: number }]
): Promise<string[]> {
  const touched: string[] = [];
  for (const target of await store.targets.list(metalakeId)) {
    if (!maySee(rights, target)) continue;
    const [before, after] = await Promise.all(
      sides.map(({ state, at }) => digestAt({ state, mapping: mappingIn(state, target.settings.mapping) }, at)),
    );
    if (before !== after) touched.push(target.name);
  }
  return touched.sort(byText);
}

const PREVIEW_MS = 15_000;
const previews = new Map<string, Promise<Compiled>>();

/** So that turning a page does not ask the engine again. */
async function sharedPreview(opened: Opened, remove?: boolean, look?: number): Promise<Compiled> {
  const { target, live } = opened;
  const digest = await digestAt(liveSource(opened), Date.now());
  const { login, settings, progress, verified } = target;
  const key = JSON.stringify([
    target.id,
    login,
    settings,
    progress.inForce,
    verified,
    live.state.users.byId.size,
    digest,
    remove,
    look,
  ]);
  return remember(previews, key, () => {
    const work = preview(opened, remove);
    const forget = (): void => void setTimeout(() => previews.delete(key), PREVIEW_MS).unref();
    work.then(forget, forget);
    return work;
  });
}

export function targetsSeenBy(store: Store, actor: Actor, metalake: string): TargetsSeen {
  const open = (name: string): Promise<Opened & Asker> => openTarget(store, actor, metalake, name);
  async function list(isWanted: (opened: Opened) => unknown): Promise<TargetSummary[]> {
    const { asker, all } = await openAll(store, actor, metalake);
    const summaries = await Promise.all(all.filter(isWanted).map((opened) => summaryOf(opened, asker)));
    return summaries.sort((a, b) => byText(a.name, b.name));
  }
  return {
    list: () => list(() => true),
    async troubled() {
      // A summary judges the whole catalog, so only suspects get one.
      const now = Date.now();
      const suspects = await list((opened) => {
        const { target } = opened;
        return (
          target.progress.failure ?? silenceOf(target, now) ?? (target.verified?.errors || changesAt(opened) <= now)
        );
      });
      return suspects.filter(
        ({ failure, verified, standing }) => failure ?? (verified?.errors || standing === 'overdue'),
      );
    },
    one: (name) => open(name).then((opened) => summaryOf(opened, opened)),
    pending: async (name, { remove, look }) => sharedPreview(await open(name), remove, look),
    drift: async (name) => store.targets.drift((await open(name)).target.id),
    async touched(before, after) {
      const live = await store.open(actor, metalake);
      return touchedBy(store, live.metalakeId, rightsIn(actor, live), before, after);
    },
    async stamp() {
      const heads = (await store.targets.heads()).filter((head) => head.metalake === metalake);
      return [heads.length, heads.reduce((sum, { id, version }) => sum + id + version, 0)].join();
    },
  };
}
