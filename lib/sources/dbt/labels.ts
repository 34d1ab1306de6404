import { quote } from '../../model/values';
import type { TagMention } from '../inventory';
import type { NoteCounter } from '../note-counter';
import type { DbtColumn, Node } from './shapes';

type Labelled = Pick<Node, 'tags' | 'meta' | 'source_meta'> & Pick<DbtColumn, 'config'>;
type Meta = Map<string, unknown>;

/** The later of the three places wins. */
export const metaOf = ({ source_meta, meta, config }: Labelled): Meta =>
  new Map([source_meta, meta, config?.meta].flatMap((keys) => Object.entries(keys ?? {})));

/** Why a value of `meta` gives nothing. `certified: false` must not certify, and Jinja turns it into the text `False`. */
function problemWith(value: unknown): string | undefined {
  if (typeof value === 'object' && value !== null) return quote(value);
  const text = String(value ?? '').trim();
  return text === '' ? 'empty' : text.toLowerCase() === 'false' ? 'false' : undefined;
}

export function scalarOf(key: string, value: unknown, place: string, noteCounter: NoteCounter): string | undefined {
  const problem = problemWith(value);
  if (problem === undefined) return String(value);
  noteCounter.skip(place, `The meta key ${quote(key)} is ${problem}, and so gives nothing.`);
}

export function tagsOf(noteCounter: NoteCounter, { tags, config }: Labelled, meta: Meta, place: string): TagMention[] {
  const found: TagMention[] = [];
  for (const tag of new Set([tags ?? [], config?.tags ?? []].flat())) {
    if (typeof tag !== 'string' && typeof tag !== 'number') {
      noteCounter.skip(place, `A tag must be text, not ${quote(tag)}.`);
      continue;
    }
    // No tag's name holds "=", so such a text can only mean what it does in a bundle.
    const [name = '', ...value] = String(tag).split('=');
    found.push({ name, value: value.join('=') || undefined, place });
  }
  for (const [name, given] of meta) {
    const value = scalarOf(name, given, place, noteCounter);
    if (value !== undefined) found.push({ name, value, place });
  }
  return found;
}
