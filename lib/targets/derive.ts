/** Derives the access that an engine should give from the simulator's verdicts. */
import { both, minus, NOBODY, tableVerdicts, type Task, type UserSet } from '../engine';
import { groupBy, remember } from '../model/maps';
import { byText, parseName } from '../model/names';
import type { State } from '../model/state';
import type { TargetMapping, Report } from '../model/targets';
import { findObject } from '../model/tree';
import { quote } from '../model/values';
import { valuesWithin, withValues } from './attribute-values';
import type { Audience } from './audiences';
import { withEngineViews } from './engine-views';
import { Logins, type Unmapped } from './logins';
import { outcomesOf } from './outcomes';
import { schemaNamer } from './schemas';
import type { Survey } from '../model/engine-views';
import type { EngineName, TableAccess, TargetAccess } from './intended';

/** Without a survey's `logins`, every name is one. */
export interface AccessOptions extends Partial<Survey>, Unmapped {
  readonly at: number;
}

/** Tables that the mapping gives one name become one table, which nobody may use. */
function withoutCollisions(tables: readonly TableAccess[], reports: Report[]): TableAccess[] {
  const byName = groupBy(tables, ({ schema, name }) => `${schema}\0${name}`);
  return [...byName.values()].flatMap(([first, ...others]) => {
    if (!first || others.length === 0) return first ?? [];
    const names = [first, ...others].map(({ fullName }) => quote(fullName)).join(' and ');
    reports.push({
      object: first.fullName,
      message: `${names} are one table in the engine, so nobody gets access to it.`,
    });
    return { ...first, outcomes: [] };
  });
}

/** Who may read each of these by the catalog's own `reads`. The catalog may take one for a table. */
function* viewReaders(state: State, catalog: string, views: readonly string[], at: number): Task<Map<string, UserSet>> {
  const readers = new Map(views.map((view) => [view, NOBODY]));
  for (const { object, read } of tableVerdicts(state, catalog, at)) {
    if (readers.has(object.fullName)) readers.set(object.fullName, read);
    yield;
  }
  return readers;
}

const WITHHELD =
  'In the engine this view reads restricted data, which the catalog does not know, so it is withheld. Import the catalog again, then tag or review the view.';

/**
 * Reads the simulator's decisions on a catalog for everyone at once, with what its views really read in the engine.
 * A catalog that has gone has no tables.
 */
export function* intendedAccess(
  state: State,
  mapping: TargetMapping,
  circumstances: AccessOptions,
): Task<TargetAccess> {
  const { at } = circumstances;
  const real = withEngineViews(state, mapping, circumstances);
  const expected = real.unknown.length > 0 ? yield* viewReaders(state, mapping.catalog, real.unknown, at) : undefined;
  const logins = new Logins(state, mapping, circumstances);
  const { audiences, usersOf, unmanaged, skipped } = logins;
  const schemaOf = schemaNamer(mapping);
  const engineNameOf = (fullName: string): EngineName | undefined => {
    const parts = parseName(fullName);
    if (typeof parts === 'string' || parts.leaf === undefined) return undefined;
    const schema = schemaOf(parts.schemas);
    return schema === undefined ? undefined : { schema, name: parts.leaf };
  };
  const reports = [...logins.reports];
  const found: TableAccess[] = [];
  for (const verdict of tableVerdicts(real.state, mapping.catalog, at)) {
    const { id, fullName, type, columns, engineId, reads, formerNames } = verdict.object;
    const place = engineNameOf(fullName);
    if (!place || real.unlisted.has(fullName)) continue;
    const withheld = logins.some(minus(expected?.get(fullName) ?? NOBODY, verdict.read));
    if (withheld) reports.push({ object: fullName, message: WITHHELD, logins: audiences.of(withheld).logins });
    found.push({
      id,
      fullName,
      type: type === 'VIEW' ? 'VIEW' : 'TABLE',
      ...place,
      formerNames: formerNames?.flatMap((former) => (findObject(state, former) ? [] : (engineNameOf(former) ?? []))),
      columns,
      engineId,
      reads,
      outcomes: outcomesOf(verdict, logins),
    });
    yield;
  }

  if (!state.catalogs.has(mapping.catalog)) {
    reports.push({ message: `There is no catalog ${quote(mapping.catalog)} any more, so nobody gets any access.` });
  }
  const tables = withoutCollisions(
    found.sort((a, b) => byText(a.fullName, b.fullName)),
    reports,
  );
  const names = [...usersOf.keys()].sort(byText);
  const access = { tables, logins: names, usersOf, unmanaged, skipped, reports, audiences, mapping };
  return yield* forLogins(yield* withValues(access, state), circumstances.logins);
}

/** Leaves out the logins that the engine lacks, and lists their users as skipped. */
export function* forLogins(access: TargetAccess, known: ReadonlySet<string> | undefined): Task<TargetAccess> {
  const exists = (login: string): boolean => known?.has(login) !== false;
  if (access.logins.every(exists)) return access;
  const { audiences, usersOf } = access;
  const logins = access.logins.filter(exists);
  const existing = audiences.setOf(logins);
  const cut = new Map<Audience, Audience>();
  const tables: TableAccess[] = [];
  for (const table of access.tables) {
    const outcomes = table.outcomes.map(({ audience, ...outcome }) => ({
      ...outcome,
      audience: remember(cut, audience, () => audiences.of(both(audience.set, existing))),
    }));
    tables.push({ ...table, outcomes: outcomes.filter(({ audience }) => audience.set) });
    yield;
  }
  const missing = [...usersOf].flatMap(([login, users]) =>
    exists(login) ? [] : users.map((user) => ({ user, login })),
  );
  return {
    ...access,
    tables,
    logins,
    usersOf: new Map([...usersOf].filter(([login]) => exists(login))),
    attributes: yield* valuesWithin(tables, audiences, access.attributes),
    skipped: [...access.skipped, ...missing].sort((a, b) => byText(a.user, b.user)),
    reports: access.reports
      .map((report) => (report.logins ? { ...report, logins: report.logins.filter(exists) } : report))
      .filter((report) => report.logins?.length !== 0),
  };
}
