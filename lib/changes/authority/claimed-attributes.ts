/** The attribute values that single sign-on gives a user. It is one source among others, and takes back only its own. */
import { readingOf } from '../../engine';
import type { UserDef } from '../../model/definitions';
import {
  attributeItem,
  attributesDefOf,
  claim,
  claimsIn,
  type Item,
  itemsIn,
  keyOf,
  originsFor,
  sourceNamesOf,
} from '../../model/origins';
import { hidingUsesIn } from '../../model/sql/hiding-values';
import type { State, Subjects } from '../../model/state';
import { conditionsOf, sqlOf } from '../../model/subjects';

const SIGN_ON_SOURCE = 'single sign-on';

/** For each mapped attribute, its claim's values, or else why there are none. */
export type ClaimedAttributes = ReadonlyMap<string, readonly string[] | 'absent' | 'unreadable'>;

/** The subjects that it restricts to be among: those of a deny, a filter or a mask, and an allow's `except`. */
export const restrictedSubjects = ({ policies }: State): Subjects[] =>
  [...policies.byId.values()].flatMap((policy) =>
    policy.type === 'custom' ? [] : readingOf(policy) === 'restriction' ? policy.subjects : policy.except,
  );

/** Returns whether having a value of an attribute could put someone under a restriction, or hide data from them. With no value: any value. */
export function restrictingValues(state: State): (attribute: string, value?: string) => boolean {
  const conditions = restrictedSubjects(state).flatMap(conditionsOf);
  const hiding = [...state.policies.byId.values()].flatMap((policy) => {
    const sql = policy.type === 'custom' ? undefined : sqlOf(policy);
    return sql?.attributes.length ? hidingUsesIn(sql.tree) : [];
  });
  return (attribute, value) =>
    hiding.some((use) => use.attribute === attribute && (value === undefined || (use.value ?? value) === value)) ||
    conditions.some(
      (condition) =>
        condition.name === attribute && (value === undefined || 'tag' in condition || condition.values.includes(value)),
    );
}

const valueItems = (user: UserDef): Item[] => [...itemsIn(user)].filter(({ list }) => list === 'attributes');

function givenBySignOn(user: UserDef): Item[] {
  const claims = claimsIn(user.origins);
  return valueItems(user).filter((item) => sourceNamesOf(item, claims).includes(SIGN_ON_SOURCE));
}

/** The user's attributes and origins if single sign-on gives just these values. */
export function withSignOnValues(
  user: UserDef,
  given: readonly Item[],
): Required<Pick<UserDef, 'attributes' | 'origins'>> {
  const claims = claimsIn(user.origins);
  const items = new Map<string, Item>();
  for (const item of valueItems(user)) {
    const others = sourceNamesOf(item, claims).filter((source) => source !== SIGN_ON_SOURCE);
    claims.set(keyOf(item), others);
    if (others.length > 0) items.set(keyOf(item), item);
  }
  for (const item of given) {
    items.set(keyOf(item), item);
    claim(claims, keyOf(item), SIGN_ON_SOURCE);
  }
  const attributes = attributesDefOf([...items.values()]) ?? {};
  return { attributes, origins: originsFor({ ...user, attributes }, claims) ?? [] };
}

export interface ValueChanges {
  readonly staying: readonly Item[];
  readonly arriving: readonly Item[];
  readonly leaving: readonly Item[];
  /** Those of `staying` that no claim confirms. They stay because losing them could lift a restriction. */
  readonly unconfirmed: readonly Item[];
  /** Whether a claim that cannot be read may hold a value that would restrict the user. */
  readonly mayRestrict: boolean;
}

/** Compares the values that single sign-on gave before with those that are claimed now. */
export function valueChangesOf(state: State, user: UserDef, claimed: ClaimedAttributes): ValueChanges {
  const restricts = restrictingValues(state);
  const wanted = new Map<string, Item>();
  for (const [name, values] of claimed) {
    if (typeof values === 'string') continue;
    for (const item of values.map((value) => attributeItem(name, value))) wanted.set(keyOf(item), item);
  }
  const [staying, leaving, unconfirmed]: [Item[], Item[], Item[]] = [[], [], []];
  for (const item of givenBySignOn(user)) {
    if (wanted.delete(keyOf(item))) staying.push(item);
    else if (!Array.isArray(claimed.get(item.ref)) && restricts(item.ref, item.detail)) unconfirmed.push(item);
    else leaving.push(item);
  }
  const mayRestrict = [...claimed].some(([name, values]) => values === 'unreadable' && restricts(name));
  return { staying: [...staying, ...unconfirmed], arriving: [...wanted.values()], leaving, unconfirmed, mayRestrict };
}
