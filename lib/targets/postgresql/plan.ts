import { append, remember, type Task } from '../../engine';
import { byText } from '../../model/names';
import { counted, listed, quote } from '../../model/values';
import type { Intended } from '../intended';
import { identifier } from '../sql/postgresql';
import type { RowSecurity } from '../target';
import { bind, type Binding, type Bound, type Case, usesUser } from './bind';
import { type Privilege, regrant, type Wanted } from './grants';
import { type Held, type Relation, type Schema, WRITES } from './held';
import { isSeal, qualified } from './names';
import type { Note } from './notes';
import { assignRoles, type Members } from './roles';
import { changeRowSecurity, concernsUs, lockedOut } from './row-security';
import { createSchema, viewSchemasFor } from './schemas';
import { defineUserFunction, dropUserFunction, userSchema } from './user-name';
import { defineView, emptyView, type RoleOf } from './views';

/** The difference between what a database holds and what it should. */
export interface Plan extends Binding {
  readonly statements: readonly string[];
  readonly rowSecurity: readonly RowSecurity[];
  /** By the schema whose masking views each holds. */
  readonly viewSchemas: ReadonlyMap<string, string>;
  /** The masking view that each table has now, wanted or not. */
  readonly views: ReadonlyMap<Bound, Relation>;
  /** The tables whose filters or masks it would write anew. */
  readonly outdated: ReadonlySet<Bound>;
}

const WRITING: readonly Privilege[] = WRITES.map((privilege) => ({ privilege }));
const USAGE: readonly Privilege[] = [{ privilege: 'USAGE' }];

const membersOf = ({ outcome }: Case): Members => outcome.audience.logins;

/** Always by column, so that a column that is added later is nobody's. */
function privilegesOf({ direct, writes }: Case): Privilege[] {
  const reads = direct.length > 0 ? [{ privilege: 'SELECT', columns: direct.map(({ name }) => name) }] : [];
  return [...reads, ...(writes ? WRITING : [])];
}

/** Everyone who uses something in each schema. */
function* usersBySchema(tables: readonly Bound[]): Task<Map<string, Members>> {
  const lists = new Map<string, Set<Members>>();
  for (const { relation, cases } of tables) {
    for (const one of cases) remember(lists, relation.schema, () => new Set()).add(membersOf(one));
  }
  const users = new Map<string, Members>();
  for (const [schema, audiences] of lists) {
    const logins = new Set<string>();
    for (const members of audiences) for (const login of members) logins.add(login);
    users.set(schema, [...logins].sort(byText));
    yield;
  }
  return users;
}

function loginNotes({ logins }: Intended, held: Held, users: readonly Members[]): Note[] {
  const barred = logins.filter(
    (login) => !held.roles.get(login)?.inherits && users.some((some) => some.includes(login)),
  );
  const message = `A NOINHERIT login gets none of its roles' rights: ${listed(barred.map(quote))}. Make it INHERIT.`;
  return barred.length > 0 ? [{ severity: 'error', message, logins: barred }] : [];
}

class Planner {
  readonly statements: string[] = [];
  readonly notes: Note[] = [];
  readonly rowSecurity: RowSecurity[] = [];
  readonly views = new Map<Bound, Relation>();
  readonly outdated = new Set<Bound>();
  private readonly byOid: Map<number, Bound>;
  /** How many things leave each schema of ours. */
  private readonly leaving = new Map<string, number>();

  constructor(
    private readonly held: Held,
    private readonly tables: readonly Bound[],
    private readonly roleOf: RoleOf,
  ) {
    this.byOid = new Map(tables.map((bound) => [bound.relation.oid, bound]));
  }

  run(statements: readonly string[]): void {
    for (const statement of statements) this.statements.push(statement);
  }

  /** On what is not ours, only the grants to our roles are ours to change. */
  private regrant(on: string, object: Schema | Relation, wanted: Wanted, isOurs = false): void {
    if (object.isManageable)
      this.run(regrant(on, wanted, object, (role) => isOurs || role.startsWith(this.held.prefix)));
  }

  /** `roles`: by schema, the one role that may use it. */
  grantSchemas(roles: ReadonlyMap<string, string>): void {
    const wantedOn = (name: string): Wanted => {
      const role = roles.get(name);
      return new Map(role === undefined ? [] : [[role, USAGE]]);
    };
    for (const schema of this.held.schemas.values()) {
      const { name, serves } = schema;
      this.regrant(`SCHEMA ${identifier(name)}`, schema, wantedOn(name), serves !== undefined);
    }
    for (const name of roles.keys()) {
      if (!this.held.schemas.has(name)) this.run(regrant(`SCHEMA ${identifier(name)}`, wantedOn(name)));
    }
  }

  /** Also takes our grants off whatever is no longer the target's. */
  *grantTables(ourViews: ReadonlySet<Relation>): Task<void> {
    const wanted = new Map<number, Wanted>();
    for (const { relation, cases } of this.tables) {
      wanted.set(relation.oid, new Map(cases.map((one) => [this.roleOf(one), privilegesOf(one)])));
      const writers = cases.filter(({ writes }) => writes);
      for (const oid of relation.sequences) wanted.set(oid, new Map(writers.map((one) => [this.roleOf(one), USAGE])));
    }
    for (const relation of this.held.relations.values()) {
      if (ourViews.has(relation)) continue;
      const on = `${relation.kind === 'S' ? 'SEQUENCE' : 'TABLE'} ${qualified(relation)}`;
      this.regrant(on, relation, wanted.get(relation.oid) ?? new Map());
      yield;
    }
  }

  /** The views in our schemas that we made, or that stand in the place of one that we need. */
  findViews(): Set<Relation> {
    const tables = new Map(this.tables.map((bound) => [qualified(bound.relation), bound]));
    const found = new Set<Relation>();
    for (const view of this.held.relations.values()) {
      const serves = this.held.schemas.get(view.schema)?.serves;
      if (!serves || view.kind !== 'v') continue;
      const bound = tables.get(qualified({ schema: serves, name: view.name }));
      if (!bound?.needsView && !isSeal(view.comment)) continue;
      found.add(view);
      if (bound) this.views.set(bound, view);
    }
    return found;
  }

  *defineViews(ourViews: ReadonlySet<Relation>, schemas: ReadonlyMap<string, string>, isRemoval: boolean): Task<void> {
    const unwanted = new Set(ourViews);
    for (const bound of this.tables) {
      const schema = schemas.get(bound.relation.schema);
      if (!bound.needsView || schema === undefined) continue;
      const view = this.views.get(bound);
      if (view) unwanted.delete(view);
      const defined = defineView(this.held, bound, { schema, name: bound.relation.name }, view, this.roleOf);
      this.run(defined.statements);
      if (defined.isOutdated) this.outdated.add(bound);
      yield;
    }
    for (const view of unwanted) {
      if (view.hasDependents && !isRemoval) {
        this.run(emptyView(this.held, view));
        const message = `The masking view ${qualified(view)} is no longer needed, but something is built on it. It is left, with no rows.`;
        this.notes.push({ severity: 'warning', message });
      } else this.drop(view.schema, [`DROP VIEW ${qualified(view)}`]);
    }
  }

  *secureRows(): Task<void> {
    for (const relation of this.held.relations.values()) {
      const bound = this.byOid.get(relation.oid);
      if (!concernsUs(this.held, relation, bound)) continue;
      const { statements, turnsOn, isOutdated, remarks } = changeRowSecurity(this.held, relation, bound, this.roleOf);
      const object = bound?.table.fullName;
      this.run(statements);
      if (bound && isOutdated) this.outdated.add(bound);
      for (const message of remarks)
        this.notes.push(object ? { object, message } : { message: `${qualified(relation)}: ${message}` });
      if (turnsOn && object) this.rowSecurity.push({ object, lockedOut: lockedOut(this.held, relation) });
      yield;
    }
  }

  /** Each statement drops one thing from a schema of ours. */
  drop(schema: string, statements: readonly string[]): void {
    this.run(statements);
    this.leaving.set(schema, (this.leaving.get(schema) ?? 0) + statements.length);
  }

  dropSchemas(wanted: ReadonlySet<string>): void {
    for (const { name, serves, contents } of this.held.schemas.values()) {
      if (serves === undefined || wanted.has(name)) continue;
      const left = contents - (this.leaving.get(name) ?? 0);
      if (left === 0) this.run([`DROP SCHEMA ${identifier(name)}`]);
      else
        this.notes.push({ message: `Our schema ${quote(name)} stays, as it still holds ${counted(left, 'object')}.` });
    }
  }
}

/** What takes a table's strongest lock comes late, so that its queries wait for as short a time as can be. */
export function* planRollout(intended: Intended, held: Held, isRemoval = false): Task<Plan> {
  const binding = yield* bind(intended, held);
  const { tables } = binding;
  const cases = tables.flatMap((bound) => bound.cases);
  const schemaUsers = yield* usersBySchema(tables);

  const places = new Map<Members, number[]>();
  for (const { relation, cases } of tables) for (const one of cases) append(places, membersOf(one), relation.oid);
  for (const [schema, members] of schemaUsers) append(places, members, held.schemas.get(schema)?.oid ?? 0);
  const roles = yield* assignRoles(places, held);
  const planner = new Planner(held, tables, (one) => roles.nameOf(membersOf(one)));
  planner.run(roles.first);

  const masked = tables.filter(({ needsView }) => needsView).map(({ relation }) => relation.schema);
  const viewSchemas = viewSchemasFor(new Set(masked), held);
  const schemaRoles = new Map<string, string>();
  for (const [schema, members] of schemaUsers) {
    const views = viewSchemas.get(schema);
    if (views !== undefined) planner.run(createSchema(held, views, schema));
    for (const name of [schema, views ?? schema]) schemaRoles.set(name, roles.nameOf(members));
  }
  planner.grantSchemas(schemaRoles);

  const named = new Set([...new Set(cases.filter(usesUser).map(membersOf))].flat());
  if (named.size > 0)
    planner.run([...createSchema(held, userSchema(held), ''), ...defineUserFunction(held, intended, named)]);

  const ourViews = planner.findViews();
  yield* planner.grantTables(ourViews);
  yield* planner.defineViews(ourViews, viewSchemas, isRemoval);
  yield* planner.secureRows();
  if (named.size === 0) planner.drop(userSchema(held), dropUserFunction(held));
  planner.dropSchemas(new Set([...viewSchemas.values(), ...(named.size > 0 ? [userSchema(held)] : [])]));
  planner.run(roles.last);

  const notes = [
    ...loginNotes(intended, held, [...schemaUsers.values()]),
    ...binding.notes,
    ...planner.notes,
    ...roles.notes,
  ];
  if (cases.some(({ writes, filter }) => writes && filter)) {
    notes.push({ message: 'A writer with a row filter can update and delete only the rows of that filter.' });
  }
  const { statements, rowSecurity, views, outdated } = planner;
  return { ...binding, notes, statements, rowSecurity, viewSchemas, views, outdated };
}
