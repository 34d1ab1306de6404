import type { SubjectsDef } from '../../../model/definitions';
import { compact, distinct, quote, unlessEmpty } from '../../../model/values';
import { idOf, ownerType } from '../urn';
import { Inexact, type PolicyInfo } from './info';

type Urns = readonly string[] | null | undefined;

function ids(type: string, urns: Urns): string[] | undefined {
  if (!urns?.length) return undefined;
  const found = urns.map((urn) => {
    const id = idOf(type, urn);
    if (id === undefined) throw new Inexact(`its actor ${quote(urn)} is not the urn of a ${type}`);
    return id;
  });
  return distinct(found);
}

/** Without types any owner; with an empty list of them, nobody. */
function owners(of: 'SELF' | 'CATALOG', urns: Urns): NonNullable<SubjectsDef['owners']> {
  if (urns?.length === 0) return [];
  if (!urns) return [{ of }];
  const types = urns.map((urn) => ownerType(undefined, urn) ?? '');
  return [{ of, types: distinct(types) }];
}

export function subjectsOf(actors: PolicyInfo['actors']): SubjectsDef {
  if (actors.allGroups) throw new Inexact('"allGroups" takes in whoever is in any group, which cannot be said here');
  const owning = [
    ...(actors.resourceOwners ? owners('SELF', actors.resourceOwnersTypes) : []),
    ...(actors.platformInstanceOwners ? owners('CATALOG', actors.platformInstanceOwnersTypes) : []),
  ];
  return compact({
    everyone: actors.allUsers || undefined,
    users: ids('corpuser', actors.users),
    groups: ids('corpGroup', actors.groups),
    roles: ids('dataHubRole', actors.roles),
    owners: unlessEmpty(owning),
  });
}
