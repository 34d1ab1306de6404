/** Why an expression is refused, and how to say the same here. */
import { nearest } from '../nearest';
import { quote } from '../values';
import { SQL_FUNCTIONS } from './functions';

/** Its message completes "The filter ... is refused: ". */
export class NotAllowed extends Error {}

export function refuse(why: string): never {
  throw new NotAllowed(why);
}

const AS_SUBJECT =
  "A test of a role or group is a subject here: put the role or group in the policy's subjects, or in its exceptions";
const AS_ATTRIBUTE =
  "Give people the value as an attribute, and write has_attribute('name', column). The person's name is current_user";
const AS_SPLIT_PART = "For one part of a text write split_part(text, '.', 2), which counts from 1";
const SUBSCRIPT = `a subscript or a field is not allowed. ${AS_SPLIT_PART}`;
const AS_INTERVAL = "Compare with a moved time, as in day >= current_date - INTERVAL '90' DAY";
const AS_TRUNC = "Use date_trunc, as in date_trunc('year', day) = DATE '2027-01-01'";

const FUNCTION_ADVICE: readonly (readonly [RegExp, string])[] = [
  [/member|role|group|^is_granted/, AS_SUBJECT],
  [/\.|setting|context|attr|claim|jwt|session|user|^getvariable$/, AS_ATTRIBUTE],
  [/^(split|string_to_array|element_at|substring_index)$/, AS_SPLIT_PART],
  [/^(date_?(add|sub|diff)|timestamp_?(add|sub|diff)|add_months|age)$/, AS_INTERVAL],
  [/^(extract|date_part|year|month|day|trunc|to_char|date_format)$/, AS_TRUNC],
  [/^(md5|sha1?|hash|digest|hmac|crc32|xxhash64|to_hex|to_utf8|encode)/, 'Write sha256(value), or use the HASH mask'],
  [/^(strpos|position|instr|contains|starts_?with|ends_?with)$/, "Use LIKE, as in name LIKE 'A%'"],
  [/^(to_date|to_timestamp|to_number)$/, 'Write a cast, as in CAST(text AS date)'],
  [/^timezone$/, 'All times are in UTC here'],
];

export function refuseFunction(name: string): never {
  const names = SQL_FUNCTIONS.map((one) => one.name);
  const [near] = nearest(name, names, 1);
  const advice = FUNCTION_ADVICE.find(([pattern]) => pattern.test(name) && !name.startsWith('pg_catalog.'))?.[1];
  const list = `${near ? `Did you mean ${near}? ` : ''}Those allowed are ${names.join(', ')}`;
  return refuse(`the function ${quote(name)} is not allowed. ${advice ?? list}`);
}

const OPERATOR_ADVICE: readonly (readonly [RegExp, string])[] = [
  [/^==$/, 'Write ='],
  [/^<=>$/, 'Write IS NOT DISTINCT FROM'],
  [/^!?~\*?$/, "Write regexp_like(text, 'pattern'), or use LIKE or ILIKE"],
  [/^->$/, "There are no lambdas and no JSON. In regexp_replace, '$1' stands for a group; rpad and repeat fill a text"],
];

export function refuseOperator(operator: string): never {
  const advice = OPERATOR_ADVICE.find(([pattern]) => pattern.test(operator))?.[1];
  return refuse(`the operator ${quote(operator)} is not allowed${advice ? `. ${advice}` : ''}`);
}

/** By the type of PostgreSQL's node. */
export const REFUSED_NODES = new Map([
  [
    'SubLink',
    "a subquery is not allowed. Add its table to its connection as an entitlement table, which gives each person their values as an attribute, and write has_attribute('name', column)",
  ],
  ['A_Indirection', SUBSCRIPT],
  ['ParamRef', `a parameter is not allowed. ${AS_ATTRIBUTE}`],
  ['A_ArrayExpr', 'an array is allowed only in = ANY (ARRAY[…]) and <> ALL (ARRAY[…])'],
  ['RowExpr', 'a row of values is not allowed. Compare each column, and join the comparisons with AND'],
  ['CollateClause', 'COLLATE is not allowed. To ignore letter case, use lower or ILIKE'],
  ['MinMaxExpr', 'greatest and least are not allowed, as engines differ on NULL. Use CASE'],
]);

/** Words that PostgreSQL's grammar reads as values of the session. */
export function refuseWord(word: string): never {
  if (/^current_role$/i.test(word)) refuse(`${quote(word)} is not allowed. ${AS_SUBJECT}`);
  const other = /^user$/i.test(word) ? ". The person's name is current_user" : '';
  return refuse(`${quote(word)} is not allowed; if it is a column, put its name in double quotes${other}`);
}

/** For a text that does not parse, because it is in another product's language. `bare` is without what is in quotes. */
export function refuseForeign(bare: string): void {
  if (/\$?\{\{?\s*\w/.test(bare))
    refuse(
      "a Ranger macro is not allowed. The person's name is current_user, and an attribute is has_attribute('name', column)",
    );
  if (/\b(rlike|regexp)\s/i.test(bare)) refuse("RLIKE is not allowed. Write regexp_like(text, 'pattern')");
  if (/\binterval\s+\d/i.test(bare)) refuse("an interval's number goes in single quotes, as in INTERVAL '90' DAY");
  if (/\)\s*\[/.test(bare)) refuse(SUBSCRIPT);
  if (/`.*`/.test(bare)) refuse("a column's name goes in double quotes, not in backticks");
}
