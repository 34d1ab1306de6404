/** The functions of filters and masks. docs/sql.md lists the same, and a test compares the two. */

export interface SqlFunction {
  readonly name: string;
  /** Without brackets if it is written without them. */
  readonly signature: string;
  readonly help: string;
}

/** The pure functions: the fewest and most arguments, their names, and a line of help. */
export const FUNCTIONS = {
  upper: [1, 1, 'text', 'The text in capitals'],
  lower: [1, 1, 'text', 'The text in small letters'],
  length: [1, 1, 'text', 'The number of characters'],
  trim: [1, 1, 'text', 'Without the spaces at both ends'],
  ltrim: [1, 1, 'text', 'Without the spaces at the start'],
  rtrim: [1, 1, 'text', 'Without the spaces at the end'],
  substr: [2, 3, 'text, start[, count]', 'The characters from a position, counted from 1'],
  left: [2, 2, 'text, count', 'The first characters; if the count is negative, all but the last'],
  right: [2, 2, 'text, count', 'The last characters; if the count is negative, all but the first'],
  replace: [3, 3, 'text, from, to', 'Replaces every occurrence'],
  split_part: [3, 3, 'text, separator, n', 'The nth part, from the end if n is negative; empty past the last'],
  repeat: [2, 2, 'text, count', 'The text so many times over'],
  lpad: [2, 3, 'text, length[, fill]', 'Filled on the left, or cut, to that length'],
  rpad: [2, 3, 'text, length[, fill]', 'Filled on the right, or cut, to that length'],
  regexp_replace: [2, 3, "text, 'pattern'[, 'replacement']", 'Replaces every match; $1 stands for the first group'],
  regexp_extract: [2, 3, "text, 'pattern'[, group]", 'The first match, or one of its groups; NULL if there is none'],
  regexp_like: [2, 2, "text, 'pattern'", 'Whether the pattern matches some part of the text'],
  sha256: [1, 1, 'text', 'The unkeyed SHA-256 of its UTF-8, in lower-case hex'],
  sha512: [1, 1, 'text', 'The unkeyed SHA-512 of its UTF-8, in lower-case hex'],
  concat: [1, Infinity, 'a, b, …', 'Joins the values as text, and skips NULL'],
  coalesce: [1, Infinity, 'a, b, …', 'The first value that is not NULL'],
  nullif: [2, 2, 'a, b', 'NULL if the two are equal, else the first'],
  abs: [1, 1, 'number', 'The number without its sign'],
  round: [1, 2, 'number[, places]', 'Rounds halves away from zero; -2 places gives hundreds'],
  floor: [1, 1, 'number', 'Rounds down'],
  ceil: [1, 1, 'number', 'Rounds up'],
  date_trunc: [2, 2, "'unit', time", 'The start of its year, quarter, month, week, day, hour, minute or second'],
} as const;
export type FunctionName = keyof typeof FUNCTIONS;

const described = (name: string, args: string | undefined, help: string): SqlFunction => ({
  name,
  signature: args === undefined ? name : `${name}(${args})`,
  help,
});

/** All that an expression can call, for completion and for the manual. */
export const SQL_FUNCTIONS: readonly SqlFunction[] = [
  described('has_attribute', "'attribute', x", 'Whether x is one of the person’s values; NULL if they have none'),
  described('column_tagged', "'tag'", 'The table’s one column with that tag'),
  described('current_user', undefined, 'The person’s name in Tagwarden'),
  described('current_date', undefined, 'Today, in UTC'),
  described('now', '', 'The present time, in UTC'),
  described('if', 'condition, a[, b]', 'a if the condition is true, else b or NULL'),
  ...Object.entries(FUNCTIONS).map(([name, [, , args, help]]) => described(name, args, help)),
];
