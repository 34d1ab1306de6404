/** What differs between the types of policy. Each switch is exhaustive, so the compiler asks for a new type's cases. */
import { maskKey } from '../model/masks';
import type { AccessPolicy, SystemPolicy } from '../model/state';
import { actionsOf, hasColumns, isOneOf, type ObjectType } from '../model/vocabulary';

/** A policy that changes what a read gives, and not who may read. */
export type Rewrite = Exclude<SystemPolicy, AccessPolicy>;

/** An allow sees a tag's nearest value. A restriction sees every value, so that re-tagging a child cannot undo it. */
export type Reading = 'allow' | 'restriction';

export function readingOf(policy: SystemPolicy): Reading {
  switch (policy.type) {
    case 'system_access_control':
      return policy.effect === 'ALLOW' ? 'allow' : 'restriction';
    case 'system_row_filter':
    case 'system_column_mask':
      return 'restriction';
  }
}

/** Whether a policy that matches an object of this type can affect a decision on the object itself. */
export function bearsOn(policy: SystemPolicy, type: ObjectType): boolean {
  switch (policy.type) {
    case 'system_access_control':
      return type !== 'COLUMN' && policy.actions.some((action) => isOneOf(actionsOf(type), action));
    case 'system_row_filter':
      return hasColumns(type);
    case 'system_column_mask':
      return false;
  }
}

/** Whether a policy is matched against columns. A tag on a column opens nothing, and filters no rows. */
export function restrictsColumns(policy: SystemPolicy): boolean {
  switch (policy.type) {
    case 'system_access_control':
      return policy.effect === 'DENY';
    case 'system_row_filter':
      return false;
    case 'system_column_mask':
      return true;
  }
}

export const dimensionOf = (policy: SystemPolicy): string | undefined =>
  policy.type === 'system_row_filter' ? policy.dimension : undefined;

/** Whether a filter or mask can show more by applying: it sets another aside, or adds rows to its dimension. */
export const canWiden = (policy: SystemPolicy): boolean =>
  policy.type !== 'system_access_control' && (policy.supersedes.length > 0 || dimensionOf(policy) !== undefined);

/** Equal for two rewrites of one type exactly when they count as the same. */
export function textOf(policy: Rewrite): string {
  switch (policy.type) {
    case 'system_row_filter':
      return policy.sql.key;
    case 'system_column_mask':
      return policy.sql?.key ?? maskKey(policy.mask);
  }
}
