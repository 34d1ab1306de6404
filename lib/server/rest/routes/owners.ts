import { z } from 'zod';
import type { Change } from '../../../model/change';
import type { OwnerDef } from '../../../model/definitions';
import { name } from '../../../model/definitions/fields';
import { describeOwners } from '../../../model/describe';
import type { Owner, State } from '../../../model/state';
import { NODE_TYPES, OWNER } from '../../../model/vocabulary';
import { METALAKE, named, read, success, type Route } from '../route';
import { requireEntity, requireObject, requireSameMetalake, type Reference } from '../wire/lookup';
import { lower, lowerEnum, sortedByName } from '../wire/replies';
import { write } from '../write';

const KINDS = ['USER', 'GROUP'] as const;
const params = { type: z.enum(['METALAKE', ...NODE_TYPES, 'COLLECTION']) };

const NewOwner = z.strictObject({ name, type: z.enum(KINDS) });
const WireOwner = named('Owner', z.strictObject({ name: z.string(), type: lowerEnum(KINDS) }));
const Ownerships = success({ owners: z.array(WireOwner.extend({ ownershipType: z.string() })) });

interface Owned {
  readonly owners: readonly Owner[];
  change(owners: OwnerDef[], given: { owners: OwnerDef[] }): Change;
}

function ownedAt(state: State, at: Reference): Owned {
  if (at.type === 'METALAKE') {
    requireSameMetalake(state, at.fullName);
    return { owners: state.owners, change: (owners) => ({ op: 'metalake.update', value: { owners } }) };
  }
  if (at.type === 'COLLECTION') {
    const { name, owners } = requireEntity(state, 'collection', at.fullName);
    return { owners, change: (owners, given) => ({ op: 'collection.update', name, value: { owners }, given }) };
  }
  const { fullName, owners } = requireObject(state, at).object;
  return { owners, change: (owners, given) => ({ op: 'object.update', name: fullName, value: { owners }, given }) };
}

function ownershipsAt(state: State, at: Reference): z.output<typeof Ownerships>['owners'] {
  const owners = describeOwners(state, ownedAt(state, at).owners);
  return sortedByName(
    owners.map(({ user, group = '', type = OWNER }) => ({
      name: user ?? group,
      type: user ? 'user' : 'group',
      ownershipType: type,
    })),
  );
}

/** Owners of other types stay, and so does the comment of an owner who is named again. */
function replacing(state: State, at: Reference, type: string, wanted: readonly z.output<typeof NewOwner>[]): Change[] {
  const owned = ownedAt(state, at);
  const next = wanted.map(({ name, type: asked }): Owner => {
    const kind = lower(asked);
    return { kind, id: requireEntity(state, kind, name).id, type };
  });
  const ids = new Set(next.map(({ id }) => id));
  const kept = owned.owners.filter((owner) => owner.type !== type || ids.has(owner.id));
  return [owned.change(describeOwners(state, [...kept, ...next]), { owners: describeOwners(state, next) })];
}

const OWNERS = `${METALAKE}/owners/{type}/{fullName}`;
const OWNERSHIPS = `${METALAKE}/ownerships/{type}/{fullName}`;

export const OWNER_ROUTES: readonly Route[] = [
  read(
    {
      method: 'GET',
      path: OWNERS,
      summary: 'Get the owner of type OWNER',
      description: 'Absent if there is none. Of several, the first by name.',
      params,
      reply: success({ owner: WireOwner.optional() }),
    },
    ({ params }, { state }) => {
      const owner = ownershipsAt(state, params).find(({ ownershipType }) => ownershipType === OWNER);
      return { owner: owner && { name: owner.name, type: owner.type } };
    },
  ),
  write(
    {
      method: 'PUT',
      path: OWNERS,
      summary: 'Replace the owners of type OWNER with one',
      params,
      body: NewOwner,
      reply: success({ set: z.literal(true) }),
    },
    { changes: ({ params, body }, state) => replacing(state, params, OWNER, [body]), reply: () => ({ set: true }) },
  ),
  read(
    { method: 'GET', path: OWNERSHIPS, summary: 'List the owners of every type', params, reply: Ownerships },
    ({ params }, { state }) => ({ owners: ownershipsAt(state, params) }),
  ),
  write(
    {
      method: 'PUT',
      path: `${OWNERSHIPS}/{ownershipType}`,
      summary: 'Replace the owners of one type',
      description:
        'The type is OWNER, TECHNICAL_OWNER, BUSINESS_OWNER, DATA_STEWARD or any other name, and its letter case counts.',
      params: { ...params, ownershipType: name },
      body: z.strictObject({ owners: z.array(NewOwner) }),
      reply: Ownerships,
    },
    {
      changes: ({ params, body }, state) => replacing(state, params, params.ownershipType, body.owners),
      reply: ({ params }, { state }) => ({ owners: ownershipsAt(state, params) }),
    },
  ),
];
