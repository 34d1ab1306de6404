import { LIMITS } from '../../model/limits';
import { normalize } from '../../model/names';
import type { TagPattern, TypeClass } from '../../model/tag-patterns';

/** `customerEMail2`, `CUSTOMER_E_MAIL_2` and `Customer e-mail 2` have the same words. */
const wordsOf = (name: string): string[] =>
  (normalize(name).match(/\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+(?!\p{Ll})|\p{N}+/gu) ?? []).map((word) =>
    word.toLowerCase(),
  );

/** A name that starts so is a flag or a count, whatever follows. */
const LEADING = new Set(
  'is has have can allow allows use uses send show hide num count total n pct percent avg no'.split(' '),
);
/** These words say which value it is, or in what form, but not what kind of data. */
const TRAILING = new Set(
  'raw text txt str string value primary secondary alt home work personal old new clean normalized'.split(' '),
);

const CLASSES: readonly [TypeClass, RegExp][] = [
  ['date', /^(date|timestamp|smalldatetime)/],
  ['text', /^(n?(var)?char|character|(tiny|medium|long|n|ci)?text|string|bpchar|n?clob|inet)/],
  ['number', /^(u?(tiny|small|medium|big)?int(eger|\d|\b)|long|number|numeric|decimal|bignumeric)/],
];

/** A list has the class of its items. Booleans, floats and structures have none. */
function classOf(dataType: string): TypeClass | undefined {
  const type = dataType
    .slice(0, 100)
    .trim()
    .toLowerCase()
    .replace(/^((array|list|nullable|lowcardinality)\s*[<(]\s*)+/, '');
  return CLASSES.find(([, pattern]) => pattern.test(type))?.[0];
}

/** The pieces of a phrase between its stars, each with its words run together. */
type Phrase = readonly string[];

const phraseOf = (text: string): Phrase => text.split('*').map((piece) => wordsOf(piece).join(''));

/** A column's words run together, and where each starts. */
interface Name {
  readonly text: string;
  readonly starts: ReadonlySet<number>;
}

function nameOf(words: readonly string[]): Name {
  const starts = new Set([0]);
  let text = '';
  for (const word of words) starts.add((text += word).length);
  return { text, starts };
}

/** Whether the phrase starts at a word and ends at `end`. Each piece is looked for once, so nothing backtracks. */
function endsAt({ text, starts }: Name, phrase: Phrase, end: number): boolean {
  const last = phrase.at(-1) ?? '';
  if (!text.endsWith(last, end)) return false;
  if (phrase.length === 1) return starts.has(end - last.length);
  let from = -1;
  for (const start of starts)
    if (from < 0 && text.startsWith(phrase[0] ?? '', start)) from = start + (phrase[0]?.length ?? 0);
  for (const piece of phrase.slice(1, -1)) {
    const at = from < 0 ? -1 : text.indexOf(piece, from);
    from = at < 0 ? -1 : at + piece.length;
  }
  return from >= 0 && from <= end - last.length;
}

export interface Hit {
  readonly pattern: TagPattern;
  /** The name that matched, as the pattern spells it. */
  readonly phrase: string;
}

/** A quick test that every name passes which fits a pattern, and few others: it holds the longest piece of a phrase. */
export function prefilterOf(patterns: readonly TagPattern[]): (name: string) => boolean {
  const longest = (phrase: string): string => phraseOf(phrase).reduce((a, b) => (b.length > a.length ? b : a));
  // A piece has only letters, marks and digits, so none needs escaping.
  const anyPiece = new RegExp(patterns.flatMap(({ names }) => names.map(longest)).join('|'));
  // Outside ASCII, a name's lower case can differ from that of its words.
  return (name) => /[^ -~]/.test(name) || anyPiece.test(name.toLowerCase().replace(/[^a-z\d]+/g, ''));
}

/** Finds the pattern that a column's name and type fit. Of several, that whose matching name is longest. */
export function matcherOf(patterns: readonly TagPattern[]): (name: string, dataType?: string) => Hit | undefined {
  const candidates = patterns
    .flatMap((pattern) => {
      const except = pattern.except.map(phraseOf);
      return pattern.names.map((phrase) => ({ hit: { pattern, phrase }, pieces: phraseOf(phrase), except }));
    })
    .sort((a, b) => b.pieces.join('').length - a.pieces.join('').length);

  return (column, dataType) => {
    const all = wordsOf(column);
    if (all.length > 1 && LEADING.has(all[0] ?? '')) return undefined;
    const words = all.slice(-LIMITS.matchedWords);
    const name = nameOf(words);
    const ends = [name.text.length];
    for (const word of words.slice(1).reverse()) {
      if (!TRAILING.has(word) && !/^\d/.test(word)) break;
      ends.push((ends.at(-1) ?? 0) - word.length);
    }
    const excepted = new Map<TagPattern, boolean>();
    return candidates.find(({ hit: { pattern }, pieces, except }) => {
      if (!ends.some((end) => endsAt(name, pieces, end))) return false;
      if (dataType?.trim() && !pattern.types.some((type) => type === classOf(dataType))) return false;
      if (!excepted.has(pattern))
        excepted.set(
          pattern,
          except.some((phrase) => [...name.starts].some((end) => endsAt(name, phrase, end))),
        );
      return !excepted.get(pattern);
    })?.hit;
  };
}

export const isSameWords = (a: string, b: string): boolean => wordsOf(a).join('') === wordsOf(b).join('');
