import { isEqual, isMapping } from '@/lib/model/values';

/** The parameters that say what a view is about, which its heading names. The others search, narrow, sort or page it. */
const SUBJECT = [
  ...['key', 'id', 'name', 'object', 'user', 'source', 'revision', 'fix', 'refused'],
  ...['kind', 'kinds', 'relation', 'parent', 'severity', 'box', 'list'],
  ...['action', 'at', 'activeRoles', 'attribute', 'value'],
];

const subjectOf = (queryKey: readonly unknown[]): unknown[] => {
  const params = queryKey.at(-1);
  return [...queryKey.slice(0, -1), ...SUBJECT.map((key) => (isMapping(params) ? params[key] : undefined))];
};

/**
 * Whether one read's answer may stand in for another's. Each key ends in the read's parameters. An answer about another
 * thing, or through another lens, would show its buttons under the newer heading.
 */
export const isSameSubject = (one: readonly unknown[], other: readonly unknown[]): boolean =>
  isEqual(subjectOf(one), subjectOf(other));
