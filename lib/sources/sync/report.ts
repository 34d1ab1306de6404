import type * as z from 'zod';
import type { Item } from '../../model/origins';
import type { Note } from '../inventory';
import { type Count, COUNTED, type Counted } from './result';

const COUNTED_AS: Readonly<Record<Item['list'], Counted | undefined>> = {
  itself: 'objects',
  ids: undefined,
  comments: undefined,
  reads: undefined,
  columns: 'columns',
  tags: 'assignments',
  owners: 'owners',
  in: 'placements',
  users: 'members',
  groups: 'members',
  roles: 'members',
};

/** What a sync has to say beside its changes. */
export class SyncReport {
  readonly counts = Object.fromEntries(COUNTED.map((what) => [what, { read: 0, added: 0, removed: 0 }])) as Record<
    Counted,
    Record<keyof Count, number>
  >;
  /** Whether anything is taken back or dropped, or a view reads other things than before. */
  removesAny = false;
  private readonly said = new Set<string>();

  constructor(readonly notes: Note[]) {}

  copy(): SyncReport {
    const copy = new SyncReport([...this.notes]);
    for (const what of COUNTED) Object.assign(copy.counts[what], this.counts[what]);
    return copy;
  }

  /** Returns nothing, so that a look-up can `return report.skip(...)`. */
  skip(place: string, reason: string): undefined {
    this.notes.push({ kind: 'skipped', place, reason });
  }

  /** Each note is kept once, at its first place, since a name can stand in every row of a sheet. */
  tell(kind: 'warning' | 'matched', place: string, reason: string): void {
    if (!this.said.has(reason)) this.notes.push({ kind, place, reason });
    this.said.add(reason);
  }

  /** The text as a state holds it. One that it cannot hold is skipped. */
  checked(schema: z.ZodType<string>, text: string, what: string, place: string): string | undefined {
    const { data, error } = schema.safeParse(text);
    return error ? this.skip(place, `The ${what} is left out. ${error.issues[0]?.message}`) : data;
  }

  count({ list }: Item<unknown>, as: keyof Count): void {
    const what = COUNTED_AS[list];
    if (what) this.counts[what][as]++;
    if (what && as === 'removed') this.removesAny = true;
  }
}
