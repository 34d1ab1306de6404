import { isSameDefinition } from '../../model/fingerprint';
import { groupBy } from '../../model/maps';
import { distinct, isMapping, type Mapping } from '../../model/values';
import { withMergedOrigins } from './origins';

/** Equal as definitions are: the order of a list counts only where it means something. */
export const isSame = (a: unknown, b: unknown, key = ''): boolean =>
  a === undefined || b === undefined ? a === b : isSameDefinition({ [key]: a }, { [key]: b });

/** What makes an item of a list the same item, whatever else about it changes. */
function identityOf(list: string, item: unknown): string {
  if (!isMapping(item)) return list === 'tags' ? (String(item).split('=')[0] ?? '') : String(item);
  if (list === 'reads') return String(item.object);
  if (list === 'reviewed') return JSON.stringify([item.policy, item.source]);
  return JSON.stringify([item.name, item.tag, item.type, item.fullName, item.user, item.group, item.of]);
}

/** A list's items by identity. The values of one tag stay together, as one item. */
export function itemsOf(list: string, items: unknown): Map<string, unknown> {
  const groups = groupBy((items ?? []) as unknown[], (item) => identityOf(list, item));
  return new Map(Array.from(groups, ([identity, group]) => [identity, group.length === 1 ? group[0] : group]));
}

export const CLASH = Symbol('changed since');

/** Fields that mean something only as a whole. */
const WHOLE = new Set(['selector', 'scope', 'mask', 'expect', 'activeRoles', 'types', 'custom', 'reads', 'matching']);

/** `live`, with the edit that turns `base` into `target`. `CLASH` where `live` has changed the same part in another way. */
export function merge(base: unknown, target: unknown, live: unknown, key = ''): unknown {
  if (isSame(base, target, key) || isSame(live, target, key)) return live;
  if (isSame(base, live, key)) return target;
  const present = [base, target, live].filter((value) => value !== undefined);
  // An absent list is an empty one, but for a tag's values, where it means "any".
  if (WHOLE.has(key) || (present.length < 3 && (key === '' || key === 'allowedValues'))) return CLASH;

  if (key !== '' && present.every(Array.isArray)) {
    const [was, wanted, is] = [itemsOf(key, base), itemsOf(key, target), itemsOf(key, live)];
    const items = distinct([...is.keys(), ...wanted.keys()]).map((id) =>
      merge(was.get(id), wanted.get(id), is.get(id)),
    );
    return items.includes(CLASH) ? CLASH : items.flat().filter((item) => item !== undefined);
  }
  if (!present.every(isMapping)) return CLASH;
  const [was, wanted, is] = [base, target, live].map((value) => new Map(Object.entries((value ?? {}) as Mapping)));
  const isCustom = [was, wanted, is].some((fields) => fields?.get('policyType') === 'custom');
  const keys = distinct(present.flatMap(Object.keys));
  if (key === 'attributes') {
    // These keys are the user's own, so none of them means what it does in a definition.
    const lists = keys.map((name) => [name, merge(was?.get(name), wanted?.get(name), is?.get(name), 'values') ?? []]);
    return Object.fromEntries(lists);
  }
  const fields = keys
    .filter((field) => field !== 'origins')
    .map((field) => [
      field,
      merge(was?.get(field), wanted?.get(field), is?.get(field), isCustom && field === 'content' ? 'custom' : field),
    ]);
  if (fields.some(([, value]) => value === CLASH)) return CLASH;
  const merged = Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  if (!keys.includes('origins')) return merged;
  return withMergedOrigins(merged, base as Mapping, target as Mapping, live as Mapping) ?? CLASH;
}
