import type { PeopleFact } from '../../../changes/visible-definitions';
import { remember } from '../../../model/maps';
import { columnName } from '../../../model/names';
import { type Item, keyOf, tagTextOf } from '../../../model/origins';
import { listed, quote } from '../../../model/values';
import type { Note, Withdrawal } from '../../inventory';

/** The thing that has an item, by its name. */
export interface ItemHolder {
  readonly kind: Withdrawal['from'];
  readonly name: string;
}

interface Hold extends ItemHolder {
  readonly item: Item;
  /** The restrictions that the item is kept for, each as a sentence names it. */
  readonly restrictions: Set<string>;
}

const keyFor = ({ kind, name }: ItemHolder, item: Item): string => `${kind}\0${name}\0${keyOf(item)}`;

const wholeTag = ({ ref, column }: Item): Item => ({ list: 'tags', ref, column });

const WORDS: Partial<Record<Item['list'], string>> = {
  in: 'Its place in the collection',
  users: 'The member',
  groups: 'The member group',
  roles: 'The role',
  reads: 'What it reads of',
  attributes: 'The value',
};

/** Whether a note reveals a group's members, a role's holders, or a user's or a group's values. */
export function factIn({ kind, place, reason }: Note): PeopleFact | undefined {
  const isOf = (list: Item['list']): boolean => kind === 'kept' && reason.startsWith(`${WORDS[list]} "`);
  if (isOf('users') || isOf('groups')) return 'members';
  if (kind === 'changed' || isOf('attributes')) return place.startsWith('user ') ? 'attributes' : 'group';
  return isOf('roles') ? 'holders' : undefined;
}

function wordsFor(item: Item): string {
  if (item.list === 'tags') return `The tag ${quote(tagTextOf(item))}`;
  if (item.list === 'owners') return `The ${item.detail} ${quote(item.ref)}`;
  if (item.list === 'attributes') return `${WORDS.attributes} ${quote(item.detail)} of ${quote(item.ref)}`;
  return `${WORDS[item.list]} ${quote(item.ref)}`;
}

function placeOf({ kind, name, item: { column } }: Hold): string {
  if (kind !== 'object') return `${kind} ${quote(name)}`;
  return column === undefined ? name : columnName(name, column);
}

/** What an import does not take back or drop, because that would lift a restriction. It stays the source's. */
export class Holds {
  private readonly items = new Map<string, Hold>();
  private readonly frozen = new Set<string>();
  /** Why each object or column is not dropped, by its full name. */
  private readonly undropped = new Map<string, string>();

  get size(): number {
    return this.items.size + this.frozen.size + this.undropped.size;
  }

  keep(holder: ItemHolder, item: Item, restriction: string): void {
    const hold = remember(this.items, keyFor(holder, item), () => ({ ...holder, item, restrictions: new Set() }));
    hold.restrictions.add(restriction);
  }

  keeps(holder: ItemHolder, item: Item): boolean {
    return this.items.size > 0 && this.items.has(keyFor(holder, item));
  }

  /** The tag also takes no new value there, since the new value is what would lift the restriction. */
  freeze(holder: ItemHolder, tag: Item): void {
    this.frozen.add(keyFor(holder, wholeTag(tag)));
  }

  isFrozen(holder: ItemHolder, item: Item): boolean {
    return this.frozen.size > 0 && item.list === 'tags' && this.frozen.has(keyFor(holder, wholeTag(item)));
  }

  keepFromDropping(fullName: string, because: string): void {
    this.undropped.set(fullName, because);
  }

  whyNotDropped(fullName: string): string | undefined {
    return this.undropped.get(fullName);
  }

  *notes(): Generator<Note> {
    for (const hold of this.items.values()) {
      const step = this.isFrozen(hold, hold.item)
        ? 'has a new value in the source. Taking that'
        : 'is no longer given. Removing it';
      const reason = `${wordsFor(hold.item)} ${step} would lift ${listed([...hold.restrictions], 3)}.`;
      yield { kind: 'kept', place: placeOf(hold), reason };
    }
    for (const [place, because] of this.undropped)
      yield { kind: 'kept', place, reason: `Dropping it could lift a restriction, as ${because}.` };
  }
}
