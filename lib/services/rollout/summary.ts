import type { Rights } from '../../changes';
import { byText } from '../../model/names';
import type { State } from '../../model/state';
import { type Compiled, shown, type TargetsSeen, type TargetSummary } from '../../model/targets';
import { compact } from '../../model/values';
import { type Actor, rightsIn, shownLogin, type Store } from '../../store';
import { nextChange } from '../../targets/intended';
import { preview } from './compile';
import { discrepanciesOf } from './discrepancies';
import { type Asker, mayRollOut, maySee, openAll, type Opened, openTarget } from './opening';
import { digestAt, mappingIn, sourceIn } from './source';
import { isTroubled, statusOf } from './standing';

async function summaryOf(opened: Opened, asker: Asker): Promise<TargetSummary> {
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
    mayRollOut: mayRollOut(asker, target),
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
  ...sides: [before: { state: State; at: number }, after: { state: State; at: number }]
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
async function pagedPreview(opened: Opened, remove = false, digest?: string): Promise<Compiled> {
  const key = `${opened.target.id} ${remove}`;
  const last = previews.get(key);
  if (last && last.digest === digest) return last;
  const made = await preview(opened, remove);
  const { at } = made;
  previews.set(key, made);
  setTimeout(() => previews.get(key)?.at === at && previews.delete(key), PREVIEW_MS).unref();
  return made;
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
      // A summary evaluates the whole catalog, so a target that nothing has happened to gets none.
      const isUsed = ({ target: { progress, verified, verifyFailure } }: Opened): unknown =>
        progress.inForce ?? progress.failure ?? verified ?? verifyFailure;
      return (await list(isUsed)).filter(isTroubled);
    },
    one: (name) => open(name).then((opened) => summaryOf(opened, opened)),
    pending: async (name, { remove, digest }) => pagedPreview(await open(name), remove, digest),
    drift: async (name) => (await store.targets.drift((await open(name)).target.id)).map(shown),
    async discrepancies() {
      const live = await store.open(actor, metalake);
      const rights = rightsIn(actor, live);
      const targets = (await store.targets.list(live.metalakeId)).sort((a, b) => byText(a.name, b.name));
      const found = targets.map((target) =>
        discrepanciesOf({ store, live, target }, actor.isAdministrator || maySee(rights, target)),
      );
      return (await Promise.all(found)).flat();
    },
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
