/**
 * The regular expressions that mean the same in every engine. PostgreSQL takes the longest match, and Trino the first that
 * backtracking finds. The two agree on a row of single characters, each with a greedy count, so only that is allowed.
 */
import { LIMITS } from '../limits';
import { quote } from '../values';
import { refuse } from './refusals';

type Range = readonly [first: number, last: number];

interface Atom {
  readonly ranges: readonly Range[];
  readonly isNegated: boolean;
  readonly least: number;
  readonly most: number;
}

export interface Regex {
  readonly fromStart: boolean;
  readonly toEnd: boolean;
  readonly groups: number;
  /** Between the anchors. Every engine reads it alike, if `.` matches a line break. */
  readonly body: string;
}

const codeOf = (character: string): number => character.codePointAt(0) ?? 0;
const rangesOf = (...pairs: string[]): Range[] =>
  pairs.map((pair) => [codeOf(pair), codeOf(pair.length > 1 && pair[1] === '-' ? pair.slice(2) : pair)]);

const CLASSES = new Map([
  ['d', rangesOf('0-9')],
  ['w', rangesOf('0-9', 'A-Z', '_', 'a-z')],
  ['s', rangesOf('\t-\r', ' ')],
]);
const CONTROLS = new Map(Object.entries({ t: '\t', n: '\n', r: '\r' }));
const PUNCTUATION = /[!-/:-@[-`{-~]/;
/** PostgreSQL's limit. */
const LARGEST_COUNT = 255;

const PIECE = /(\(\?:|[()^$])|(\[\^?\]?(?:\\.|[^\]\\])*\]|\\?.)([*+?]|\{\d+(?:,\d*)?\})?/gsu;

function escaped(text: string): Range[] {
  if (!text.startsWith('\\')) return rangesOf(text);
  const letter = text.slice(1);
  const known = CLASSES.get(letter);
  if (known) return known;
  if (CONTROLS.has(letter) || /^[^\p{L}\p{N}]$/u.test(letter)) return rangesOf(CONTROLS.get(letter) ?? letter);
  return refuse(`${text} is not allowed in a pattern. Write the characters in brackets, as in [A-Za-z]`);
}

function bracketed(inside: string): Range[] {
  if (/\[|&&|^$/.test(inside.replace(/\\./gsu, 'x')))
    refuse('in a pattern, brackets hold characters and ranges only, as in [A-Za-z]. Write \\[ for a bracket');
  return [...inside.matchAll(/(\\?.)(?:-(\\?.))?/gsu)].flatMap(([whole, from = '', to]): Range[] => {
    if (to === undefined) return escaped(from);
    if (/\\[dws]/.test(whole)) return [from, '-', to].flatMap(escaped);
    const [first = 0, last = 0] = [from, to].map((end) => escaped(end)[0]?.[0]);
    return first <= last ? [[first, last]] : refuse(`the range ${quote(whole)} runs backwards`);
  });
}

function charactersOf(text: string): Pick<Atom, 'ranges' | 'isNegated'> {
  if (text === '.') return { ranges: [], isNegated: true };
  if (/^\\[DWS]$/.test(text)) return { ranges: escaped(text.toLowerCase()), isNegated: true };
  if (text === '|')
    refuse('"|" is not allowed in a pattern, as engines choose differently. Use one call for each choice');
  if (/^[*+?{]$/.test(text))
    refuse(
      `in a pattern, ${quote(text)} may only follow one character or a class such as [0-9]. Write \\${text} for the sign itself`,
    );
  if (text === '[') refuse('a "[" in the pattern is not closed');
  if (!text.startsWith('[')) return { ranges: escaped(text), isNegated: false };
  const isNegated = text[1] === '^';
  return { ranges: bracketed(text.slice(isNegated ? 2 : 1, -1)), isNegated };
}

function countsOf(count: string): Pick<Atom, 'least' | 'most'> {
  const spelt = { '': '1', '*': '0,', '+': '1,', '?': '0,1' }[count] ?? count.slice(1, -1);
  const [least = 0, most = least] = spelt.split(',').map((part) => (part === '' ? Infinity : Number(part)));
  if (least > most || least > LARGEST_COUNT || (most > LARGEST_COUNT && !spelt.endsWith(',')))
    refuse(`the count ${count} must rise, and be at most ${LARGEST_COUNT}`);
  return { least, most };
}

function spell({ ranges, isNegated }: Atom): string {
  const one = (code: number): string => String.fromCodePoint(code).replace(PUNCTUATION, '\\$&');
  const inside = ranges.map(([first, last]) => (first === last ? one(first) : `${one(first)}-${one(last)}`));
  if (isNegated) return ranges.length === 0 ? '.' : `[^${inside.join('')}]`;
  return ranges.length === 1 && ranges[0]?.[0] === ranges[0]?.[1] ? inside.join('') : `[${inside.join('')}]`;
}

function overlap(one: Atom, other: Atom): boolean {
  const holds = ({ ranges, isNegated }: Atom, code: number): boolean =>
    ranges.some(([first, last]) => first <= code && code <= last) !== isNegated;
  const edges = [...one.ranges, ...other.ranges].flatMap(([first, last]) => [first, last + 1]);
  return [0, ...edges].some((code) => holds(one, code) && holds(other, code));
}

/** A backtracking engine tries each length of a repeat that the next characters could also match. */
function waysToMatch(atoms: readonly Atom[]): number {
  return atoms.reduce((ways, atom, i) => {
    const rest = atoms.slice(i + 1);
    const next = rest.slice(0, rest.findIndex(({ least }) => least > 0) + 1 || undefined);
    const lengths = Math.min(atom.most - atom.least + 1, LIMITS.sqlText);
    return next.some((other) => overlap(atom, other)) ? ways * lengths : ways;
  }, 1);
}

export function parseRegex(pattern: string): Regex {
  if (pattern === '' || pattern.length > LIMITS.sqlPattern)
    refuse(`a pattern must have from 1 to ${LIMITS.sqlPattern} characters`);
  if (/\(\?(?!:)/.test(pattern.replace(/\\.|\[[^\]]*\]/gsu, 'x')))
    refuse('flags and look-arounds are not allowed in a pattern. To ignore letter case, write [Aa] or use lower');
  const atoms: Atom[] = [];
  let [body, groups, open, fromStart, toEnd] = ['', 0, 0, false, false];
  for (const [, mark, characters = '', count = ''] of pattern.matchAll(PIECE)) {
    if (mark === '^' ? atoms.length > 0 || toEnd : !mark && toEnd)
      refuse('"^" must start a pattern, and "$" must end it. Write \\^ or \\$ for the sign itself');
    if (mark === '^') fromStart = true;
    else if (mark === '$') toEnd = true;
    else if (mark) {
      open += mark === ')' ? -1 : 1;
      if (open < 0) break;
      if (mark === '(') groups++;
      body += mark;
    } else {
      const atom = { ...charactersOf(characters), ...countsOf(count) };
      atoms.push(atom);
      body += spell(atom) + count;
    }
  }
  if (open !== 0) refuse('the round brackets of the pattern do not pair up');
  const size = atoms.reduce((sum, { least, most }) => sum + (most === Infinity ? least + 1 : most), 0);
  if (size > LIMITS.sqlPattern) refuse(`the counts of a pattern may add up to ${LIMITS.sqlPattern} at most`);
  if (waysToMatch(atoms) * (fromStart ? 1 : LIMITS.sqlText) > 4 * LIMITS.sqlText ** 2)
    refuse('the pattern could take too long. Start it with ^, or say what a repeat stops at, as in [^@]*@');
  return { fromStart, toEnd, groups, body };
}

/** Text, and the numbers of groups. Trino's `$1` and PostgreSQL's `\1` both name a group. */
export type Replacement = readonly (string | number)[];

export function parseReplacement(text: string, { groups }: Regex): Replacement {
  if (text.length > LIMITS.sqlReplacement) refuse(`a replacement may have ${LIMITS.sqlReplacement} characters at most`);
  return Array.from(text.matchAll(/[$\\](\d)|\\(&)|\\([$\\])|./gsu), ([whole, digit, all, sign]) => {
    if (digit === undefined) return all ? 0 : (sign ?? whole);
    return Number(digit) <= groups ? Number(digit) : refuse(`the pattern has no group ${digit}`);
  });
}
