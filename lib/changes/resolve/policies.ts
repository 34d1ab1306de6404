import type { AccessContentDef, MaskDef, PolicyDef, ScopeDef, SystemContentDef } from '../../model/definitions';
import { formatName } from '../../model/names';
import type { InputNode } from '../../model/input-node';
import { checkFilter, checkMask } from '../../model/sql';
import { expressionOf } from '../../model/sql/expression';
import type { CheckedSql, Expression } from '../../model/sql/tree';
import type { FilterPolicy, Id, MaskPolicy, Policy, Subjects, SystemPolicy } from '../../model/state';
import { parseTime } from '../../model/time';
import { compact, distinct, quote } from '../../model/values';
import type { Mask, PolicyAction } from '../../model/vocabulary';
import type { Workspace } from '../workspace';
import { resolveBindings } from './bindings';
import { resolveName } from './names';
import { resolveSubjects } from './subjects';

function resolveWho(ws: Workspace, { subjects, role }: SystemContentDef, node: InputNode): Subjects {
  const listed = resolveSubjects(ws, subjects ?? {}, node.at('subjects'));
  if (role === undefined) {
    if (!subjects) node.at('subjects').fault('The content needs "subjects" or "role", to say whom the policy is for.');
    return listed;
  }
  if (subjects) node.at('role').fault('The content has both "subjects" and "role". Keep one.');
  const found =
    typeof role === 'string'
      ? ws.find('role', role, node.at('role'))
      : ws.find('role', role.name, node.at('role', 'name'));
  return { ...listed, roles: found ? [found.id] : [] };
}

export function resolveScope(scope: ScopeDef, node: InputNode): string | undefined {
  if (scope.table !== undefined && scope.schema === undefined) {
    return node
      .at('table')
      .fault(`The scope names the table ${quote(scope.table)} but no "schema". A scope has no gaps.`);
  }
  let name = '';
  for (const [level, key] of (['catalog', 'schema', 'table'] as const).entries()) {
    const part = scope[key];
    if (part === undefined) break;
    const parts = resolveName(level === 0 ? part : `${name}.${part}`, node.at(key));
    if (!parts) return undefined;
    if ([parts.schemas[0], parts.leaf, parts.column][level] !== undefined) {
      return node
        .at(key)
        .fault(`The ${key} ${quote(part)} is more than one part. A part that holds "." stands in backticks.`);
    }
    name = formatName(parts);
  }
  return name;
}

type SystemFields = Pick<SystemPolicy, 'scope' | 'subjects' | 'except' | 'validFrom' | 'validUntil' | 'supersedes'>;

function resolveContent(ws: Workspace, def: SystemContentDef, node: InputNode): SystemFields {
  const [validFrom, validUntil] = [def.validFrom, def.validUntil].map((text) =>
    text ? Number(parseTime(text)) : undefined,
  );
  if (validFrom !== undefined && validUntil !== undefined && validFrom >= validUntil) {
    node.at('validUntil').fault(`"validUntil" (${def.validUntil}) must come after "validFrom" (${def.validFrom}).`);
  }
  return compact({
    scope: def.scope && resolveScope(def.scope, node.at('scope')),
    subjects: resolveWho(ws, def, node),
    except: resolveSubjects(ws, def.except ?? {}, node.at('except')),
    validFrom,
    validUntil,
    supersedes: ws.ids('policy', def.supersedes, node.at('supersedes')),
  });
}

function resolveActions({ action, actions }: AccessContentDef, node: InputNode): PolicyAction[] {
  if (action && actions) node.at('action').fault('The content has both "action" and "actions". Keep one.');
  if (!action && !actions) node.at('actions').fault('The content needs "action" or "actions".');
  return action ? [action] : distinct(actions ?? []);
}

export const trimMask = (mask: MaskDef): Mask =>
  typeof mask === 'string' ? mask : { expression: mask.expression.trim() };

/** Stands in for an expression that is refused, so that the rest of the write can still be searched for faults. */
const REFUSED: CheckedSql = { tree: { kind: 'null' }, columns: [], attributes: [], tagNames: [] };

function resolveExpression(ws: Workspace, sql: CheckedSql | string, node: InputNode): Expression {
  if (typeof sql === 'string') node.fault(sql);
  return expressionOf(typeof sql === 'string' ? REFUSED : sql, (tag) => ws.find('tag', tag, node)?.id);
}

const resolveFilter = (ws: Workspace, text: string, node: InputNode): Pick<FilterPolicy, 'filter' | 'sql'> => ({
  filter: text.trim(),
  sql: resolveExpression(ws, checkFilter(text), node),
});

const resolveMask = (ws: Workspace, mask: MaskDef, node: InputNode): Pick<MaskPolicy, 'mask' | 'sql'> =>
  typeof mask === 'string'
    ? { mask }
    : { mask: trimMask(mask), sql: resolveExpression(ws, checkMask(mask.expression), node) };

export function resolvePolicy(ws: Workspace, id: Id, def: PolicyDef, node: InputNode): Policy {
  const { name, comment, enabled = true } = def;
  const bindings = resolveBindings(ws, def.bindings ?? [], node.at('bindings'));
  const base = compact({ id, name, comment, enabled, bindings });
  const at = node.at('content');
  ws.writtenPolicies.set(id, node);
  if (!node.at('policyType').isValid || !at.at('effect').isValid) ws.withInvalidType.add(id);

  if (def.policyType === 'custom')
    return compact({ ...base, type: 'custom', content: structuredClone(def.content ?? {}), gravitino: def.gravitino });
  const system = { ...base, ...resolveContent(ws, def.content, at) };
  switch (def.policyType) {
    case 'system_row_filter': {
      const { filter, dimension } = def.content;
      return compact({ ...system, type: def.policyType, ...resolveFilter(ws, filter, at.at('filter')), dimension });
    }
    case 'system_column_mask':
      return { ...system, type: def.policyType, ...resolveMask(ws, def.content.mask, at.at('mask', 'expression')) };
    case 'system_access_control':
    case 'access_control':
      return {
        ...system,
        type: 'system_access_control',
        effect: def.content.effect ?? 'ALLOW',
        actions: resolveActions(def.content, at),
      };
  }
}
