/** In words, how one person's read of one leaf differs between two states. */
import { contradictionIn, filterPhrase } from '../../model/filter-words';
import { maskPhrase, textOfPhrase } from '../../model/sentence';
import type { Sql } from '../../model/sql/tree';
import type { AccessRequest } from '../../model/state';
import { abridged, distinct, listed } from '../../model/values';
import { renamesBetween, requestBefore } from '../counterparts';
import { engineOf } from '../engine';
import { filterOf, inSpellingOrder, maskOf, treeOfClauses } from '../filling';
import { valueChange } from '../moved-users';
import { ObjectEvaluator } from '../object-evaluator';
import type { Person } from '../person';
import { actionOn, requireObject, requirePerson } from '../request';
import { clausesOf, termsOf } from '../row-filters';
import { changeText, valuesText } from './moves';
import type { StateAt } from './state-at';

/** A row filter, or how a column is shown, without the person's values filled in. */
interface Shown {
  readonly text: string;
  readonly attributes: readonly string[];
}

interface Read {
  readonly person: Person;
  readonly rows: Shown;
  /** `rows` in words, which may leave out values of a long list. */
  readonly words: string;
  /** The filters that `rows` is made of: the words for each, by its SQL. */
  readonly filters: ReadonlyMap<string, string>;
  /** Why no row can pass for this person. */
  readonly contradiction?: string;
  readonly columns: ReadonlyMap<string, Shown>;
}

const plain = (text: string): Shown => ({ text, attributes: [] });

const IN_CLEAR = 'in clear';
const MISSING = plain('no such column');

function wordsFor(tree: Sql, sql: string): string {
  const phrase = filterPhrase(tree);
  return phrase ? textOfPhrase(phrase) : sql;
}

/** `renamed` gives columns their later names. */
function readOf({ state, at }: StateAt, request: AccessRequest, renamed?: ReadonlyMap<string, string>): Read {
  const engine = engineOf(state);
  const [leaf, person] = [requireObject(engine, request.object), requirePerson(engine, request.user)];
  const { context, object } = leaf;
  const evaluator = new ObjectEvaluator(engine, person, at);
  const verdict = evaluator.verdictOn(context, object, actionOn(leaf, request.action));
  const clauses = clausesOf(termsOf(verdict.filters));
  const columns = object.columns.map(({ name, tags }): [string, Shown] => {
    const { hidden, masks } = evaluator.column(context.columnClass(tags), verdict);
    const policy = inSpellingOrder(masks).find(({ effectiveUsers }) => effectiveUsers)?.policy;
    const mask = policy && maskOf(policy, object.columns);
    const attributes = typeof mask === 'object' ? (policy?.sql?.attributes ?? []) : [];
    const shown = hidden
      ? plain('hidden')
      : mask
        ? { text: textOfPhrase(maskPhrase(mask)), attributes }
        : plain(IN_CLEAR);
    return [renamed?.get(name) ?? name, shown];
  });
  const [filter, tree] = [filterOf(clauses, object.columns), treeOfClauses(clauses)];
  return {
    person,
    rows: {
      text: filter ?? 'all',
      attributes: distinct(clauses.flat().flatMap(({ sql }) => sql.attributes)),
    },
    words: filter === null ? 'all' : `where ${wordsFor(tree, filter)}`,
    filters: new Map(clauses.flat().map(({ filter, sql }) => [filter, wordsFor(sql.tree, filter)])),
    contradiction: contradictionIn(tree, (attribute) => person.valuesOf(attribute)),
    columns: new Map(columns),
  };
}

/** Of a filter that is made of many, only those that come and go are named. */
function filterChange(old: Read, now: Read): string {
  const [was, is] = old.words === now.words ? [old.rows.text, now.rows.text] : [old.words, now.words];
  const only = (one: Read, other: Read): string[] =>
    [...one.filters].flatMap(([sql, words]) => (other.filters.has(sql) ? [] : `“${abridged(words)}”`));
  const parts = Object.entries({ adds: only(now, old), drops: only(old, now) }).filter(([, some]) => some.length > 0);
  if (Math.max(old.filters.size, now.filters.size) <= 2) return `${was} → ${is}`;
  if (parts.length === 0) return 'the same filters combine in another way';
  return parts.map(([verb, some]) => `${verb} ${listed(some, 3)}`).join('; ');
}

/** As "rows: region eu → us" and "email: in clear → hashed". The read must be allowed in both states. */
export function differencesOf(before: StateAt, after: StateAt, request: AccessRequest): string[] {
  const former = requestBefore(before.state, after.state, request);
  const renamed = renamesBetween(before.state, after.state).columnsOf(former.object);
  const [old, now] = [readOf(before, former, renamed), readOf(after, request)];
  const lines = (label: string, was: Shown, is: Shown, change = `${was.text} → ${is.text}`): string[] => {
    const values = is.attributes.flatMap((name) => {
      const own = now.person.valuesOf(name);
      if (!was.attributes.includes(name))
        return own.length > 0 ? `their ${name} is ${valuesText(own)}` : `they have no ${name}`;
      const moved = valueChange(old.person.valuesOf(name), own);
      return moved.lost.length + moved.gained.length > 0 ? `${name} ${changeText(moved)}` : [];
    });
    return [...(was.text === is.text ? [] : [change]), ...values].map((line) => `${label}: ${line}`);
  };
  const columns = distinct([...old.columns.keys(), ...now.columns.keys()]).flatMap((name) => {
    const [was = MISSING, is = MISSING] = [old.columns.get(name), now.columns.get(name)];
    const isRestricted = [was, is].some((shown) => shown !== MISSING && shown.text !== IN_CLEAR);
    return isRestricted ? lines(name, was, is) : [];
  });
  const rows = lines('rows', old.rows, now.rows, filterChange(old, now));
  const empty = rows.length > 0 && now.contradiction ? [`rows: none pass, as ${now.contradiction}`] : [];
  return [...rows, ...empty, ...columns];
}
