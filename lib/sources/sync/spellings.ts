import { append, groupBy } from '../../model/maps';
import { listed, quote } from '../../model/values';
import { foldCase } from '../../model/spellings';
import type { SyncReport } from './report';

/** The names that differ from another of them only in letter case. */
export function caseVariantsAmong(names: Iterable<string>): Set<string> {
  return new Set([...groupBy(new Set(names), foldCase).values()].filter((group) => group.length > 1).flat());
}

/** The known names of one kind in one place, by which a name in another letter case is recognised. */
export class Spellings {
  private readonly byFold = new Map<string, string[]>();

  constructor(
    private readonly report: SyncReport,
    /** What a name stands for, as a note says it: `tag "pii"`. */
    private readonly label: (name: string) => string,
    names: Iterable<string> = [],
  ) {
    for (const name of names) this.add(name);
  }

  add(name: string): void {
    if (!this.byFold.get(foldCase(name))?.includes(name)) append(this.byFold, foldCase(name), name);
  }

  /**
   * The names that this one may stand for. One that is like none is known from now on. `isExact` says that the source
   * itself tells it from its like, as a database with both `email` and `EMAIL` does.
   */
  candidates(name: string, place: string, isExact = false): readonly string[] {
    const alike = this.byFold.get(foldCase(name)) ?? [];
    const others = alike.filter((other) => other !== name);
    if (others.length > 0 && (isExact || others.length < alike.length)) {
      const caseVariants = listed(others.map(quote));
      this.report.warn(
        place,
        `The ${this.label(name)} is kept apart from ${caseVariants}, which differs only in letter case.`,
      );
    } else if (others.length > 0) {
      if (others.length === 1)
        this.report.matched(
          place,
          `${quote(name)} is taken for the ${this.label(others[0] ?? '')}, which differs only in letter case.`,
        );
      return others;
    }
    this.add(name);
    return [name];
  }

  /** The one name that this stands for. One that could be several is skipped. */
  resolve(name: string, place: string, isExact = false): string | undefined {
    const names = this.candidates(name, place, isExact);
    if (names.length === 1) return names[0];
    const which = `it could be ${names.map(quote).join(' or ')}, which differ only in letter case`;
    return this.report.skip(place, `The ${this.label(name)} is left out: ${which}. Spell it as one of them.`);
  }

  like(name: string): readonly string[] {
    return this.byFold.get(foldCase(name)) ?? [];
  }
}
