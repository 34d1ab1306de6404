import { type Inventory, type Note, Notes } from './inventory';

/** Notes that would repeat by the thousand. Each is made once, at its first place, with a count. */
export class NoteCounter extends Notes {
  private readonly counts = new Map<string, number>();

  protected override add(note: Note): void {
    const count = this.counts.get(note.reason) ?? 0;
    if (count === 0) super.add(note);
    this.counts.set(note.reason, count + 1);
  }

  addTo({ notes }: Inventory): void {
    for (const { kind, place, reason } of this.notes) {
      const count = this.counts.get(reason) ?? 1;
      const times = count > 1 ? ` This is the first of ${count.toLocaleString('en')}.` : '';
      notes.push({ kind, place, reason: reason + times });
    }
  }
}
