import type { Column, DataObject } from '../../model/state';
import { readActionOf } from '../../model/vocabulary';
import type { ObjectEvaluator } from '../object-evaluator';
import type { ResourceContext } from '../resource-context';
import { both, minus, NOBODY, type UserSet } from '../user-set';
import { refusedFor, type Verdict } from '../verdict';
import { effectiveUsersOf } from '../policy-result';

/** The principals' access to reading one leaf. */
export interface Read {
  readonly allowed: UserSet;
  /** The users who are refused a view because of restrictions on its sources. */
  refusedForSources(): UserSet;
  /** The allowed users who get a row filter. */
  filtered(): UserSet;
  /** The allowed users for whom this column is neither masked nor hidden. */
  inClear(column: Column): UserSet;
}

const NO_READ: Read = {
  allowed: NOBODY,
  refusedForSources: () => NOBODY,
  filtered: () => NOBODY,
  inClear: () => NOBODY,
};

/** Evaluates the reads of many leaves. It caches the last context, as leaves come a context at a time. */
export class ReadEvaluator {
  private last: { context: ResourceContext; access: Verdict } | undefined;

  constructor(readonly evaluator: ObjectEvaluator) {}

  /** Nobody reads what is not a leaf. */
  read(context: ResourceContext, leaf: DataObject): Read {
    const action = readActionOf(context.type);
    if (!action) return NO_READ;
    if (this.last?.context !== context) this.last = { context, access: this.evaluator.access(context, action) };
    const { access } = this.last;
    const { allowed, filters, rejection } = this.evaluator.verdictOn(context, leaf, action, access);
    return {
      allowed,
      refusedForSources: () => refusedFor({ rejection }, 'RESTRICTED_SOURCE'),
      filtered: () => both(allowed, effectiveUsersOf(filters)),
      inClear: ({ tags }) => minus(allowed, this.evaluator.column(context.columnClass(tags), access).obscured),
    };
  }
}
