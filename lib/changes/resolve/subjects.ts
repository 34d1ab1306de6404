import type { AttributeConditionDef, MatchingDef, SubjectsDef } from '../../model/definitions';
import type { InputNode } from '../../model/input-node';
import type { AttributeCondition, MatchingEntry, Subjects } from '../../model/state';
import { compact, distinct, quote, unlessEmpty } from '../../model/values';
import type { Workspace } from '../workspace';

function resolveCondition(ws: Workspace, def: AttributeConditionDef, node: InputNode): AttributeCondition {
  const { name, comment, values } = def;
  if ((values === undefined) === (def.tag === undefined))
    node.fault(`The condition on the attribute ${quote(name)} takes either "values" or a "tag".`);
  const tag = def.tag === undefined ? undefined : ws.find('tag', def.tag, node.at('tag'));
  return compact(tag ? { name, comment, tag: tag.id } : { name, comment, values: distinct(values ?? []) });
}

function resolveMatching(ws: Workspace, def: MatchingDef, node: InputNode): MatchingEntry {
  if (!def.roles && !def.groups && !def.attributes?.length)
    node.fault('A "matching" entry needs "roles", "groups" or "attributes". To take in everyone, use "everyone".');
  return compact({
    comment: def.comment,
    roles: ws.ids('role', def.roles, node.at('roles')),
    groups: ws.ids('group', def.groups, node.at('groups')),
    attributes: (def.attributes ?? []).map((each, i) => resolveCondition(ws, each, node.at('attributes', i))),
  });
}

export function resolveSubjects(ws: Workspace, def: SubjectsDef, node: InputNode): Subjects {
  return compact({
    comment: def.comment,
    everyone: def.everyone ?? false,
    users: ws.ids('user', def.users, node.at('users')),
    groups: ws.ids('group', def.groups, node.at('groups')),
    roles: ws.ids('role', def.roles, node.at('roles')),
    owners: (def.owners ?? []).map((entry) => compact({ ...entry, types: entry.types && distinct(entry.types) })),
    matching: unlessEmpty((def.matching ?? []).map((entry, i) => resolveMatching(ws, entry, node.at('matching', i)))),
  });
}
