import type { PolicyDef } from '../../model/definitions';
import { describePolicy } from '../../model/describe';
import { remember } from '../../model/maps';
import { conditionsOfSql, type RowConditions } from '../../model/row-conditions';
import { type Assignment, type Objects, type Policy, type State, SYSTEM_ALL } from '../../model/state';

export type PolicyStatus = 'active' | 'disabled' | 'unbound' | 'scheduled' | 'expired';

export interface PolicyRow {
  readonly definition: PolicyDef;
  readonly status: PolicyStatus;
  /** A deny that matches only columns, and so hides them and refuses no table. */
  readonly onColumns: boolean;
  /** A row filter as conditions, if it has that form. */
  readonly rows?: RowConditions;
}

export function statusOf(policy: Policy, now: number): PolicyStatus {
  if (!policy.enabled) return 'disabled';
  if (policy.type !== 'custom' && (policy.validUntil ?? Infinity) <= now) return 'expired';
  if (policy.bindings.length === 0) return 'unbound';
  return policy.type !== 'custom' && now < (policy.validFrom ?? -Infinity) ? 'scheduled' : 'active';
}

/** Each assigned tag as its id, and as `id=value` for each value. */
type TagKeys = Record<'objects' | 'columns', Set<string>>;

const tagKeys = new WeakMap<Objects, TagKeys>();

function note(keys: Set<string>, assignments: readonly Assignment[]): void {
  for (const { tag, values } of assignments) {
    keys.add(`${tag}`);
    for (const value of values) keys.add(`${tag}=${value}`);
  }
}

/** The tags on these objects and below. A catalog or schema that states share is searched once. */
export const tagsWithin = (objects: Objects): TagKeys =>
  remember(tagKeys, objects, () => {
    const found: TagKeys = { objects: new Set(), columns: new Set() };
    for (const { tags, columns, children } of objects.values()) {
      note(found.objects, tags);
      for (const column of columns) if (column.tags.length > 0) note(found.columns, column.tags);
      if (children.size === 0) continue;
      for (const on of ['objects', 'columns'] as const) for (const key of tagsWithin(children)[on]) found[on].add(key);
    }
    return found;
  });

function isOnColumns({ catalogs }: State, policy: Policy): boolean {
  if (policy.type !== 'system_access_control' || policy.effect !== 'DENY') return false;
  if (policy.bindings.some(({ tag }) => tag === SYSTEM_ALL.id)) return false;
  const keys = policy.bindings.map(({ tag, selector }) =>
    selector.type === 'TAG_VALUE' ? `${tag}=${selector.value}` : `${tag}`,
  );
  const { objects, columns } = tagsWithin(catalogs);
  return keys.some((key) => columns.has(key)) && !keys.some((key) => objects.has(key));
}

export const rowsOf = (policy: Policy): RowConditions | undefined =>
  policy.type === 'system_row_filter' ? conditionsOfSql(policy.sql.tree) : undefined;

export const policyRow = (state: State, policy: Policy, now: number): PolicyRow => ({
  definition: describePolicy(state, policy),
  status: statusOf(policy, now),
  onColumns: isOnColumns(state, policy),
  rows: rowsOf(policy),
});
