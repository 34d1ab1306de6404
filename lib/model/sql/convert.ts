import type { A_Const, A_Expr, BoolExpr, CaseExpr, ColumnRef as PgColumnRef, FuncCall, Node } from 'libpg-query';
import { LIMITS } from '../limits';
import { normalize } from '../names';
import { quote } from '../values';
import { isOneOf } from '../vocabulary';
import { callOf, hashOf, SYNONYMS } from './calls';
import { castOf, dotted, isInterval, numberOf, shifted, withInterval } from './casts';
import { type FunctionName, FUNCTIONS } from './functions';
import { refuse, REFUSED_NODES, refuseFunction, refuseOperator, refuseWord } from './refusals';
import {
  type ColumnRef,
  type Arithmetic,
  COMPARISONS,
  isLiteral,
  type Literal,
  mayBeBoolean,
  OPERATORS,
  type Sql,
} from './tree';

const NULL: Sql = { kind: 'null' };

const SESSION_VALUES = new Map<string | undefined, Sql>([
  ['SVFOP_CURRENT_USER', { kind: 'current_user' }],
  ['SVFOP_SESSION_USER', { kind: 'current_user' }],
  ['SVFOP_CURRENT_DATE', { kind: 'current_date' }],
  ['SVFOP_CURRENT_TIMESTAMP', { kind: 'now' }],
  ['SVFOP_LOCALTIMESTAMP', { kind: 'now' }],
]);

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

function isDate(node: Sql): boolean {
  if (node.kind === 'shift') return node.unit !== 'second' && isDate(node.operand);
  return node.kind === 'current_date' || node.kind === 'date' || (node.kind === 'cast' && node.type.name === 'date');
}

/** Turns PostgreSQL's parse tree into ours. Whatever it does not know, it refuses. */
export class Converter {
  readonly columns = new Map<string, ColumnRef>();
  /** The same, by the byte offset of each place that names one. */
  readonly columnsAt = new Map<number, ColumnRef>();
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
    if (isInterval(node))
      refuse("an interval can only be added to a time or taken from it, as in now() - INTERVAL '1' DAY");
    if ('TypeCast' in node) return castOf(this.convert(node.TypeCast.arg), node.TypeCast.typeName);
    if ('CaseExpr' in node) return this.choice(node.CaseExpr);
    if ('ColumnRef' in node) return this.column(node.ColumnRef);
    if ('BoolExpr' in node) return this.logic(node.BoolExpr);
    if ('A_Expr' in node) return this.operation(node.A_Expr);
    if ('FuncCall' in node) return this.functionCall(node.FuncCall);
    if ('CoalesceExpr' in node) return this.call('coalesce', node.CoalesceExpr.args ?? []);
    if ('NullTest' in node) {
      const { arg, nulltesttype } = node.NullTest;
      return negatedIf(nulltesttype === 'IS_NOT_NULL', { kind: 'isNull', operand: this.convert(arg) });
    }
    if ('BooleanTest' in node) {
      const { arg, booltesttype: test = '' } = node.BooleanTest;
      const operand = this.condition(arg, 'IS TRUE and IS FALSE');
      const tested: Sql = test.endsWith('UNKNOWN')
        ? { kind: 'isNull', operand }
        : { kind: 'is', operand, value: test.endsWith('TRUE') };
      return negatedIf(test.includes('NOT'), tested);
    }
    if ('SQLValueFunction' in node) {
      const { op, location = -1 } = node.SQLValueFunction;
      return SESSION_VALUES.get(op) ?? refuseWord(this.tokens.get(location) ?? '');
    }
    const [type = '', body] = Object.entries(node)[0] ?? [];
    return refuse(REFUSED_NODES.get(type) ?? `${this.word((body as { location?: number }).location)} is not allowed`);
  }

  private condition(node: Node | undefined, takers: string): Sql {
    const sql = this.convert(node);
    return mayBeBoolean(sql) ? sql : refuse(`${takers} take conditions, which are true or false`);
  }

  private choice({ arg, args = [], defresult }: CaseExpr): Sql {
    const operand = arg && { operand: this.convert(arg) };
    const branches = args.map((node) => {
      const { expr, result } = 'CaseWhen' in node ? node.CaseWhen : {};
      return { when: arg ? this.convert(expr) : this.condition(expr, 'WHEN and IF'), result: this.convert(result) };
    });
    return { kind: 'case', ...operand, branches, otherwise: defresult ? this.convert(defresult) : NULL };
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
    this.columnsAt.set(location, column);
    return { kind: 'column', ...column };
  }

  private logic({ boolop, args = [] }: BoolExpr): Sql {
    const operands = args.map((arg) => this.condition(arg, 'AND, OR and NOT'));
    if (boolop === 'NOT_EXPR' && operands[0]) return { kind: 'not', operand: operands[0] };
    return { kind: boolop === 'AND_EXPR' ? 'and' : 'or', operands };
  }

  private operation({ kind, name, lexpr, rexpr, location }: A_Expr): Sql {
    const operator = dotted(name);
    switch (kind) {
      case 'AEXPR_OP':
        if (operator === '||') return { kind: 'append', left: this.convert(lexpr), right: this.convert(rexpr) };
        if (isOneOf(OPERATORS, operator)) return this.arithmetic(operator, lexpr, rexpr);
        if (!isOneOf(COMPARISONS, operator)) refuseOperator(operator);
        return { kind: 'compare', operator, left: this.convert(lexpr), right: this.convert(rexpr) };
      case 'AEXPR_IN':
        return negatedIf(operator === '<>', this.among(lexpr, itemsOf(rexpr)));
      case 'AEXPR_OP_ANY':
      case 'AEXPR_OP_ALL': {
        // PostgreSQL itself writes a list of `varchar` with a cast to `text[]`.
        const { arg, typeName } = rexpr && 'TypeCast' in rexpr ? rexpr.TypeCast : {};
        const array = dotted(typeName?.names) === 'text' ? arg : rexpr;
        const items = array && 'A_ArrayExpr' in array ? array.A_ArrayExpr.elements : undefined;
        if (!items || operator !== (kind === 'AEXPR_OP_ANY' ? '=' : '<>'))
          refuse(
            "ANY and ALL take a list, as in = ANY (ARRAY['a', 'b']). For a person's own list, write has_attribute",
          );
        return negatedIf(operator === '<>', this.among(lexpr, items));
      }
      case 'AEXPR_DISTINCT':
      case 'AEXPR_NOT_DISTINCT':
        return negatedIf(kind === 'AEXPR_NOT_DISTINCT', {
          kind: 'distinct',
          left: this.convert(lexpr),
          right: this.convert(rexpr),
        });
      case 'AEXPR_LIKE':
      case 'AEXPR_ILIKE': {
        const like = { kind: 'like', operand: this.convert(lexpr), ...this.pattern(rexpr) } as const;
        if (kind === 'AEXPR_ILIKE' && /\p{L}/u.test(like.escape ?? ''))
          refuse('the ESCAPE of ILIKE cannot be a letter');
        return negatedIf(operator.startsWith('!'), kind === 'AEXPR_ILIKE' ? { ...like, ignoresCase: true } : like);
      }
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

  private among(node: Node | undefined, items: readonly Node[]): Sql {
    const operand = this.convert(node);
    const list = items.map((item) => this.convert(item));
    if (!list.every(isLiteral)) refuse('IN takes a list of literals only. Compare other values with =, joined by OR');
    return { kind: 'in', operand, list };
  }

  private arithmetic(operator: Arithmetic['operator'], lexpr?: Node, rexpr?: Node): Sql {
    const sign = operator === '+' ? 1 : operator === '-' ? -1 : undefined;
    if (sign && lexpr && isInterval(rexpr)) return withInterval(this.convert(lexpr), sign, rexpr.TypeCast);
    if (sign === 1 && isInterval(lexpr)) return withInterval(this.convert(rexpr), sign, lexpr.TypeCast);
    const [left, right] = [sign && !lexpr ? numberOf(0) : this.convert(lexpr), this.convert(rexpr)];
    if (sign && isDate(left) && right.kind === 'number' && /^-?\d+$/.test(right.value))
      return shifted(left, { amount: sign * Number(right.value), unit: 'day' });
    return { kind: 'arithmetic', operator, left, right };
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
    if (name === 'now') return args.length === 0 ? { kind: 'now' } : refuse('now takes no arguments');
    if (name === 'if') {
      const [expr, result, defresult, ...rest] = args;
      if (!result || rest.length > 0) refuse(`if takes 2 or 3 arguments, not ${args.length}`);
      return this.choice({ args: [{ CaseWhen: { expr, result } }], defresult });
    }
    if (Object.hasOwn(FUNCTIONS, name)) return this.call(name as FunctionName, args);
    return hashOf(name, args, (node) => this.convert(node)) ?? refuseFunction(written);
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

  private call(name: FunctionName, args: readonly (Node | undefined)[]): Sql {
    return callOf(
      name,
      args.map((arg) => this.convert(arg)),
    );
  }
}
