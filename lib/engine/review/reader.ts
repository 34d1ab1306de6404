import type { Column, DataObject } from '../../model/state';
import { readActionOf } from '../../model/vocabulary';
import type { ObjectJudge } from '../object-judge';
import type { Site } from '../site';
import { both, minus, NOBODY, type UserSet } from '../user-set';
import { refusedBy, type Verdict } from '../verdict';
import { standing } from '../votes';

/** How a crowd reads one leaf. */
export interface Read {
  readonly allowed: UserSet;
  /** Those who are refused a view for what it would show. */
  barred(): UserSet;
  /** Those allowed who get a row filter. */
  filtered(): UserSet;
  /** Those allowed for whom this column is neither masked nor hidden. */
  inClear(column: Column): UserSet;
}

const NO_READ: Read = { allowed: NOBODY, barred: () => NOBODY, filtered: () => NOBODY, inClear: () => NOBODY };

/** Asks a judge about the reads of many leaves, which come a site at a time. */
export class Reader {
  private last: { site: Site; access: Verdict } | undefined;

  constructor(readonly judge: ObjectJudge) {}

  /** Nobody reads what is not a leaf. */
  read(site: Site, leaf: DataObject): Read {
    const action = readActionOf(site.type);
    if (!action) return NO_READ;
    if (this.last?.site !== site) this.last = { site, access: this.judge.access(site, action) };
    const { access } = this.last;
    const { allowed, filters, rejection } = this.judge.verdictOn(site, leaf, action, access);
    return {
      allowed,
      barred: () => refusedBy({ rejection }).get('RESTRICTED_SOURCE') ?? NOBODY,
      filtered: () => both(allowed, standing(filters)),
      inClear: ({ tags }) => minus(allowed, this.judge.column(site.kindOf(tags), access).obscured),
    };
  }
}
