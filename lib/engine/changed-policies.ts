import { NONE } from '../model/maps';
import { isWithin } from '../model/names';
import { type Assignment, type DataObject, type Id, SYSTEM_ALL, type SystemPolicy } from '../model/state';
import { distinct } from '../model/values';
import { hasColumns } from '../model/vocabulary';
import { restrictsColumns } from './policy-types';
import { inScope } from './request';
import { anyBindingMatches, columnOf, nearestFirst } from './selector';

type Shape = Pick<DataObject, 'type' | 'tags' | 'columns'>;

/** With more policies than this, testing each on an object is slower than evaluating the object. */
const MOST_TESTED = 32;

/**
 * Tells where some policies can match, without building contexts. Plans and the authority check skip all other objects,
 * so it may give a false positive, but never a false negative.
 */
export class ChangedPolicies {
  private readonly scopes: readonly (string | undefined)[];
  private readonly boundTags: ReadonlySet<Id>;

  constructor(readonly all: readonly SystemPolicy[]) {
    this.scopes = distinct(all.map(({ scope }) => scope));
    this.boundTags = new Set(all.flatMap(({ bindings }) => bindings.map(({ tag }) => tag)));
  }

  /** Whether a scope holds this object, or lies below it. */
  reaches(fullName: string): boolean {
    return this.scopes.some((scope) => inScope(scope, fullName) || isWithin(scope ?? '', fullName));
  }

  /** Whether a policy matches the object or one of its columns. For an object without a name, pass its parent's. */
  mayMatch(fullName: string, above: readonly Assignment[], object: Shape): boolean {
    if (this.all.length > MOST_TESTED) return this.reaches(fullName) && this.hasBoundTag(above, object);
    for (const policy of this.all)
      if (inScope(policy.scope, fullName) && matchesTags(policy, above, object)) return true;
    return false;
  }

  private hasBoundTag(above: readonly Assignment[], object: Shape): boolean {
    const isBound = ({ tag }: Assignment): boolean => this.boundTags.has(tag);
    if (this.boundTags.has(SYSTEM_ALL.id) || above.some(isBound)) return true;
    return [object, ...object.columns].some(({ tags }) => tags.some(isBound));
  }
}

function matchesTags(policy: SystemPolicy, above: readonly Assignment[], { type, tags, columns }: Shape): boolean {
  const object = { type, assignments: nearestFirst(tags, above) };
  if (anyBindingMatches(policy, object)) return true;
  if (!hasColumns(type) || !restrictsColumns(policy)) return false;
  // A view can name a column that its source does not list, and that counts as an untagged one.
  if (anyBindingMatches(policy, columnOf(object, NONE))) return true;
  return columns.some((column) => column.tags.length > 0 && anyBindingMatches(policy, columnOf(object, column.tags)));
}
