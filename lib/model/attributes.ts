import type { AttributesDef } from './definitions';
import { append, NONE } from './maps';
import type { Attributed, Entity, Id } from './state';

/** A user's or a group's own values of an attribute. */
export const ownValues = ({ attributes }: Attributed, attribute: string): readonly string[] =>
  attributes?.find(({ name }) => name === attribute)?.values ?? NONE;

/** For each value of an attribute, the users or groups that have it as their own. */
export function holdersByValue(holders: Iterable<Entity & Attributed>, attribute: string): Map<string, Id[]> {
  const byValue = new Map<string, Id[]>();
  for (const holder of holders) for (const value of ownValues(holder, attribute)) append(byValue, value, holder.id);
  return byValue;
}

export const valuesInDef = (attributes: AttributesDef | undefined, attribute: string): string[] =>
  attributes && Object.hasOwn(attributes, attribute) ? [attributes[attribute] ?? []].flat() : [];

/** A definition's `attributes` with these values for one of them. With no values, that one is left out. */
export function withValues(attributes: AttributesDef | undefined, attribute: string, values: string[]): AttributesDef {
  const others = Object.entries(attributes ?? {}).filter(([name]) => name !== attribute);
  return Object.fromEntries(values.length > 0 ? [...others, [attribute, values]] : others);
}
