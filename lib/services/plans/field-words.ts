/** The fields of definitions, and their values, in plain words. A policy is told by its sentence instead. */
import type { GrantDef, OwnerDef } from '../../model/definitions';
import { ownerTypeLabel, privilegeLabel, spelledOut } from '../../model/labels';
import { spokenTime } from '../../model/time';
import { allInWords, inWords, isMapping } from '../../model/values';
import { ACTIONS, COLLECTION_TYPES, isOneOf, NODE_TYPES, OWNER } from '../../model/vocabulary';

const FIELD_LABELS = new Map([
  ['fullName', 'name'],
  ['in', 'collections'],
  ['validUntil', 'end date'],
  ['reads', 'reads from'],
  ['gravitino', 'Gravitino’s properties'],
]);

/** `allowedValues` as "allowed values". */
export const fieldLabel = (field: string): string =>
  FIELD_LABELS.get(field) ??
  (field.startsWith('attributes ')
    ? field.replace('attributes', 'attribute')
    : field.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));

function grantText({ type, fullName, allow = [], deny = [], comment }: GrantDef): string {
  const parts = Object.entries({ may: allow, 'may not': deny })
    .filter(([, privileges]) => privileges.length > 0)
    .map(([verb, privileges]) => `${verb} ${allInWords(privileges.map(privilegeLabel))}`);
  const place = type === 'METALAKE' ? 'the whole metalake' : `${type.toLowerCase()} ${fullName}`;
  return `on ${place}, ${inWords(parts)}${comment ? ` (${comment})` : ''}`;
}

function ownerText(owner: OwnerDef): string {
  const { user, group, type = OWNER } = owner as { user?: string; group?: string; type?: string };
  return `${user ?? `group ${group}`} as ${ownerTypeLabel(type)}`;
}

/** Nothing if the value has no words of its own. */
export function plainValue(field: string, value: unknown): string | undefined {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (isMapping(value) && field === 'grants') return grantText(value as GrantDef);
  if (isMapping(value) && field === 'owners') return ownerText(value as OwnerDef);
  if (typeof value !== 'string') return undefined;
  if (field === 'validUntil') return spokenTime(value);
  if (field === 'action' && isOneOf(ACTIONS, value)) return privilegeLabel(value);
  const isType = field === 'type' && isOneOf([...NODE_TYPES, ...COLLECTION_TYPES], value);
  return isType ? spelledOut(value) : undefined;
}
