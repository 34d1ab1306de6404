import type * as z from 'zod';
import type { Item } from '../../model/origins';
import { type Note, Notes } from '../inventory';
import { type Count, COUNTED, type Counted, type Gone } from './result';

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
  attributes: 'attributes',
};

type Counts = Record<Counted, Record<keyof Count, number>>;

/** What a sync has to say beside its changes. */
export class SyncReport extends Notes {
  readonly counts = Object.fromEntries(COUNTED.map((what) => [what, { read: 0, added: 0, removed: 0 }])) as Counts;
  readonly gone: Gone[] = [];
  /** Whether anything is taken back or dropped, or a view reads other things than before. */
  removesAny = false;
  private readonly said = new Set<string>();

  copy(): SyncReport {
    const copy = new SyncReport([...this.notes]);
    for (const what of COUNTED) Object.assign(copy.counts[what], this.counts[what]);
    return copy;
  }

  /** Each warning or match is kept once, at its first place, since a name can stand in every row of a sheet. */
  protected override add(note: Note): void {
    if (note.kind === 'skipped' || note.kind === 'changed') return super.add(note);
    if (!this.said.has(note.reason)) super.add(note);
    this.said.add(note.reason);
  }

  changed(place: string, reason: string): void {
    this.add({ kind: 'changed', place, reason });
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
