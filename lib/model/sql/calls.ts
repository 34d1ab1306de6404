/** Checks a call of one of the pure functions, and reads other products' spellings of them. */
import type { Node } from 'libpg-query';
import { isOneOf } from '../vocabulary';
import { dotted } from './casts';
import { type FunctionName, FUNCTIONS } from './functions';
import { refuse } from './refusals';
import { parseRegex, parseReplacement, type Regex, type Replacement } from './regex';
import { type Call, type Sql, TIME_UNITS } from './tree';

export const SYNONYMS = new Map([
  ['substring', 'substr'],
  ['btrim', 'trim'],
  ['char_length', 'length'],
  ['len', 'length'],
  ['ceiling', 'ceil'],
  ['ifnull', 'coalesce'],
  ['nvl', 'coalesce'],
  ['iff', 'if'],
]);

const textIn = (node?: Sql): string | undefined => (node?.kind === 'text' ? node.value : undefined);

export interface Search {
  readonly regex: Regex;
  /** Of `regexp_replace`. */
  readonly replacement: Replacement;
  /** Of `regexp_extract`. */
  readonly group: number;
}

/** What a `regexp_` function looks for. It must be written out, so that it can be checked. */
export function searchOf({ name, args: [, pattern, third] }: Call): Search {
  const regex = parseRegex(textIn(pattern) ?? refuse(`${name} takes its pattern in single quotes`));
  if (!third) return { regex, replacement: [], group: 0 };
  if (name === 'regexp_replace') {
    const text = textIn(third) ?? refuse(`${name} takes its replacement in single quotes`);
    return { regex, replacement: parseReplacement(text, regex), group: 0 };
  }
  const group = third.kind === 'number' && /^\d+$/.test(third.value) ? Number(third.value) : Infinity;
  if (group > regex.groups) refuse(`${name} takes the number of a group, from 0 to ${regex.groups}`);
  return { regex, replacement: [], group };
}

export const unitOf = ({ args: [first] }: Call): (typeof TIME_UNITS)[number] => {
  const unit = textIn(first)?.toLowerCase() ?? '';
  return isOneOf(TIME_UNITS, unit) ? unit : refuse(`date_trunc takes one of '${TIME_UNITS.join("', '")}' first`);
};

export function callOf(name: FunctionName, args: readonly Sql[]): Call {
  if (name === 'regexp_replace' && args.length === 4) {
    if (textIn(args[3]) !== 'g') refuse("regexp_replace takes no flag but 'g'. To ignore letter case, write [Aa]");
    return callOf(name, args.slice(0, 3));
  }
  const [fewest, most] = FUNCTIONS[name];
  if (args.length < fewest || args.length > most) {
    const wanted = most === fewest ? fewest : `${fewest} or ${most === Infinity ? 'more' : most}`;
    refuse(`${name} takes ${wanted} argument${most === 1 ? '' : 's'}, not ${args.length}`);
  }
  const call: Call = { kind: 'call', name, args };
  // With text there, PostgreSQL would match a regular expression.
  if (name === 'substr' && args.slice(1).some(({ kind }) => kind === 'text')) refuse('substr takes positions');
  if (name.startsWith('regexp_')) searchOf(call);
  return name === 'date_trunc' ? { ...call, args: args.with(0, { kind: 'text', value: unitOf(call) }) } : call;
}

function argumentsOf(name: string, node?: Node): Node[] | undefined {
  const { funcname, args } = node && 'FuncCall' in node ? node.FuncCall : {};
  return dotted(funcname) === name ? args : undefined;
}

const isText = (node: Node | undefined, pattern: RegExp): boolean =>
  node !== undefined && 'A_Const' in node && pattern.test(node.A_Const.sval?.sval ?? '');

/** A hash in hex, as Spark, Snowflake, Trino or PostgreSQL spells it. */
export function hashOf(name: string, args: readonly Node[], convert: (node?: Node) => Sql): Sql | undefined {
  const [first, second] = args;
  if (args.length > 2) return undefined;
  if (name === 'sha2') {
    const bits = second ? convert(second) : { kind: 'number', value: '256' };
    const hash = `sha${bits.kind === 'number' ? bits.value : ''}`;
    return hash === 'sha256' || hash === 'sha512' ? callOf(hash, [convert(first)]) : refuse('sha2 takes 256 or 512');
  }
  for (const hash of ['sha256', 'sha512'] as const) {
    const [bytes] = argumentsOf(hash, first) ?? [];
    const [inTrino] = argumentsOf('to_utf8', bytes) ?? [];
    const [inPostgres, encoding] = argumentsOf('convert_to', bytes) ?? [];
    // Trino's hex is in capitals.
    if (name === 'to_hex' && inTrino && !second) return callOf('upper', [callOf(hash, [convert(inTrino)])]);
    if (name === 'encode' && isText(second, /^hex$/i) && isText(encoding, /^utf-?8$/i))
      return callOf(hash, [convert(inPostgres)]);
  }
  return undefined;
}
