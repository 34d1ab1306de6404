/** The attributes in use and their values, for completion and for finding people. */
import { z } from 'zod';
import { isSelf } from '../../changes/visibility';
import { knows, requireKnowing } from '../../changes/visible-definitions';
import { engineOf, NO_SUBJECTS, sizeOf, type UserSet } from '../../engine';
import { ownValues } from '../../model/attributes';
import { IdentityCache, remember } from '../../model/maps';
import { byText, normalize } from '../../model/names';
import type { Group, Id, Registry, State, User } from '../../model/state';
import { attributesNamed } from '../../model/subjects';
import { distinct } from '../../model/values';
import { byName, itsName, listParams, mapPage, type Page, pageSize, searched } from '../paging';
import type { RelatedRow } from '../catalog/related';
import type { Ref } from '../refs';
import { type Context, view } from '../view';

type Holder = User | Group;

/** Each attribute's name, with its values. */
type Values = ReadonlyMap<string, ReadonlySet<string>>;

function collect(entries: Iterable<{ name: string; values?: readonly string[] }>): Values {
  const found = new Map<string, Set<string>>();
  for (const { name, values = [] } of entries) {
    const known = remember(found, name, () => new Set());
    for (const value of values) known.add(value);
  }
  return found;
}

const heldBy = (holders: Iterable<Holder>): Values =>
  collect([...holders].flatMap(({ attributes = [] }) => attributes));

const held = new IdentityCache<Values>();
const heldIn = (registry: Registry<Holder>): Values => held.get([registry], () => heldBy(registry.byId.values()));

export const policiesReading = ({ policies }: State, attribute: string): Ref[] =>
  [...policies.byId.values()]
    .filter((policy) => attributesNamed(policy).some(({ name }) => name === attribute))
    .map(({ name, type }): Ref => ({ kind: 'policy', name, type }))
    .sort((a, b) => byText(a.name, b.name));

/** What policies name and the caller has, and what users and groups have as far as the caller may see that. */
function visibleValues({ rights, state }: Context): Values[] {
  const self = rights.user && isSelf(rights, rights.user.name, state) && engineOf(state).people.named(rights.user.name);
  return [
    collect([...state.policies.byId.values()].flatMap(attributesNamed)),
    heldBy(self ? self.attributeHolders() : []),
    ...(knows(rights, 'attributes') ? [heldIn(state.users)] : []),
    ...(knows(rights, 'group') ? [heldIn(state.groups)] : []),
  ];
}

/** Those who have an attribute, or one value of it. Values from groups count only for callers who may see the members. */
export function peopleWith({ rights, state }: Context, attribute: string, value?: string): UserSet {
  const { people } = engineOf(state);
  const seesMembers = knows(rights, 'members');
  if (seesMembers && value !== undefined) return people.having(attribute, value);
  const among = ({ byId }: Registry<Holder>): Id[] =>
    [...byId.values()].filter((holder) => has(holder, attribute, value)).map(({ id }) => id);
  return people.members({ ...NO_SUBJECTS, users: among(state.users), groups: seesMembers ? among(state.groups) : [] });
}

function has(holder: Holder, attribute: string, value?: string): boolean {
  const values = ownValues(holder, attribute);
  return value === undefined ? values.length > 0 : values.includes(value);
}

/** Absent for a caller who may not see other people's attributes. */
const countWith = (context: Context, attribute: string, value?: string): number | undefined =>
  knows(context.rights, 'attributes') ? sizeOf(peopleWith(context, attribute, value)) : undefined;

const valuesIn = (known: readonly Values[], attribute: string): string[] =>
  distinct(known.flatMap((values) => [...(values.get(attribute) ?? [])])).sort(byText);

export const visibleAttributes = (context: Context, known = visibleValues(context)): string[] =>
  distinct(known.flatMap((values) => [...values.keys()])).sort(byText);

export const visibleValuesOf = (context: Context, attribute: string): string[] =>
  valuesIn(visibleValues(context), attribute);

export interface AttributeRow {
  readonly name: string;
  /** How many people have it. Absent for a caller who may not see other people's attributes. */
  readonly people?: number;
  /** Its first values among those that the caller may see. `attributeValues` searches them all. */
  readonly values: Page<string>;
}

const given = z.string().transform(normalize);
const sized = z.object({ ...listParams, size: pageSize(30) });

/** The attributes that someone has or a policy names. */
export const attributes = view('members', sized, (context, asked): Page<AttributeRow> => {
  const known = visibleValues(context);
  return mapPage(searched(visibleAttributes(context, known), String, asked, asked.size), (name) => ({
    name,
    people: countWith(context, name),
    values: searched(valuesIn(known, name), String, { q: '', page: 1 }, 10),
  }));
});

export const attributeValues = view(
  'members',
  sized.extend({ attribute: given }),
  (context, { attribute, ...asked }): Page<{ value: string; people?: number }> =>
    mapPage(searched(visibleValuesOf(context, attribute), String, asked, asked.size), (value) => ({
      value,
      people: countWith(context, attribute, value),
    })),
);

export const attribute = view('members', z.object({ attribute: given }), (context, { attribute }) => ({
  people: countWith(context, attribute),
  policies: policiesReading(context.state, attribute),
}));

/** The groups that have an attribute, or one value of it, and then the users. */
export const attributeHolders = view(
  'members',
  z.object({ attribute: given, value: given.optional(), ...listParams }),
  (context, { attribute, value, ...asked }): Page<RelatedRow> => {
    const { rights, state } = context;
    requireKnowing(rights, 'attributes');
    const { people } = engineOf(state);
    const hasIt = (holder: Holder): boolean => has(holder, attribute, value);
    const groups = knows(rights, 'group') ? [...state.groups.byId.values()].filter(hasIt).sort(byName) : [];
    const refs = [
      ...groups.map(({ name }): Ref => ({ kind: 'group', name })),
      ...people.userIndex.namesIn(peopleWith(context, attribute, value)).map((name): Ref => ({ kind: 'user', name })),
    ];
    return mapPage(searched(refs, itsName, asked, 20), (ref) => {
      const person = ref.kind === 'user' ? people.named(ref.name) : undefined;
      const giver = person?.attributeHolders().find(hasIt);
      return { ref, via: giver && giver !== person?.user ? { kind: 'group', name: giver.name } : undefined };
    });
  },
);
