import { hasOnMetalake, lacking, needOn } from '../changes';
import { parseOrRefuse } from '../model/definitions';
import { Refusal } from '../model/faults';
import { TagPatterns, USUAL_PATTERNS, type StoredPatterns } from '../model/tag-patterns';
import { type Actor, rightsIn } from './actor';
import type { Database, Snapshot } from './database';

/** What tags are suggested by. They decide nothing, so they are no part of a state, and changing them makes no revision. */
export class Patterns {
  constructor(private readonly database: Database) {}

  async of({ metalakeId }: Snapshot): Promise<StoredPatterns> {
    const row = await this.database.use((prisma) => prisma.tagPatterns.findUnique({ where: { metalakeId } }));
    return row
      ? { patterns: JSON.parse(row.patterns), version: row.version }
      : { patterns: USUAL_PATTERNS, version: 0 };
  }

  /** `version` is the one that was edited. */
  async save(actor: Actor, live: Snapshot, given: unknown, version: number): Promise<void> {
    if (!hasOnMetalake(rightsIn(actor, live), 'CREATE_TAG'))
      throw lacking('change the patterns of suggested tags', needOn(live.state, 'CREATE_TAG'));
    const { metalakeId } = live;
    const data = { metalakeId, patterns: JSON.stringify(parseOrRefuse(TagPatterns, given)), version: version + 1 };
    const { count } = await this.database.use((prisma) =>
      version === 0
        ? prisma.tagPatterns.createMany({ data, skipDuplicates: true })
        : prisma.tagPatterns.updateMany({ where: { metalakeId, version }, data }),
    );
    if (count === 0)
      throw new Refusal('stale', 'Someone else has just changed the patterns. Close this, and open them again.');
  }
}
