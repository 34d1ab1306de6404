/* The bypasses of the rules that no decision on one table shows. */
import type { EngineSource, EngineView } from '../../../model/engine-views';
import { reachable } from '../../../model/maps';
import { listed, quote } from '../../../model/values';
import type { Access } from '../../../targets/intended';
import type { FoundDrift } from '../../../targets/causes';
import { identitiesFor, isGoverned } from '../identities';
import { Listing } from '../listing';
import { inTurns, trinoName, type TrinoSession, unless } from '../session';
import { readTrinoViews } from '../views';
import { fold, tableKey } from './catalog';
import { ALTERED, heldBy, STATISTICS, viewsIn } from './causes';
import type { CompiledRules } from './compile';
import { KEY_CATALOG } from './key';
import { restrictsColumns } from './limits';
import type { Pair } from './match';
import { errorNameOf } from './probe';

/** How many of a login's extra tables get a drift of their own. One more names the rest. */
const MOST_SINGLED_OUT = 10;

/** How many tables are asked whether their connector keeps statistics. */
const MOST_SAMPLED = 5;

const restricts = ({ filter, masks, hidden }: Access, { columns }: EngineSource): boolean =>
  filter !== null || [...masks.keys(), ...hidden].some((name) => columns?.includes(fold(name)) ?? true);

export class Bypasses {
  private readonly catalog: string;
  private readonly byKey: ReadonlyMap<string, Pair>;

  constructor(
    private readonly session: TrinoSession,
    private readonly compiled: CompiledRules,
    /** The logins that Trino can be asked as. */
    private readonly askable: ReadonlySet<string>,
  ) {
    this.catalog = compiled.part.catalog;
    this.byKey = new Map(compiled.pairs.map((pair) => [tableKey(pair.theirs), pair]));
  }

  /** What a login has beyond its decisions: Trino lists each table on which it has any privilege. */
  async extras(login: string): Promise<FoundDrift[]> {
    const { session, catalog } = this;
    const found = (clause: string, cause = ALTERED, givesMore = true, object?: string): FoundDrift =>
      this.askable.has(login)
        ? { severity: 'error', logins: [login], object, givesMore, message: `${quote(login)} ${clause}.`, cause }
        : { severity: 'warning', object, message: `Any name that no user maps to ${clause}.`, cause };
    const can = async (sql: string): Promise<boolean> => !(await errorNameOf(session, sql, login));
    const extra = (await new Listing(session, catalog, login).tables())
      .map(([schema, name]) => ({ schema, name, ours: this.byKey.get(tableKey({ schema, name }))?.ours }))
      .filter(({ ours }) => !ours?.outcomes.some(({ audience }) => audience.has(login)));
    const given = (tables: typeof extra): string =>
      `has privileges that no rollout gave, on ${listed(tables.map(({ schema, name }) => quote(`${schema}.${name}`)).sort())}`;

    const drift: FoundDrift[] = [];
    const held = heldBy(this.askable.has(login) ? quote(login) : 'Any name that belongs to no user', extra.length);
    const singled = extra.filter(({ ours }) => ours).slice(0, MOST_SINGLED_OUT);
    for (const table of singled) {
      const reads = await can(`SELECT 1 FROM ${trinoName(catalog, table.schema, table.name)}`);
      drift.push(found(given([table]), held, reads, table.ours?.fullName));
    }
    const others = extra.filter((table) => !singled.includes(table));
    if (others.length > 0) drift.push(found(given(others), held));
    if (await can(`SELECT 1 FROM TABLE(${trinoName(catalog, 'system', 'query')}(query => 'SELECT 1 AS one'))`))
      drift.push(found('can call the table function system.query, which reads round every rule'));
    if (this.compiled.key && (await can(`SELECT ${this.compiled.key}`)))
      drift.push({ ...found('can read the key of the HASH mask'), severity: 'error' });
    const { valueTable } = this.compiled;
    if (valueTable && (await can(`SELECT vals FROM ${valueTable.table}`)))
      drift.push({ ...found("can read other people's attribute values"), severity: 'error' });
    return drift;
  }

  /** The catalogs that the login sees and no target of its own covers. Such a target withholds its own views. */
  async otherCatalogs(): Promise<string[]> {
    const names = ((await unless('PERMISSION_DENIED', this.session.query<[string]>('SHOW CATALOGS'))) ?? []).flat();
    const others = names.filter((name) => !['system', KEY_CATALOG, this.catalog].includes(name));
    const governed = await inTurns(others, (name) => isGoverned(this.session, name));
    return others.filter((_, i) => !governed[i]);
  }

  /** Views in another catalog that show a login what a restriction here keeps from it. */
  async viewsIn(other: string): Promise<FoundDrift[]> {
    const views = await readTrinoViews(this.session, other);
    const byKey = new Map(views.map((view) => [tableKey(view), view]));
    const viewsRead = ({ reads }: EngineView): EngineView[] =>
      reads.flatMap((source) => (source.catalog ? [] : (byKey.get(tableKey(source)) ?? [])));
    const drift: FoundDrift[] = [];
    for (const view of views) {
      const sources = [...reachable([view], viewsRead).keys()].flatMap(({ reads }) => reads);
      for (const source of sources.filter(({ catalog }) => catalog === this.catalog))
        drift.push(...(await this.through([other, view.schema, view.name], source)));
    }
    return drift;
  }

  private async through(view: readonly string[], source: EngineSource): Promise<FoundDrift[]> {
    const ours = this.byKey.get(tableKey(source))?.ours;
    const logins: string[] = [];
    for (const access of ours?.outcomes ?? []) {
      const login = restricts(access, source)
        ? access.audience.logins.find((name) => this.askable.has(name))
        : undefined;
      if (login && !(await errorNameOf(this.session, `SELECT 1 FROM ${trinoName(...view)}`, login))) logins.push(login);
    }
    if (!ours || logins.length === 0) return [];
    const message = `The view ${quote(view.join('.'))} shows ${listed(logins.map(quote))} what is restricted in ${quote(ours.fullName)}. Link a target for its catalog, or make it SECURITY INVOKER.`;
    return [
      { severity: 'error', object: ours.fullName, logins, givesMore: true, message, cause: viewsIn(view[0] ?? '') },
    ];
  }

  /** No rule keeps a user from the details of their own query, which hold the statistics of each table that it scans. */
  async statistics(): Promise<FoundDrift[]> {
    const isRestricted = ({ ours, theirs }: Pair): boolean =>
      !theirs.isView && ours.outcomes.some((access) => access.filter !== null || restrictsColumns(access));
    const user = identitiesFor(this.catalog).reader;
    for (const { theirs } of this.compiled.pairs.filter(isRestricted).slice(0, MOST_SAMPLED)) {
      const sql = `SHOW STATS FOR ${trinoName(this.catalog, theirs.schema, theirs.name)}`;
      const rows = await this.session.query(sql, { user, readsRows: true });
      if (rows.every((row) => row.at(-1) === null)) continue;
      const message = `Trino keeps statistics of ${quote(this.catalog)}. The details of a user's own query, at /v1/query, give the least and greatest number or date in each column that it scans, hidden rows included. Put enable-stats-calculator=false in its config.properties.`;
      return [{ severity: 'warning', message, cause: STATISTICS }];
    }
    return [];
  }
}
