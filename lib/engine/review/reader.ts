import type { Column, DataObject } from '../../model/state';
import { readActionOf } from '../../model/vocabulary';
import { hiddenFrom } from '../difference';
import type { Judge, Verdict } from '../judge';
import type { Site } from '../site';
import { remember } from '../support';
import { minus, NOBODY, type UserSet } from '../user-set';
import { standing } from '../votes';

/** How a crowd reads one leaf. */
export interface Read {
  readonly allowed: UserSet;
  /** Those allowed who get a row filter. */
  filtered(): UserSet;
  /** Those allowed for whom this column is neither masked nor hidden. */
  inClear(column: Column): UserSet;
}

const NO_READ: Read = { allowed: NOBODY, filtered: () => NOBODY, inClear: () => NOBODY };

/** Asks a judge about the reads of many leaves, and judges each site once. */
export class Reader {
  private readonly accesses = new Map<Site, Verdict>();
  private readonly obscured = new Map<Site, UserSet>();

  constructor(readonly judge: Judge) {}

  /** Nobody reads what is not a leaf. */
  read(site: Site, { columns }: DataObject): Read {
    const action = readActionOf(site.type);
    if (!action) return NO_READ;
    const access = remember(this.accesses, site, () => this.judge.access(site, action));
    const { allowed, filters } = this.judge.verdict(site, columns, action, access);
    return {
      allowed,
      filtered: () => allowed & standing(filters),
      inClear: ({ tags }) => minus(allowed, this.obscuredOn(site.column(tags), access)),
    };
  }

  private obscuredOn(column: Site, access: Verdict): UserSet {
    return remember(this.obscured, column, () => {
      const verdict = this.judge.column(column, access);
      return hiddenFrom(verdict) | verdict.masked;
    });
  }
}
