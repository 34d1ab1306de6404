/** What views read. Each source gives its own part of that, and has its own record of the view's definition. */
import type { ObjectDef } from '../../model/definitions';
import { name as validName } from '../../model/definitions/fields';
import { remember } from '../../model/maps';
import { claimsIn, idsAmong, type Item, keyOf } from '../../model/origins';
import type { ViewSource } from '../../model/state';
import { compact, distinct, isEqual, quote } from '../../model/values';
import { isRedefined, mergedSources } from '../../model/view-sources';
import type { Inventory, SourceObject } from '../inventory';
import { spellingsAmong } from '../../model/spellings';
import type { SyncContext } from './context';
import type { DesiredView } from './desired-state';
import type { SourceNode, Tree } from './tree';

/** A source's hash of a view's definition is among the ids that it gives the view, behind this word. */
const DEFINITION = 'definition ';

const isDefinition = ({ list, ref }: Item): boolean => list === 'ids' && ref.startsWith(DEFINITION);

/** To be called once the tree has every object of the import, so that a source is spelled as it is there. */
export function* readViews({ report }: SyncContext, tree: Tree, inventory: Inventory, source: string): Generator<void> {
  const columnSpellings = new Map<string, (name: string) => readonly string[]>();
  const sourcesIn = ({ view, place }: SourceObject): ViewSource[] =>
    (view?.reads ?? []).flatMap(({ path, columns, isLeftOut }) => {
      const found = tree.find(path, place);
      if (!found || (isLeftOut && !found.existing)) return [];
      const spellingsOf = remember(columnSpellings, found.fullName, () =>
        spellingsAmong([
          ...(found.existing?.columns.map(({ name }) => name) ?? []),
          ...(tree.nodes.get(found.fullName)?.columns.keys() ?? []),
        ]),
      );
      // A column that is not known under this name may be a restricted one under another.
      const named = columns?.map(spellingsOf);
      return { object: found.fullName, columns: named?.every(({ length }) => length > 0) ? named.flat() : undefined };
    });

  for (const object of inventory.objects.values()) {
    const { view, path, place } = object;
    const node = view && tree.nodes.get(tree.find(path, place)?.fullName ?? '');
    // The lineage of a table says what it was made from.
    if (!view || !node || !(node.type === 'VIEW' || node.isView) || (object.type ?? 'VIEW') !== 'VIEW') continue;
    const reads = mergedSources(sourcesIn(object)).filter(({ object: name }) => name !== node.fullName);
    const removed = (view.removed ?? []).flatMap((each) => tree.find(each, place)?.fullName ?? []);
    const definitionHash = validName.safeParse(view.definitionHash).data;
    const isWhole = view.reads !== undefined && !view.isPartial;
    (node.views ??= []).push({ source, reads, isWhole, removed, definitionHash, isExact: inventory.isExact });
    for (const { object: ref } of reads) {
      node.desired.add({ list: 'reads', ref }, source, place);
      if (!tree.nodes.has(ref) && !tree.exists(ref))
        report.warn(place, `A view reads ${quote(ref)}, which is not known here, and so restricts nothing.`);
    }
    if (definitionHash) node.desired.add({ list: 'ids', ref: DEFINITION + definitionHash }, source, place);
    yield;
  }
}

/** Whether a source takes back this item of a view, where the usual rule does not decide that. */
export function takesBackOfView(node: SourceNode | undefined, item: Item, sourceName: string): boolean | undefined {
  if (item.list !== 'reads' && !isDefinition(item)) return undefined;
  const own = node?.views?.filter(({ source }) => source === sourceName) ?? [];
  // Without the last hash, the next definition could not be told from it.
  if (isDefinition(item)) return own.some(({ definitionHash }) => definitionHash !== undefined);
  return own.length > 0 ? own.some(({ isWhole, removed }) => isWhole || removed.includes(item.ref)) : undefined;
}

/** Every source that the view has or is to have. Its columns shrink only if every import that gave it says so in full. */
export function readsFor({ holds }: SyncContext, node: SourceNode | undefined, old?: ObjectDef): ObjectDef['reads'] {
  if (!node?.views) return old?.reads;
  const { views, fullName: name } = node;
  const requested = views.flatMap(({ reads }) => reads);
  const claims = claimsIn(old?.origins);
  const isRestated = ({ object: ref }: ViewSource): boolean =>
    requested.some(({ object }) => object === ref) &&
    !holds.keeps({ kind: 'object', name }, { list: 'reads', ref }) &&
    (claims
      .get(keyOf({ list: 'reads', ref }))
      ?.every((sourceName) => views.some(({ source, isWhole }) => source === sourceName && isWhole)) ??
      false);
  return mergedSources([
    ...(old?.reads ?? []).filter((source) => !isRestated(source)),
    ...requested,
  ]) as ObjectDef['reads'];
}

function hasNewDefinition(old: ObjectDef, views: readonly DesiredView[]): boolean {
  const claims = claimsIn(old.origins);
  return views.some(({ source, definitionHash }) => {
    if (definitionHash === undefined) return false;
    const known = idsAmong(claims).filter((id) => isDefinition(id) && claims.get(keyOf(id))?.includes(source));
    if (known.length === 0) return isRedefined(old.definitionHash, definitionHash);
    return !known.some(({ ref }) => ref === DEFINITION + definitionHash);
  });
}

/** `next`, with the database's hash of its definition, and without `reviewed` if the view has changed. */
export function withDefinition(
  run: SyncContext,
  node: SourceNode | undefined,
  next: ObjectDef,
  old?: ObjectDef,
): ObjectDef {
  const views = node?.views ?? [];
  if (views.length === 0 && !old?.reviewed) return next;
  // A rollout compares `definitionHash` with its engine's, so a file's hash is not put there.
  const exact = views.find(({ isExact }) => isExact)?.definitionHash;
  const isNewer = exact && (next.definitionHash === undefined || isRedefined(next.definitionHash, exact));
  const hashed = isNewer ? { ...next, definitionHash: exact } : next;
  if (!old?.reviewed) return hashed;
  const readsOthers = !isEqual(mergedSources(old.reads ?? []), mergedSources(next.reads ?? []));
  if (!readsOthers && !hasNewDefinition(old, views)) return hashed;
  const policies = distinct(old.reviewed.map(({ policy }) => quote(policy))).join(', ');
  const what = readsOthers ? 'reads other things' : 'has another definition';
  run.report.warn(
    old.fullName,
    `The view ${quote(old.fullName)} ${what}, so it must be reviewed again for ${policies}.`,
  );
  return compact({ ...hashed, reviewed: undefined });
}
