/** What PostgreSQL's views read. It calls nothing that locks a table, as `pg_get_viewdef` would. */
import { hash } from 'node:crypto';
import type { EngineSource, EngineView } from '../../model/engine-views';
import { append, reachable, remember } from '../../model/maps';
import { mentionFinder, readFunctions, type Reader, type Routine, USED_BY } from './functions';
import { relationIdSql } from './ids';
import { isSystemSchema, MADE_BY } from './marks';
import type { PostgresSession } from './session';

/** $1: how the comments on a masking view and on its schema start. */
const RELATIONS = `
  SELECT c.oid, nspname AS schema, relname AS name, relkind AS kind, ${relationIdSql('c.oid')} AS "engineId",
    EXISTS (SELECT FROM pg_options_to_table(reloptions) WHERE option_name = 'security_invoker' AND option_value ~* '^(t|y|on|1)') AS "isInvoker",
    coalesce(relkind = 'v' AND starts_with(d.description, $1) AND d.xmin = r.xmin
      AND starts_with(obj_description(n.oid, 'pg_namespace'), $1), false) AS "isMasking",
    ARRAY(SELECT inhparent FROM pg_inherits WHERE inhrelid = c.oid) AS parents
  FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    LEFT JOIN pg_rewrite r ON ev_class = c.oid AND rulename = '_RETURN'
    LEFT JOIN pg_description d ON d.classoid = 'pg_class'::regclass AND d.objoid = c.oid AND d.objsubid = 0
  WHERE relkind IN ('r', 'p', 'f', 'v', 'm') ORDER BY nspname, relname`;

/** $1: views. */
const DEFINITIONS = `
  SELECT ev_class AS oid, ev_action::text AS tree, ${USED_BY('pg_rewrite', 'r.oid')}
  FROM pg_rewrite r WHERE rulename = '_RETURN' AND ev_class = ANY ($1::oid[])`;

/** $1: relations. */
const COLUMNS = `
  SELECT attrelid AS oid, json_object_agg(attnum, attname) AS names FROM pg_attribute
  WHERE attrelid = ANY ($1::oid[]) AND attnum > 0 AND NOT attisdropped GROUP BY attrelid`;

/** A stored definition can take hundreds of kilobytes. */
const VIEWS_AT_ONCE = 200;

interface Relation {
  readonly oid: number;
  readonly schema: string;
  readonly name: string;
  readonly kind: string;
  readonly engineId: string;
  readonly isInvoker: boolean;
  readonly isMasking: boolean;
  readonly parents: readonly number[];
}

interface Definition extends Reader {
  readonly hash: string;
}

/** Used as a column's number, this means the whole relation. */
const ALL = 0;

/** In a stored query, `selectedCols` holds each column's number plus this, so the number itself is the whole row. */
const WHOLE_ROW = '7';

/** `pg_depend` does not record a reference to a whole row, such as `to_jsonb(orders)`, beside one to a column. */
function* wholeRows(tree: string): Generator<[number, number]> {
  let relation = 0;
  for (const [, oid, selected] of tree.matchAll(/ :relid (\d+)| :selectedCols \(b([\d ]*)\)/g)) {
    if (oid !== undefined) relation = Number(oid);
    else if (selected?.split(' ').includes(WHOLE_ROW)) yield [relation, ALL];
  }
}

/** The literals that look like queries, as for `crosstab` or `query_to_xml`. Each is stored as its length and its bytes. */
const quotedQueries = (tree: string): string[] =>
  Array.from(tree.matchAll(/ :constvalue \d+ \[ ((?:-?\d+ ){10,})\]/g), ([, bytes = '']) =>
    Buffer.from(bytes.trim().split(' ').slice(4).map(Number)).toString(),
  ).filter((text) => /^\W*(select|table|with)\b/i.test(text));

/** What differs in a stored query when the same view is made again on rebuilt tables. A rename changes nothing in it. */
const INCIDENTAL =
  / :(?:\w*location|stmt_len|\w*list_start|\w*list_end|relid|resorigtbl) -?\d+| :colnames \((?:\\.|[^\\)])*\)/g;

async function readDefinitions(session: PostgresSession, views: readonly Relation[]): Promise<Map<number, Definition>> {
  const definitions = new Map<number, Definition>();
  for (let from = 0; from < views.length; from += VIEWS_AT_ONCE) {
    const oids = views.slice(from, from + VIEWS_AT_ONCE).map(({ oid }) => oid);
    const rows = await session.query<Reader & { oid: number; tree: string }>(DEFINITIONS, [oids]);
    for (const { oid, tree, uses, calls } of rows) {
      const digest = hash('sha256', tree.replace(INCIDENTAL, ''));
      const others = [...uses, ...wholeRows(tree)].filter(([used]) => used !== oid);
      definitions.set(oid, { hash: digest, calls, uses: others, queries: quotedQueries(tree) });
    }
  }
  return definitions;
}

class Lineage {
  private readonly children = new Map<number, number[]>();
  private namedIn: ((text: string) => number[]) | undefined;

  constructor(
    private readonly relations: ReadonlyMap<number, Relation>,
    private readonly definitions: ReadonlyMap<number, Definition>,
    private readonly functions: ReadonlyMap<number, Routine>,
  ) {
    for (const { oid, parents } of relations.values()) for (const parent of parents) append(this.children, parent, oid);
  }

  /**
   * By relation, the numbers of the columns. A `security_invoker` view, a masking view and an ordinary function go by
   * the current user, even under another view. In a materialized view or a `SECURITY DEFINER` function that is the owner.
   */
  usedBy({ kind, isInvoker }: Relation, definition: Definition): Map<number, Set<number>> {
    const asOwner = kind === 'm' ? [definition] : this.functionsUnder(definition).filter(({ isDefiner }) => isDefiner);
    const inner = (reader: Reader): Definition[] =>
      this.usesOf(reader).flatMap(([oid]) =>
        this.relations.get(oid)?.kind === 'v' ? (this.definitions.get(oid) ?? []) : [],
      );
    const readers = reachable<Reader>(asOwner, (reader) => [...inner(reader), ...this.calledBy(reader)]);
    const used = new Map<number, Set<number>>();
    const uses = [...(isInvoker ? [] : definition.uses), ...[...readers.keys()].flatMap((one) => this.usesOf(one))];
    for (const [oid, column] of uses) remember(used, oid, () => new Set()).add(column);
    return used;
  }

  usesOf({ uses, queries = [] }: Reader): Reader['uses'] {
    const named = queries.flatMap((query) => (this.namedIn ??= mentionFinder([...this.relations.values()]))(query));
    return [...uses, ...named.map((oid) => [oid, ALL] as const)];
  }

  /** The functions that it calls, at any depth. */
  functionsUnder(reader: Reader): Routine[] {
    return [...reachable(this.calledBy(reader), (routine) => this.calledBy(routine)).keys()];
  }

  private calledBy({ calls }: Reader): Routine[] {
    return calls.flatMap((oid) => this.functions.get(oid) ?? []);
  }

  /** A child holds some of its parents' rows, and a parent shows its children's. */
  familyOf(oid: number): Relation[] {
    const above = reachable([oid], (child) => this.relations.get(child)?.parents ?? []).keys();
    const below = reachable([oid], (parent) => this.children.get(parent) ?? []).keys();
    return [...new Set([...above, ...below])].flatMap((member) => this.relations.get(member) ?? []);
  }
}

type ColumnNames = Readonly<Record<string, string>>;

/** A view that uses no column, as with `count(*)`, counts as using all. */
function sourceOf(
  { schema, name, engineId, parents }: Relation,
  names: ColumnNames,
  used: ReadonlySet<string> | undefined,
): EngineSource {
  const found = Object.entries(names).filter(([, column]) => used?.has(column));
  const source = { schema, name, engineId, ...(parents.length > 0 && { isChild: true }) };
  if (found.length === 0) return source;
  return { ...source, columns: found.map(([, column]) => column), columnIds: found.map(([id]) => id) };
}

/** Every view and materialized view, but for PostgreSQL's own and our masking views. */
export async function readPostgresViews(session: PostgresSession): Promise<EngineView[]> {
  const all = (await session.query<Relation>(RELATIONS, [MADE_BY])).filter(({ schema }) => !isSystemSchema(schema));
  const relations = new Map(all.map((relation) => [relation.oid, relation]));
  const views = all.filter(({ kind, isMasking }) => (kind === 'v' || kind === 'm') && !isMasking);
  if (views.length === 0) return [];

  const definitions = await readDefinitions(session, views);
  const functions = await readFunctions(session, all, [...definitions.values()]);
  const lineage = new Lineage(relations, definitions, new Map(functions.map((routine) => [routine.oid, routine])));
  const used = [...definitions.values(), ...functions].flatMap((one) => lineage.usesOf(one).map(([oid]) => oid));
  const masking = [...new Set(used)].flatMap((oid) => relations.get(oid) ?? []).filter(({ isMasking }) => isMasking);
  for (const [oid, definition] of await readDefinitions(session, masking)) definitions.set(oid, definition);

  const found = views.flatMap((view) => {
    const definition = definitions.get(view.oid);
    return definition ? { view, definition, used: lineage.usedBy(view, definition) } : [];
  });
  const sources = [...new Set(found.flatMap(({ used }) => [...used.keys()]))].flatMap((oid) => lineage.familyOf(oid));
  const rows = await session.query<{ oid: number; names: ColumnNames }>(COLUMNS, [sources.map(({ oid }) => oid)]);
  const columns = new Map(rows.map(({ oid, names }) => [oid, names]));

  return found.map(({ view: { oid: own, schema, name, engineId }, definition, used }) => {
    // A family shares the names of its columns, but not their numbers.
    const read = new Map<Relation, Set<string> | undefined>();
    for (const [oid, numbers] of used) {
      const names = [...numbers].flatMap((number) => columns.get(oid)?.[number] ?? []);
      for (const member of lineage.familyOf(oid)) {
        if (member.isMasking || member.oid === own) continue;
        const isWhole = numbers.has(ALL) || (read.has(member) && !read.get(member));
        read.set(member, isWhole ? undefined : new Set([...(read.get(member) ?? []), ...names]));
      }
    }
    const reads = Array.from(read, ([source, names]) => sourceOf(source, columns.get(source.oid) ?? {}, names));
    // A view shows something else once a function under it is replaced.
    const called = lineage.functionsUnder(definition).map((routine) => routine.hash);
    const definitionHash = `postgresql:${hash('sha256', [definition.hash, ...called.sort()].join()).slice(0, 32)}`;
    return { schema, name, engineId, reads, definitionHash };
  });
}
