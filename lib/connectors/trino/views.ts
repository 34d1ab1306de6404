import { hash } from 'node:crypto';
import * as z from 'zod';
import type { EngineSource, EngineView } from '../../model/engine-views';
import { groupBy } from '../../model/maps';
import { byText } from '../../model/names';
import { type Definition, readDefinition } from './definition';
import { identitiesFor, INVOKER_MARK, isGoverned } from './identities';
import { Listing, type Named, RAW_COLUMNS } from './listing';
import { inTurns, trinoErrorOf, trinoName, type TrinoSession, trinoText, VALIDATE } from './session';

export interface StoredView {
  readonly schema: string;
  readonly name: string;
  /** The view's SQL, which is empty if Trino does not reveal it. */
  readonly sql: string;
  readonly isMaterialized: boolean;
  /** It is known to read with its reader's rights. */
  readonly isInvoker: boolean;
}

type TableName = readonly [catalog: string, schema: string, name: string];
type Resolver = (view: StoredView, definition: Definition, scanned: readonly TableName[]) => EngineSource[];

/** How many views one statement asks about. */
const BATCH = 50;

const keyOf = (...names: readonly string[]): string => names.join('\0');

/** A statement's rows, or the message with which Trino refused it. */
const answerTo = <Row>(session: TrinoSession, sql: string, user?: string): Promise<Row[] | string> =>
  session.query<Row>(sql, { user }).catch((error) => (trinoErrorOf(error) ? error.message : Promise.reject(error)));

/**
 * Only its owner may ask for a view's `SHOW CREATE`. Under our rules, a view is instead known to be SECURITY INVOKER
 * when Trino puts the `viewer`'s filter on the view's tables.
 */
async function invokersAmong({ session, catalog, user }: Listing, views: readonly Named[]): Promise<Named[]> {
  const { reader, viewer } = identitiesFor(catalog);
  async function isInvoker(view: Named): Promise<boolean> {
    const name = trinoName(catalog, ...view);
    if (user === reader) {
      const answer = await answerTo(session, `${VALIDATE} SELECT 1 FROM ${name}`, viewer);
      return typeof answer === 'string' && answer.includes('stored view') && answer.includes(INVOKER_MARK);
    }
    const answer = await answerTo<[string]>(session, `SHOW CREATE VIEW ${name}`, user);
    // The view's name and comment could hold the same words, so they are taken out.
    const words = typeof answer === 'string' ? '' : String(answer[0]).replace(/'[^']*'|"[^"]*"/g, '');
    return /\sSECURITY (INVOKER|DEFINER) AS\s/.exec(words)?.[1] === 'INVOKER';
  }

  const invokers: Named[] = [];
  for (let from = 0; from < views.length; from += BATCH) {
    const batch = views.slice(from, from + BATCH);
    const all = `${VALIDATE} SELECT 1 FROM ${batch.map((view) => trinoName(catalog, ...view)).join(', ')}`;
    if (user === reader && typeof (await answerTo(session, all, viewer)) !== 'string') continue;
    const answers = await inTurns(batch, isInvoker);
    invokers.push(...batch.filter((_, i) => answers[i]));
  }
  return invokers;
}

/** The catalog's views and materialized views, in order. A table of which Trino cannot tell whether it is one counts as one. */
export async function readStoredViews(listing: Listing): Promise<StoredView[]> {
  const [tables, views, materialized] = await Promise.all([
    listing.tables(),
    listing.views(),
    listing.materializedViews(),
  ]);
  const plain = views.rows.map(([schema, name]): Named => [schema, name]);
  const invokers = new Set((await invokersAmong(listing, plain)).map((view) => keyOf(...view)));
  const stored = new Map<string, StoredView>();
  const add = (schema: string, name: string, sql: string | null, isMaterialized: boolean): void => {
    const key = keyOf(schema, name);
    stored.set(key, { schema, name, sql: sql ?? '', isMaterialized, isInvoker: !isMaterialized && invokers.has(key) });
  };
  for (const [schema, name] of materialized.failed) add(schema, name, '', true);
  for (const [schema, name, type] of tables) if (type !== 'BASE TABLE') add(schema, name, '', false);
  for (const [schema, name, sql] of views.rows) add(schema, name, sql, false);
  for (const [schema, name, sql] of materialized.rows) add(schema, name, sql, true);
  return [...stored].sort(([a], [b]) => byText(a, b)).map(([, view]) => view);
}

const plan = z.object({
  inputTableColumnInfos: z.array(
    z.object({
      table: z.object({ catalog: z.string(), schemaTable: z.object({ schema: z.string(), table: z.string() }) }),
    }),
  ),
});

/** The tables that a query on the view scans, in any catalog. There are none if the view cannot be queried. */
async function scannedBy({ session, catalog, user }: Listing, { schema, name }: StoredView): Promise<TableName[]> {
  const sql = `EXPLAIN (TYPE IO, FORMAT JSON) SELECT * FROM ${trinoName(catalog, schema, name)}`;
  const answer = await answerTo<[string]>(session, sql, user);
  const inputs = typeof answer === 'string' ? [] : plan.parse(JSON.parse(String(answer[0]))).inputTableColumnInfos;
  return inputs.map(({ table }) => [table.catalog, table.schemaTable.schema, table.schemaTable.table]);
}

/** The tables with these names that the login sees in other catalogs. */
async function sameNamedTables({ session, catalog }: Listing, names: ReadonlySet<string>): Promise<TableName[]> {
  if (names.size === 0) return [];
  const sql = `SELECT table_cat, table_schem, table_name FROM system.jdbc.tables
    WHERE table_cat NOT IN ('system', ${trinoText(catalog)}) AND table_name IN (${[...names].map(trinoText).join(', ')})`;
  const answer = await answerTo<TableName>(session, sql);
  return typeof answer === 'string' ? [] : answer;
}

/**
 * Turns the names in a definition into the tables and columns that they can mean. Trino does not tell in which catalog
 * and schema a view was created, so a short name stands for every table that has it.
 */
async function resolverFor(listing: Listing, shortNames: ReadonlySet<string>): Promise<Resolver> {
  const here = listing.catalog;
  const [tables, { rows }, elsewhere] = await Promise.all([
    listing.tables(),
    listing.columns<string[]>('array_agg(column_name ORDER BY ordinal_position)'),
    sameNamedTables(listing, shortNames),
  ]);
  const own = tables.map(([schema, name]): TableName => [here, schema, name]);
  const columnsOf = new Map(rows.map(([schema, name, names]) => [keyOf(here, schema, name), names]));
  const byName = groupBy([...own, ...elsewhere], ([, , name]) => name);

  return (view, { references, names, isOpaque }, scanned) => {
    const self = keyOf(here, view.schema, view.name);
    const found = new Map<string, { node: TableName; isWhole: boolean }>();
    const add = (places: readonly TableName[], isWhole: boolean): void => {
      for (const node of places) {
        const key = keyOf(...node);
        if (key !== self) found.set(key, { node, isWhole: isWhole || (found.get(key)?.isWhole ?? false) });
      }
    };
    const foreign = scanned.filter(([catalog]) => catalog !== here);
    const readsRaw = RAW_COLUMNS.some((name) => names.has(name));
    add(foreign, true);
    let isUnknown = isOpaque;
    for (const { parts, isWhole } of references) {
      const [written = '', schema, catalog] = parts.toReversed();
      // A name such as `orders$partitions` is a connector's table of facts about `orders`.
      for (const name of new Set([written, written.replace(/(?<=.)\$.*/s, '')])) {
        const places: TableName[] =
          catalog !== undefined && schema !== undefined
            ? [[catalog, schema, name]]
            : (byName.get(name) ?? []).filter((node) => node[1] === (schema ?? node[1]));
        add(places, isWhole || readsRaw || name !== written);
        isUnknown ||= !name.includes('$') && foreign.length === 0 && places.every((node) => keyOf(...node) === self);
      }
    }
    if (isUnknown) add(own, true);

    return [...found]
      .sort(([a], [b]) => byText(a, b))
      .map(([key, { node, isWhole }]) => {
        const [catalog, schema, name] = node;
        const columns = isWhole ? [] : (columnsOf.get(key) ?? []).filter((column) => names.has(column));
        return { ...(catalog !== here && { catalog }), schema, name, ...(columns.length > 0 && { columns }) };
      });
  };
}

/**
 * The views and materialized views of a catalog, whose name is in lower case. A SECURITY INVOKER view reads nothing with
 * another's rights. Without `user`, it asks as the `reader` under Tagwarden's rules, and as the login under any others.
 */
export async function readTrinoViews(session: TrinoSession, catalog: string, user?: string): Promise<EngineView[]> {
  const asker = user ?? ((await isGoverned(session, catalog)) ? identitiesFor(catalog).reader : undefined);
  const listing = new Listing(session, catalog, asker);
  const views = (await readStoredViews(listing)).map((view) => {
    const definition = readDefinition(view.sql);
    const short = view.isInvoker ? [] : definition.references.filter(({ parts }) => parts.length < 3);
    return { view, definition, shortNames: short.flatMap(({ parts }) => parts.slice(-1)) };
  });
  if (views.length === 0) return [];
  const sourcesOf = await resolverFor(listing, new Set(views.flatMap(({ shortNames }) => shortNames)));
  return inTurns(views, async ({ view, definition, shortNames }) => {
    const scanned = shortNames.length > 0 ? await scannedBy(listing, view) : [];
    return {
      schema: view.schema,
      name: view.name,
      reads: view.isInvoker ? [] : sourcesOf(view, definition, scanned),
      definitionHash: `trino:${hash('sha256', view.sql)}`,
    };
  });
}
