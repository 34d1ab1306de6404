import type { A_Const, A_Expr, BoolExpr, ColumnRef as PgColumnRef, FuncCall, Node, TypeCast } from 'libpg-query';
import { LIMITS } from '../limits';
import { normalize } from '../names';
import type { ColumnRef } from '../state';
import { parseTime } from '../time';
import { quote } from '../values';
import { isOneOf } from '../vocabulary';
import { COMPARISONS, FUNCTIONS, isLiteral, mayBeBoolean, type FunctionName, type Literal, type Sql } from './tree';

/** Its message completes "The filter ... is refused: ". */
export class NotAllowed extends Error {}

function refuse(why: string): never {
  throw new NotAllowed(why);
}

const REFUSED_NODES = new Map([
  ['SubLink', 'a subquery'],
  ['CaseExpr', 'CASE'],
  ['BooleanTest', 'IS TRUE, IS FALSE or IS UNKNOWN'],
  ['ParamRef', 'a parameter'],
  ['A_ArrayExpr', 'an array'],
  ['RowExpr', 'a row of values'],
  ['CollateClause', 'COLLATE'],
]);

const SYNONYMS = new Map([
  ['substring', 'substr'],
  ['btrim', 'trim'],
  ['char_length', 'length'],
  ['ceiling', 'ceil'],
]);

const dotted = (nodes: Node[] = []): string =>
  nodes.map((node) => ('String' in node ? node.String.sval : '*')).join('.');
const itemsOf = (node?: Node): Node[] => (node && 'List' in node ? (node.List.items ?? []) : []);
const negatedIf = (negated: boolean, operand: Sql): Sql => (negated ? { kind: 'not', operand } : operand);

function constant({ isnull, boolval, sval, ival, fval }: A_Const): Literal {
  // The parser leaves out a value that is zero, false or empty.
  if (isnull) return { kind: 'null' };
  if (boolval) return { kind: 'boolean', value: boolval.boolval ?? false };
  if (sval) return { kind: 'text', value: sval.sval ?? '' };
  if (ival) return { kind: 'number', value: String(ival.ival ?? 0) };
  if (fval?.fval && /^[-+\d.e]+$/i.test(fval.fval)) return { kind: 'number', value: fval.fval };
  return refuse('a literal must be text, a decimal number, TRUE, FALSE, NULL, a date or a timestamp');
}

function nameIn(node: Node | undefined): { name: string; location: number } | undefined {
  const { sval, location = -1 } = node && 'A_Const' in node ? node.A_Const : ({} as A_Const);
  return sval?.sval ? { name: normalize(sval.sval), location } : undefined;
}

function datedConstant({ arg, typeName }: TypeCast): Literal {
  const kind = dotted(typeName?.names).replace(/^pg_catalog\./, '');
  const value = arg && 'A_Const' in arg ? arg.A_Const.sval?.sval : undefined;
  if ((kind !== 'date' && kind !== 'timestamp') || value === undefined || typeName?.arrayBounds || typeName?.typmods) {
    return refuse("a cast is not allowed, but for DATE '2027-01-31' and TIMESTAMP '2027-01-31 09:00:00'");
  }
  const time = parseTime(kind === 'timestamp' && value.length > 10 ? `${value}Z` : value);
  if (typeof time === 'string' || (kind === 'date' && value.length > 10)) refuse(`${quote(value)} is not a ${kind}`);
  return { kind, value };
}

/** Turns PostgreSQL's parse tree into ours. Whatever it does not know, it refuses. */
export class Converter {
  readonly columns = new Map<string, ColumnRef>();
  readonly attributes = new Set<string>();
  /** The tag of each `column_tagged`, by the byte offset of its literal. */
  readonly tags = new Map<number, string>();
  private depth = 0;

  /** `tokens`: the text of each token, by its byte offset. */
  constructor(private readonly tokens: ReadonlyMap<number, string>) {}

  convert(node: Node | undefined): Sql {
    if (++this.depth > LIMITS.sqlDepth) refuse(`it nests more than ${LIMITS.sqlDepth} levels deep`);
    const sql = this.dispatch(node ?? refuse('an operator lacks a value'));
    this.depth--;
    return sql;
  }

  private dispatch(node: Node): Sql {
    if ('A_Const' in node) return constant(node.A_Const);
    if ('TypeCast' in node) return datedConstant(node.TypeCast);
    if ('ColumnRef' in node) return this.column(node.ColumnRef);
    if ('BoolExpr' in node) return this.logic(node.BoolExpr);
    if ('A_Expr' in node) return this.operation(node.A_Expr);
    if ('FuncCall' in node) return this.functionCall(node.FuncCall);
    if ('CoalesceExpr' in node) return this.call('coalesce', node.CoalesceExpr.args ?? []);
    if ('NullTest' in node) {
      const { arg, nulltesttype } = node.NullTest;
      return negatedIf(nulltesttype === 'IS_NOT_NULL', { kind: 'isNull', operand: this.convert(arg) });
    }
    if ('SQLValueFunction' in node) {
      const { op, location } = node.SQLValueFunction;
      if (op === 'SVFOP_CURRENT_USER') return { kind: 'current_user' };
      if (op === 'SVFOP_CURRENT_DATE') return { kind: 'current_date' };
      refuse(`${this.word(location)} is not allowed; if it is a column, put its name in double quotes`);
    }
    const [type = '', body] = Object.entries(node)[0] ?? [];
    return refuse(`${REFUSED_NODES.get(type) ?? this.word((body as { location?: number }).location)} is not allowed`);
  }

  private word(location = -1): string {
    const token = this.tokens.get(location);
    return token === undefined ? 'that kind of expression' : quote(token);
  }

  private column({ fields, location = -1 }: PgColumnRef): Sql {
    if (fields?.length !== 1) refuse(`${quote(dotted(fields))} is a qualified name; write the column's name alone`);
    // From the token, because the parser lowers the case of a name and cuts it at 63 bytes.
    const token = this.tokens.get(location) ?? '';
    if (/^u&"/i.test(token)) refuse('Unicode escapes in a name are not allowed');
    const quoted = token.startsWith('"');
    const column = { name: normalize(quoted ? token.slice(1, -1).replaceAll('""', '"') : token), quoted };
    this.columns.set(token, column);
    return { kind: 'column', ...column };
  }

  private logic({ boolop, args = [] }: BoolExpr): Sql {
    const operands = args.map((arg) => this.convert(arg));
    if (!operands.every(mayBeBoolean)) refuse('AND, OR and NOT take conditions, which are true or false');
    if (boolop === 'NOT_EXPR' && operands[0]) return { kind: 'not', operand: operands[0] };
    return { kind: boolop === 'AND_EXPR' ? 'and' : 'or', operands };
  }

  private operation({ kind, name, lexpr, rexpr, location }: A_Expr): Sql {
    const operator = dotted(name);
    switch (kind) {
      case 'AEXPR_OP':
        if (operator === '||') return { kind: 'append', left: this.convert(lexpr), right: this.convert(rexpr) };
        if (!isOneOf(COMPARISONS, operator)) refuse(`the operator ${quote(operator)} is not allowed`);
        return { kind: 'compare', operator, left: this.convert(lexpr), right: this.convert(rexpr) };
      case 'AEXPR_IN': {
        const operand = this.convert(lexpr);
        const list = itemsOf(rexpr).map((item) => this.convert(item));
        if (!list.every(isLiteral)) refuse('IN takes a list of literals only');
        return negatedIf(operator === '<>', { kind: 'in', operand, list });
      }
      case 'AEXPR_LIKE':
        return negatedIf(operator === '!~~', { kind: 'like', operand: this.convert(lexpr), ...this.pattern(rexpr) });
      case 'AEXPR_BETWEEN':
      case 'AEXPR_NOT_BETWEEN': {
        const [low, high] = itemsOf(rexpr);
        const range = { operand: this.convert(lexpr), low: this.convert(low), high: this.convert(high) };
        return negatedIf(kind === 'AEXPR_NOT_BETWEEN', { kind: 'between', ...range });
      }
      case 'AEXPR_NULLIF':
        return this.call('nullif', [lexpr, rexpr]);
      default:
        return refuse(`the kind of comparison at ${this.word(location)} is not allowed`);
    }
  }

  /** The parser spells `p ESCAPE e` as a call. */
  private pattern(node?: Node): { pattern: Sql; escape?: string } {
    if (!node || !('FuncCall' in node) || dotted(node.FuncCall.funcname) !== 'pg_catalog.like_escape') {
      return { pattern: this.convert(node) };
    }
    const [pattern, escape, ...rest] = (node.FuncCall.args ?? []).map((arg) => this.convert(arg));
    if (!pattern || escape?.kind !== 'text' || [...escape.value].length !== 1 || rest.length > 0) {
      refuse('ESCAPE takes one character');
    }
    return { pattern, escape: escape.value };
  }

  private functionCall({ funcname, args = [], funcformat, location, ...extras }: FuncCall): Sql {
    // The parser itself qualifies the functions that have syntax of their own, such as TRIM.
    const written = funcformat === 'COERCE_SQL_SYNTAX' ? dotted(funcname?.slice(1)) : dotted(funcname);
    const name = SYNONYMS.get(written) ?? written;
    if (Object.keys(extras).length > 0) refuse(`${this.word(location)} takes plain arguments only`);
    if (name === 'has_attribute') return this.hasAttribute(args);
    if (name === 'column_tagged') return this.taggedColumn(args);
    if (!Object.hasOwn(FUNCTIONS, name)) {
      refuse(`the function ${quote(written)} is not allowed. Those allowed are ${Object.keys(FUNCTIONS).join(', ')}`);
    }
    const call = this.call(name as FunctionName, args);
    // With text there, PostgreSQL would match a regular expression.
    if (name === 'substr' && call.args.slice(1).some(({ kind }) => kind === 'text')) refuse('substr takes positions');
    return call;
  }

  private hasAttribute([first, operand, ...rest]: Node[]): Sql {
    const attribute = nameIn(first)?.name;
    if (!attribute || !operand || rest.length > 0)
      refuse(
        "has_attribute takes an attribute's name in single quotes and a value, as in has_attribute('region', region)",
      );
    this.attributes.add(attribute);
    return { kind: 'hasAttribute', attribute, operand: this.convert(operand) };
  }

  private taggedColumn([first, ...rest]: Node[]): Sql {
    const tag = nameIn(first);
    if (!tag || rest.length > 0)
      refuse("column_tagged takes a tag's name in single quotes, as in column_tagged('region')");
    this.tags.set(tag.location, tag.name);
    return { kind: 'taggedColumn', tag: tag.name };
  }

  private call(name: FunctionName, args: (Node | undefined)[]): Sql & { kind: 'call' } {
    const [fewest, most] = FUNCTIONS[name];
    if (args.length < fewest || args.length > most) {
      const wanted = most === fewest ? fewest : `${fewest} or ${most === Infinity ? 'more' : most}`;
      refuse(`${name} takes ${wanted} argument${most === 1 ? '' : 's'}, not ${args.length}`);
    }
    return { kind: 'call', name, args: args.map((arg) => this.convert(arg)) };
  }
}
