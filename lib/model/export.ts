/** A metalake as a file that a team keeps in git. */
import type { BundleDef } from './definitions';
import { toBundle } from './describe';
import { editedObjects } from './edited';
import { byText } from './names';
import type { DataObject, State } from './state';
import { isEqual, isMapping, type Mapping } from './values';
import { OWNER } from './vocabulary';

/** Keys stand in this order, and any others after them by name. */
const KEY_ORDER = `version metalake fingerprint policy source byHand itself ids name user group type fullName policyType comment fourEyes enabled dataType platform
  service synced claimValue gravitino tag operator attribute value of effect action actions object filter dimension mask subjects except scope
  catalog schema table
  everyone owners users groups roles attributes matching tags in collections objects columns columnTags policies content bindings guardrails tests
  reads reviewed definitionHash engineId comments origins`;
const RANKS = new Map(KEY_ORDER.split(/\s+/).map((key, rank) => [key, rank]));
const rankOf = (key: string): number => RANKS.get(key) ?? RANKS.size;

const DEFAULTS = new Map<string, unknown>([
  ['enabled', true],
  ['locked', false],
  ['delegated', false],
  ['effect', 'ALLOW'],
  ['type', OWNER],
  ['selector', { type: 'ALL_VALUES' }],
  ['content', {}],
]);

/** Lists for which empty is not the same as absent. */
const MEANT_WHEN_EMPTY = new Set(['allowedValues', 'types', 'activeRoles']);

function isImplied(def: Mapping, key: string): boolean {
  const value = def[key];
  if (key === 'fullName') return def.type === 'METALAKE';
  if (DEFAULTS.has(key)) return isEqual(value, DEFAULTS.get(key));
  return value === undefined || (Array.isArray(value) && value.length === 0 && !MEANT_WHEN_EMPTY.has(key));
}

/** For data whose keys are the user's own: nothing is left out, and lists keep their order. */
export function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isMapping(value)) return value;
  const keys = Object.keys(value).sort(byText);
  return Object.fromEntries(keys.map((key) => [key, withSortedKeys(value[key])]));
}

/** What tells an item from the others in its list. */
function identityOf(item: unknown, list: string): string {
  if (!isMapping(item)) return String(item);
  return String((list === 'objects' ? item.fullName : item.name) ?? JSON.stringify(item));
}

function tidy(value: unknown, field = ''): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item) => tidy(item));
    if (field === 'columns') return items;
    const labelled = items.map((item) => ({ item, identity: identityOf(item, field) }));
    return labelled.sort((a, b) => byText(a.identity, b.identity)).map(({ item }) => item);
  }
  if (!isMapping(value)) return value;
  const tidied: Mapping = {};
  for (const key of Object.keys(value).sort((a, b) => rankOf(a) - rankOf(b) || byText(a, b))) {
    if (isImplied(value, key)) continue;
    const isFreeForm =
      key === 'expect' ||
      (key === 'attributes' && isMapping(value[key])) ||
      (key === 'content' && value.policyType === 'custom');
    tidied[key] = isFreeForm ? withSortedKeys(value[key]) : tidy(value[key], key);
  }
  return tidied;
}

/**
 * Sorted and without defaults: the same content gives the same bundle, whatever its ids or order. It has no
 * `fingerprint`. For a file that will come back, use `exportMetalake`, which adds one and notes it in the log.
 */
export const exportBundle = (state: State): BundleDef => tidy(toBundle(state)) as BundleDef;

function unsharedObjects(ours: State['catalogs'], theirs?: State['catalogs']): State['catalogs'] {
  if (!theirs || ours.size === 0) return ours;
  const kept = new Map<string, DataObject>();
  for (const [name, object] of ours) {
    const counterpart = theirs.get(name);
    if (counterpart !== object)
      kept.set(name, { ...object, children: unsharedObjects(object.children, counterpart?.children) });
  }
  return kept;
}

/** Two states without the objects that they share, which are nearly all of a large one. Only for comparing exports. */
export function unshared(a: State, b: State): [State, State] {
  // A shared object is exported differently once something that it refers to has another name.
  const hasRenames = (['users', 'groups', 'tags', 'collections', 'policies'] as const).some((kind) =>
    [...a[kind].byId.values()].some(({ id, name }) => (b[kind].byId.get(id)?.name ?? name) !== name),
  );
  if (hasRenames) return [a, b];
  return [
    { ...a, catalogs: unsharedObjects(a.catalogs, b.catalogs) },
    { ...b, catalogs: unsharedObjects(b.catalogs, a.catalogs) },
  ];
}

/** Whether two states differ in nothing but ids and order. */
export function sameContent(a: State, b: State): boolean {
  // Spares a first load the export of all that it brings.
  if (editedObjects(a.catalogs, b.catalogs).some(({ old, now }) => !old || !now)) return false;
  const [ours, theirs] = unshared(a, b);
  return isEqual(exportBundle(ours), exportBundle(theirs));
}

/** Each thing in a state as it is exported, under a label such as `"alice" in users`. `cut` may shorten or drop one. */
export function exportedParts(
  state: State,
  cut: (list: string, item: Mapping) => Mapping | undefined = (_list, item) => item,
): Map<string, unknown> {
  const { metalake, owners, comment, fourEyes, gravitino, version, ...lists } = exportBundle(state);
  const parts = new Map<string, unknown>([
    ["the metalake's owners", owners],
    ["the metalake's comment", comment],
    ["the metalake's four-eyes setting", fourEyes],
    ["the metalake's properties", gravitino],
  ]);
  for (const [list, items] of Object.entries(lists)) {
    for (const item of items as Mapping[]) {
      const kept = cut(list, item);
      if (kept) parts.set(`${JSON.stringify(identityOf(item, list))} in ${list}`, kept);
    }
  }
  return parts;
}
