import { Refusal } from '../model/faults';
import { checkFilter, checkMask, withTagsRenamed } from '../model/sql';
import { expressionOf } from '../model/sql/expression';
import type { CheckedSql, Expression } from '../model/sql/tree';
import type { Policy, Registry, Tag } from '../model/state';

/**
 * `column_tagged` names its tag in the text of a filter or mask. This gives the policy with each such tag under the name
 * that it has in `tags`, or the policy itself if none was renamed. Needs `loadSqlParser()`.
 */
export function withTagNames(policy: Policy, tags: Registry<Tag>): Policy {
  if (!('sql' in policy) || !policy.sql) return policy;
  const old = policy.sql;
  const now = old.tags.map(({ id, name }) => ({ id, name: tags.byId.get(id)?.name ?? name, was: name }));
  const names = new Map(now.filter(({ name, was }) => name !== was).map(({ name, was }) => [was, name]));
  if (names.size === 0) return policy;
  // A text that was accepted can be refused only for growing past the limit on length.
  const bound = (sql: CheckedSql | string): Expression => {
    if (typeof sql === 'string') throw new Refusal('invalid', sql);
    return expressionOf(sql, (tag) => now.find(({ name }) => name === tag)?.id);
  };
  if (policy.type === 'system_row_filter') {
    const filter = withTagsRenamed(policy.filter, names);
    return { ...policy, filter, sql: bound(checkFilter(filter)) };
  }
  if (typeof policy.mask === 'string') return policy;
  const expression = withTagsRenamed(policy.mask.expression, names);
  return { ...policy, mask: { expression }, sql: bound(checkMask(expression)) };
}
