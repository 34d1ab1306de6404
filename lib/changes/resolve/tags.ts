import type { TagDef } from '../../model/definitions';
import { LIMITS } from '../../model/limits';
import { NONE, remember } from '../../model/maps';
import { nearest, notFound } from '../../model/nearest';
import type { InputNode } from '../../model/input-node';
import { SYSTEM_ALL, type Assignment, type Id, type Tag } from '../../model/state';
import { compact, distinct, isEqual, listed, quote } from '../../model/values';
import type { Workspace } from '../workspace';

export const BUILT_IN = `The tag ${quote(SYSTEM_ALL.name)} is built in: it is on every object, and cannot be defined, assigned, granted or changed.`;

export function resolveTag(ws: Workspace, id: Id, def: TagDef, node: InputNode): Tag {
  const { name, comment, locked = false, delegated = false, gravitino } = def;
  if (name === SYSTEM_ALL.name) node.at('name').fault(BUILT_IN);
  if (name.includes('=')) node.at('name').fault(`A tag's name cannot hold "=", as ${quote(name)} does.`);
  const at = node.at('allowedValues');
  const sound = at.isValid && def.allowedValues?.every((_, i) => at.at(i).isValid);
  const allowedValues = sound ? distinct(def.allowedValues ?? []) : undefined;

  const before = ws.tables.tag.registry.byId.get(id);
  if (before && allowedValues && !isEqual(before.allowedValues, allowedValues)) ws.revaluedTags.set(id, at);
  if (before && locked && !before.locked) ws.lockedTags.set(id, node.at('locked'));
  return compact({ id, name, comment, allowedValues, locked, delegated, gravitino });
}

/** Any tag but the built-in one. */
export function findOwnTag(ws: Workspace, name: string, node: InputNode): Tag | undefined {
  return name === SYSTEM_ALL.name ? node.fault(BUILT_IN) : ws.find('tag', name, node);
}

/** Any tag, the built-in one too. */
export function findAnyTag(ws: Workspace, name: string, node: InputNode): Tag | undefined {
  const { byName } = ws.tables.tag.registry;
  const tag = name === SYSTEM_ALL.name ? SYSTEM_ALL : byName.get(name);
  return tag ?? node.fault(notFound('tag', name, [...byName.keys(), SYSTEM_ALL.name]));
}

/** A tag can have thousands of values, and stand on every table. */
const valueSets = new WeakMap<readonly string[], Set<string>>();

export const allowsValue = ({ allowedValues }: Tag, value: string): boolean =>
  !allowedValues || remember(valueSets, allowedValues, () => new Set(allowedValues)).has(value);
export const needsValue = ({ allowedValues }: Tag): boolean => (allowedValues?.length ?? 0) > 0;

export function checkValue(tag: Tag, value: string, node: InputNode): void {
  const allowed = tag.allowedValues ?? [];
  if (value.trim() === '') node.fault(`The value of the tag ${quote(tag.name)} is empty.`);
  else if (value.length > LIMITS.nameLength)
    node.fault(`${quote(value)} is longer than ${LIMITS.nameLength} characters.`);
  else if (allowsValue(tag, value)) return;
  else if (allowed.length === 0)
    node.fault(`The tag ${quote(tag.name)} takes no value, so it cannot have ${quote(value)}.`);
  else {
    const [meant] = nearest(value, allowed, 1);
    const hint = meant ? `Did you mean ${quote(meant)}?` : `Its values are ${listed(allowed.map(quote))}.`;
    node.fault(`The tag ${quote(tag.name)} has no value ${quote(value)}. ${hint}`);
  }
}

export function checkBare(tag: Tag, node: InputNode): void {
  if (needsValue(tag))
    node.fault(`The tag ${quote(tag.name)} needs a value: ${listed(tag.allowedValues?.map(quote) ?? [])}.`);
}

/** From `tag` and `tag=value`. `onLocked` hears of each locked tag, once. */
export function resolveAssignments(
  ws: Workspace,
  texts: readonly string[],
  node: InputNode,
  onLocked: (tag: Tag, node: InputNode) => void,
): readonly Assignment[] {
  const key = texts.join('\0');
  const known = ws.assignments.get(key);
  if (known) return known;
  const found = new Map<Tag, { at: InputNode; values: Set<string> }>();
  texts.forEach((text, i) => {
    const at = node.at(i);
    const split = text.indexOf('=');
    const tag = findOwnTag(ws, split < 0 ? text : text.slice(0, split), at);
    if (!tag) return;
    const entry = remember(found, tag, () => ({ at, values: new Set<string>() }));
    if (split < 0) return;
    const value = text.slice(split + 1);
    checkValue(tag, value, at);
    entry.values.add(value);
  });
  // Not `Array.from`, whose lists keep room to grow: a state holds a hundred thousand of these.
  const assignments = [...found].map(([tag, { at, values }]) => {
    if (values.size === 0) checkBare(tag, at);
    if (tag.locked) onLocked(tag, at);
    return { tag: tag.id, values: values.size > 0 ? [...values] : NONE };
  });
  // A fault is reported wherever it occurs, and a lock depends on the object, so neither case is cached.
  if (!node.faults.length && ![...found.keys()].some(({ locked }) => locked)) ws.assignments.set(key, assignments);
  return assignments;
}
