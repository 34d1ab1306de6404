import { Refusal } from '../model/faults';
import { type StoredPatterns, type TagPattern, USUAL_PATTERNS } from '../model/tag-patterns';
import { Records, type Snapshot } from './database';

/** The patterns by which tags are suggested. They decide nothing, so they are no part of a state, and changing them makes no revision. */
export class Patterns extends Records {
  async of({ metalakeId }: Snapshot): Promise<StoredPatterns> {
    const row = await this.prisma.tagPatterns.findUnique({ where: { metalakeId } });
    return row
      ? { patterns: JSON.parse(row.patterns), version: row.version }
      : { patterns: USUAL_PATTERNS, version: 0 };
  }

  /** `version` is that of the patterns that were edited. */
  async save({ metalakeId }: Snapshot, patterns: readonly TagPattern[], version: number): Promise<void> {
    const data = { metalakeId, patterns: JSON.stringify(patterns), version: version + 1 };
    const { count } = await (version === 0
      ? this.prisma.tagPatterns.createMany({ data, skipDuplicates: true })
      : this.prisma.tagPatterns.updateMany({ where: { metalakeId, version }, data }));
    if (count === 0)
      throw new Refusal('stale', 'Someone else has just changed the patterns. Close this, and open them again.');
  }
}
