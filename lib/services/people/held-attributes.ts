/** The attributes of one user or group, with where each value comes from. */
import { z } from 'zod';
import { isSelf } from '../../changes/visibility';
import { knows, requireKnowing } from '../../changes/visible-definitions';
import { ownValues } from '../../model/attributes';
import { describeGroup, describeUser } from '../../model/describe';
import { remember } from '../../model/maps';
import { byText, matcher } from '../../model/names';
import { attributeItem } from '../../model/origins';
import type { Group, User } from '../../model/state';
import { distinct } from '../../model/values';
import { editablePart } from '../catalog/definitions';
import { type Origin, Origins } from '../catalog/origins';
import { groupsAround } from '../catalog/related';
import { listParams, mapPage, paged } from '../paging';
import { named } from '../refs';
import { view } from '../view';
import { policiesReading } from './attributes';

/** Those of an attribute's values that come from one holder, which has them from the same sources. */
export interface HeldValues {
  readonly values: string[];
  /** Absent for their own values. */
  readonly group?: string;
  readonly origin?: Origin;
}

function byOrigin(origins: Origins, attribute: string, values: readonly string[], group?: string): HeldValues[] {
  const parts = new Map<string, HeldValues>();
  for (const value of values) {
    const origin = origins.of(attributeItem(attribute, value));
    remember(parts, JSON.stringify([origin]), () => ({ values: [], group, origin })).values.push(value);
  }
  return [...parts.values()];
}

/** A search finds whole attributes by their names, and single values. */
export const heldAttributes = view(
  'members',
  z.object({ kind: z.enum(['user', 'group']), name: z.string(), ...listParams }),
  (context, { kind, name, q, page }) => {
    const { rights, state } = context;
    const isOwn = kind === 'user' && isSelf(rights, name, state);
    if (!isOwn) requireKnowing(rights, kind === 'user' ? 'attributes' : 'group');
    const self = named<User | Group>(state[`${kind}s`], kind, name);
    const seesGroups = isOwn || knows(rights, 'members');
    const groups = seesGroups ? [...groupsAround({ state, kind, id: self.id }).keys()] : [];
    const holders = [self, ...groups.flatMap((id) => state.groups.byId.get(id) ?? [])].filter(
      ({ attributes }) => attributes,
    );
    const all = holders.flatMap(({ attributes = [] }) => attributes);

    const matches = matcher(q);
    const found = all.filter(({ name, values }) => matches(name) || values.some(matches));
    const origins = new Map<User | Group, Origins>();
    const rows = mapPage(paged(distinct(found.map(({ name }) => name)).sort(byText), page, 10), (attribute) => ({
      name: attribute,
      parts: holders.flatMap((holder) =>
        byOrigin(
          remember(origins, holder, () => new Origins(holder)),
          attribute,
          ownValues(holder, attribute).filter((value) => matches(attribute) || matches(value)),
          holder === self ? undefined : holder.name,
        ),
      ),
      policies: policiesReading(state, attribute),
    }));
    const whole = 'users' in self ? describeGroup(state, self) : describeUser(state, self);
    return {
      rows,
      seesGroups,
      valueCount: all.reduce((sum, { values }) => sum + values.length, 0),
      // It comes with the rows, so that a form starts from the values that are on screen.
      editing: {
        definition: { name: whole.name, attributes: whole.attributes },
        seen: editablePart(context, whole, whole).seen,
      },
    };
  },
);
