import * as z from 'zod';
import { LIMITS } from '../../model/limits';
import { append } from '../../model/maps';
import { isMapping, quote } from '../../model/values';
import { anyMapping, flawsIn } from '../salvage';
import { ownerType, urnKey } from './urn';

const Operation = z.object({
  op: z.enum(['add', 'replace', 'remove']),
  path: z.string(),
  value: z.unknown().optional(),
});
type Operation = z.infer<typeof Operation>;

/** The newer form of a patch, which says by which fields its paths name a list's entries. */
const KeyedPatch = z.object({ patch: z.array(z.unknown()), arrayPrimaryKeys: anyMapping.nullish() });

const LISTS_OF_URNS = ['domains', 'groups', 'nativeGroups', 'roles', 'members', 'typeNames'];

/** The fields that a path names a list's entries by, the main one first. None where the entries are urns. */
const KEYS = new Map<string, readonly string[]>([
  ['tags', ['tag']],
  ['terms', ['urn']],
  ['owners', ['owner', 'type']],
  ['assets', ['destinationUrn']],
  ['upstreams', ['dataset']],
  ['fields', ['fieldPath']],
  ['editableSchemaFieldInfo', ['fieldPath']],
  ...LISTS_OF_URNS.map((list) => [list, []] as const),
]);

/** A list by its entries' main key, so that a long run of operations takes linear time. */
class KeyedList {
  readonly entries = new Map<string, unknown[]>();

  constructor(
    readonly key: string | undefined,
    list: unknown,
  ) {
    for (const entry of Array.isArray(list) ? list : list == null ? [] : [list]) this.add(entry);
  }

  add(entry: unknown): void {
    const id = this.key !== undefined && isMapping(entry) ? entry[this.key] : entry;
    const key = typeof id === 'string' ? urnKey(id) : '';
    append(this.entries, key, entry);
  }
}

type Fields = Map<string, unknown>;

const opened = (value: unknown): Fields =>
  value instanceof Map ? (value as Fields) : new Map(isMapping(value) ? Object.entries(value) : []);

/** The plain JSON of an aspect that may have been patched. */
export function closed(value: unknown): unknown {
  if (value instanceof KeyedList) return [...value.entries.values()].flat().map(closed);
  if (!(value instanceof Map)) return value;
  return Object.fromEntries(Array.from(value as Fields, ([key, field]) => [key, closed(field)]));
}

/** A path may name an owner's type by the enum or by its urn. */
function hasType(owner: unknown, wanted: string): boolean {
  const { type, typeUrn } = isMapping(owner) ? owner : {};
  const own = typeof typeUrn === 'string' ? ownerType(undefined, typeUrn) : type;
  return type === wanted || own === ownerType(undefined, wanted);
}

/** An entry that a patch takes out of one of an aspect's own lists. An earlier import may have given it. */
export interface Removal {
  readonly list: string;
  readonly urn: string;
  /** The type of an owner. */
  readonly type?: string;
}

interface Step extends Operation {
  /** Absent below the aspect's own lists. */
  readonly removed?: (removal: Removal) => void;
  readonly keysOf: (list: string) => readonly string[];
}

function patchList(list: KeyedList, name: string, path: readonly string[], step: Step): boolean {
  const keys = step.keysOf(name);
  const id = path[Math.max(keys.indexOf(list.key ?? ''), 0)] ?? '';
  const found = list.entries.get(urnKey(id)) ?? [];
  if (list.key === 'fieldPath' && path.length > 1) {
    const field = opened(found.pop() ?? { fieldPath: id });
    list.entries.set(urnKey(id), found);
    found.push(field);
    return patchFields(field, path.slice(1), { ...step, removed: undefined });
  }
  if (step.op !== 'remove') {
    const { value } = step;
    if (list.key === 'fieldPath') list.entries.delete(urnKey(id));
    // The path has the key, so the value need not repeat it.
    if (list.key === undefined) list.add(typeof value === 'string' ? value : id);
    else list.add(isMapping(value) ? { [list.key]: id, type: path[keys.indexOf('type')], ...value } : value);
    return true;
  }
  const types = [path[keys.indexOf('type')], path[keys.indexOf('typeUrn')]].filter((type): type is string => !!type);
  const kept = found.filter((entry) => !types.every((type) => hasType(entry, type)));
  list.entries.set(urnKey(id), kept);
  const removed = list.key === 'fieldPath' ? undefined : step.removed;
  removed?.({ list: name, urn: id, type: types.at(-1) });
  return removed !== undefined || kept.length < found.length;
}

/** False if there was nothing to remove, here or by a `Removal`. */
function patchFields(fields: Fields, [name = '', ...path]: readonly string[], step: Step): boolean {
  const field = fields.get(name);
  if (path.length === 0) {
    fields.set(name, step.op !== 'remove' ? step.value : KEYS.has(name) ? [] : undefined);
    return step.op !== 'remove' || field !== undefined;
  }
  const isFineGrained = name === 'fineGrainedLineages';
  if (!isFineGrained && !KEYS.has(name)) {
    const inner = opened(field);
    fields.set(name, inner);
    return patchFields(inner, path, step);
  }
  const list = field instanceof KeyedList ? field : new KeyedList(KEYS.get(name)?.[0], field);
  fields.set(name, list);
  if (!isFineGrained) return patchList(list, name, path, step);
  // The path names the operation, the downstream field, the query and then the upstream field, of which only the last
  // is read. One that is removed may still feed another field, so it stays.
  if (step.op !== 'remove') list.add(path.length > 3 ? { upstreams: path.slice(-1) } : step.value);
  return true;
}

interface PatchReport {
  readonly flaw: (flaw: string) => void;
  readonly removed: (removal: Removal) => void;
  /** Any other `remove` of something that the files did not give. */
  readonly missed: (path: string) => void;
}

/** The aspect after the patch, for `closed`. The records are left as they are. */
export function patched(aspect: unknown, patch: unknown, report: PatchReport): unknown {
  const { data } = KeyedPatch.safeParse(Array.isArray(patch) ? { patch } : patch);
  if (!data) {
    report.flaw(`a patch must be a list of operations, not ${quote(patch)}`);
    return aspect;
  }
  const given = new Map(Object.entries(data.arrayPrimaryKeys ?? {}));
  const keysOf = (list: string): readonly string[] =>
    z.array(z.string()).safeParse(given.get(list)).data ?? KEYS.get(list) ?? [];
  let result = aspect;
  for (const operation of data.patch) {
    const { data: step, error } = Operation.safeParse(operation);
    if (error) for (const flaw of flawsIn(error, operation)) report.flaw(`in an operation, ${flaw}`);
    if (!step) continue;
    const [root, ...path] = step.path.split('/').map((part) => part.replaceAll('~1', '/').replaceAll('~0', '~'));
    if (root !== '' || path.length === 0 || path.length > LIMITS.patchSteps) {
      report.flaw(`${quote(step.path)} is not the path of a field`);
      continue;
    }
    const fields = opened(result);
    if (!patchFields(fields, path, { ...step, keysOf, removed: report.removed })) report.missed(step.path);
    // To remove from an aspect does not make one.
    if (result !== undefined || step.op !== 'remove') result = fields;
  }
  return result;
}
