import type { Inventory, Note } from './inventory';

/** Notes that would repeat by the thousand. Each is made once, at its first place, with a count. */
export class NoteCounter {
  private readonly counts = new Map<string, { kind: Note['kind']; place: string; count: number }>();

  skip(place: string, reason: string): void {
    this.add('skipped', place, reason);
  }

  warn(place: string, reason: string): void {
    this.add('warning', place, reason);
  }

  matched(place: string, reason: string): void {
    this.add('matched', place, reason);
  }

  private add(kind: Note['kind'], place: string, reason: string): void {
    const entry = this.counts.get(reason);
    if (entry) entry.count++;
    else this.counts.set(reason, { kind, place, count: 1 });
  }

  addTo({ notes }: Inventory): void {
    for (const [reason, { kind, place, count }] of this.counts) {
      const times = count > 1 ? ` This is the first of ${count.toLocaleString('en')}.` : '';
      notes.push({ kind, place, reason: reason + times });
    }
  }
}
