/*
 * Two ways to give `has_attribute` its values. Neither puts one login's values in another's rule, as EXPLAIN and
 * Trino's errors show a rule's text to its user.
 */
import { groupBy, remember } from '../../../model/maps';
import { listIn } from '../../../targets/attribute-values';
import type { AttributeValues, Audience } from '../../../targets/intended';
import type { Querier } from '../../../targets/sql';
import { trinoText } from '../session';

export type HasAttribute = NonNullable<Querier['hasAttribute']>;

/** Lists one login's values, which lets Trino push the condition down to the connector. */
export const listing =
  (values: AttributeValues | undefined, login: string): HasAttribute =>
  (attribute, text) => {
    const list = listIn(values, attribute, login);
    return list.length > 0 ? `(${text} IN (${list.map(trinoText).join(', ')}))` : '(CAST(NULL AS boolean))';
  };

/** Reads the table of value-table.ts. For a login with no values the outer join gives one NULL, and so does `IN`. */
export const lookingUp =
  (table: string): HasAttribute =>
  (attribute, text) =>
    `(${text} IN (SELECT v FROM (VALUES 1) LEFT JOIN (SELECT v FROM ${table}, UNNEST(vals) u (v) WHERE login = current_user AND attribute = ${trinoText(attribute)}) ON TRUE))`;

/** Logins that have the same values of some attributes, and about how many characters it takes to list those. */
export interface SameValues {
  readonly logins: readonly [string, ...string[]];
  readonly characters: number;
}

/** Gives a function that splits an audience by its logins' values. Many tables share each answer. */
export function splitterBy(
  values: AttributeValues | undefined,
): (audience: Audience, attributes: readonly string[]) => readonly SameValues[] {
  const known = new Map<string, SameValues[]>();
  const numbers = new Map<string, number>();
  const measured = new Map<readonly string[], { number: number; characters: number }>();
  const measure = (list: readonly string[]): { number: number; characters: number } =>
    remember(measured, list, () => {
      const text = JSON.stringify(list);
      return { number: remember(numbers, text, () => numbers.size), characters: text.length };
    });
  return (audience, attributes) =>
    remember(known, JSON.stringify([audience.id, attributes]), () => {
      const listsOf = (login: string): ReturnType<typeof measure>[] =>
        attributes.map((attribute) => measure(listIn(values, attribute, login)));
      const alike = groupBy(audience.logins, (login) => String(listsOf(login).map(({ number }) => number)));
      return Array.from(alike.values(), ([first = '', ...others]) => ({
        logins: [first, ...others],
        characters: listsOf(first).reduce((sum, { characters }) => sum + characters, 0),
      }));
    });
}
