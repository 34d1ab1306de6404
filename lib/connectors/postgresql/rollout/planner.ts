import type { Task } from '../../../engine';
import { counted, quote } from '../../../model/values';
import { REFUSED_PART } from '../../../targets/causes';
import type { RowSecurity } from '../../../targets/target';
import { identifier } from '../dialect';
import { type BoundTable, privilegesOf } from './cases';
import { type PgPrivilege, regrant, type Wanted } from './grants';
import { granteesOf, type PgRelation, type PgSchema } from './installed';
import { PUBLIC, qualified } from './names';
import { LEFT_BEHIND, type RolloutNote } from './notes';
import { isPastRevoking, rolesOn, type Situation } from './overprivileged';
import { ownTablesIn } from './own-tables';
import { changeRowSecurity, concernsUs, isFilterInForce, isMarker, type RowSecurityContext } from './row-security';
import { createSchema } from './schemas';
import { type RolloutPart, type RolloutStep, stepsOf } from './steps';
import { defineView, emptyView, servedBy, viewGrants } from './views';

const USAGE: readonly PgPrivilege[] = [{ privilege: 'USAGE' }];

type PlannerContext = Situation & RowSecurityContext;

/** Works out the steps for schemas, tables and views. A part that has failed is left as it is, and closed by grants. */
export class Planner {
  readonly steps: RolloutStep[] = [];
  readonly notes: RolloutNote[] = [];
  readonly rowSecurity: RowSecurity[] = [];
  /** The tables whose filters or masks differ from the wanted ones. */
  readonly outdated = new Set<BoundTable>();
  /** Some policy names the role of the managed logins, and some such policy cannot be changed now. */
  namesManaged = false;
  isManagedFixed = false;
  /** A masking view that cannot be changed now may name any role, or anything else of ours. */
  isViewLeft = false;
  /** The roles in grants and policies that cannot be changed now. */
  readonly fixedRoles = new Set<string>();
  private readonly noted = new Set<PgRelation>();
  /** How many things leave each schema of ours. */
  private readonly leaving = new Map<string, number>();
  /** Our schemas that this rollout creates, each with the parts that need it. */
  private readonly made = new Map<string, RolloutPart[]>();

  /** The tables in our own schema, whose grants and policies are planned where they are defined. */
  private readonly ownTables: readonly PgRelation[];

  constructor(readonly context: PlannerContext) {
    this.ownTables = ownTablesIn(context.installed);
  }

  run(statements: readonly string[], ...parts: readonly RolloutPart[]): void {
    for (const step of stepsOf(statements, ...parts)) this.steps.push(step);
  }

  /** One note for each table, however many of its parts are left. */
  private leave(relation: PgRelation, cause: string, bound = this.context.tables.get(relation.oid)): void {
    const subject = bound?.relation ?? relation;
    const message = `${qualified(subject)} could not be brought up to date, so it is closed to those whose access to it changes. ${cause}`;
    if (this.noted.has(subject)) return;
    this.noted.add(subject);
    this.notes.push({
      severity: 'error',
      cause: REFUSED_PART,
      isFault: true,
      message,
      ...(bound && { object: bound.table.fullName }),
    });
  }

  /** On what is not ours, only the grants to our roles are ours to change. */
  private regrant(on: string, object: PgSchema | PgRelation, wanted: Wanted, isOurs = false): string[] {
    return regrant(on, wanted, object, (role) => isOurs || role.startsWith(this.context.installed.prefix));
  }

  /** Makes a missing schema of ours, but only for the parts that have not failed. Returns whether it then exists. */
  createSchema(name: string, serves: string, parts: readonly RolloutPart[]): boolean {
    const { installed, failures } = this.context;
    const statements = createSchema(installed, name, serves);
    const live = parts.filter((part) => failures.causeOf(part) === undefined);
    if (statements.length === 0 || live.length === 0) return statements.length === 0;
    this.run(statements, ...live);
    this.made.set(name, live);
    return true;
  }

  /** `roles`: by schema, the one role that may use it. */
  grantSchemas(roles: ReadonlyMap<string, string>): void {
    const { installed, failures } = this.context;
    const wantedOn = (name: string): Wanted => {
      const role = roles.get(name);
      return new Map(role === undefined ? [] : [[role, USAGE]]);
    };
    for (const schema of installed.schemas.values()) {
      const { name, serves, oid, grants } = schema;
      const statements = this.regrant(`SCHEMA ${identifier(name)}`, schema, wantedOn(name), serves !== undefined);
      const cause = failures.ofGrants(schema);
      if (cause === undefined) {
        this.run(statements, `grants ${oid}`);
        continue;
      }
      for (const role of granteesOf(schema)) this.fixedRoles.add(role);
      const role = roles.get(name);
      const isUsable = grants.some(
        ({ grantee, privilege }) => privilege === 'USAGE' && [PUBLIC, role].includes(grantee),
      );
      const message = `The use of the schema ${quote(name)} could not be granted. ${cause}`;
      if (role !== undefined && !isUsable)
        this.notes.push({ severity: 'error', cause: REFUSED_PART, isFault: true, message });
    }
    for (const [name, parts] of this.made) this.run(regrant(`SCHEMA ${identifier(name)}`, wantedOn(name)), ...parts);
  }

  /** Also takes our grants off whatever is no longer the target's. */
  *grantTables(): Task<void> {
    const { installed, tables, views, roleOf, failures } = this.context;
    const wanted = new Map<number, Wanted>();
    for (const bound of tables.values()) {
      const { relation } = bound;
      const isFixed = failures.ofDefinition(relation) !== undefined && failures.ofGrants(relation) === undefined;
      const cases = isFixed
        ? bound.cases.filter((one) => isFilterInForce(installed, bound, one, roleOf(one)))
        : bound.cases;
      wanted.set(relation.oid, new Map(cases.map((one) => [roleOf(one), privilegesOf(bound, one)])));
      const writers = cases.filter(({ writes }) => writes);
      for (const oid of relation.sequences) wanted.set(oid, new Map(writers.map((one) => [roleOf(one), USAGE])));
    }
    for (const relation of installed.relations.values()) {
      if (views.all.has(relation) || this.ownTables.includes(relation)) continue;
      const on = `${relation.kind === 'S' ? 'SEQUENCE' : 'TABLE'} ${qualified(relation)}`;
      const statements = this.regrant(on, relation, wanted.get(relation.oid) ?? new Map());
      const cause = failures.ofGrants(relation);
      if (cause === undefined) this.run(statements, `grants ${relation.oid}`);
      else {
        for (const role of rolesOn(installed, relation)) this.fixedRoles.add(role);
        const lacksView = !relation.isManageable && tables.get(relation.oid)?.cases.some(({ masks }) => masks.size > 0);
        const isCovered = relation.kind === 'S' && !relation.isManageable;
        if ((statements.length > 0 || lacksView) && !isCovered) this.leave(relation, cause);
      }
      yield;
    }
  }

  /** `schemas`: by the schema whose masking views each holds. */
  *defineViews(schemas: ReadonlyMap<string, string>): Task<void> {
    const { installed, tables, views, roleOf, failures, isRemoval } = this.context;
    for (const bound of tables.values()) {
      const { relation } = bound;
      const schema = schemas.get(relation.schema);
      if (!bound.needsView || schema === undefined) continue;
      const view = views.byTable.get(bound);
      const { statements, isOutdated } = defineView(installed, bound, { schema, name: relation.name }, view, roleOf);
      if (isOutdated) this.outdated.add(bound);
      const cause = statements.length > 0 ? failures.ofView(relation, view) : undefined;
      if (cause === undefined) this.run(statements, `view ${relation.oid}`);
      else this.leaveView(view, cause, bound);
      yield;
    }
    for (const view of views.all.keys()) {
      if (views.wantedFor(view)) continue;
      const isKept = view.hasDependents && !isRemoval;
      const statements = isKept ? emptyView(installed, view) : [`DROP VIEW ${qualified(view)}`];
      const cause = statements.length > 0 ? failures.ofView(undefined, view) : undefined;
      if (cause !== undefined) this.leaveView(view, cause);
      else if (isKept) {
        this.run(statements, `definition ${view.oid}`);
        const message = `The masking view ${qualified(view)} is no longer needed, but something is built on it. It is left, with no rows.`;
        this.notes.push({ severity: 'warning', cause: LEFT_BEHIND, message });
      } else this.drop(view.schema, statements, `definition ${view.oid}`);
    }
  }

  /** Only the roles that it already gives the right rows and values keep their grants on it. */
  private leaveView(view: PgRelation | undefined, cause: string, bound?: BoundTable): void {
    const { installed, views, roleOf, failures } = this.context;
    const subject = bound?.relation ?? view;
    if (subject) this.leave(subject, cause, bound ?? (view && views.all.get(view)));
    if (!view) return;
    this.isViewLeft = true;
    if (isPastRevoking(view, bound?.relation, failures)) return;
    const served = bound && servedBy(installed, bound, view, roleOf);
    const wanted = bound ? [...viewGrants(bound, roleOf)].filter(([role]) => served?.has(role)) : [];
    this.run(regrant(`TABLE ${qualified(view)}`, new Map(wanted), view), `grants ${view.oid}`);
  }

  *secureRows(): Task<void> {
    const { installed, tables, failures } = this.context;
    for (const relation of installed.relations.values()) {
      const bound = tables.get(relation.oid);
      if (!concernsUs(installed, relation, bound) || this.ownTables.includes(relation)) continue;
      const change = changeRowSecurity(this.context, relation, bound);
      const { statements, turnsOn, isOutdated, namesManaged, remarks } = change;
      const object = bound?.table.fullName;
      if (bound && isOutdated) this.outdated.add(bound);
      const cause = statements.length > 0 ? failures.ofDefinition(relation) : undefined;
      if (cause !== undefined) {
        for (const role of relation.policies.flatMap(({ roles }) => roles)) this.fixedRoles.add(role);
        this.isManagedFixed ||= relation.policies.some(isMarker);
        this.leave(relation, cause);
        continue;
      }
      this.run(statements, `definition ${relation.oid}`);
      this.namesManaged ||= namesManaged;
      for (const message of remarks)
        this.notes.push(object ? { object, message } : { message: `${qualified(relation)}: ${message}` });
      if (turnsOn && object) this.rowSecurity.push({ object });
      yield;
    }
  }

  /** Each statement drops one thing from a schema of ours. */
  drop(schema: string, statements: readonly string[], part: RolloutPart): void {
    if (this.context.failures.causeOf(part) !== undefined) return;
    this.run(statements, part);
    this.leaving.set(schema, (this.leaving.get(schema) ?? 0) + statements.length);
  }

  dropSchemas(wanted: ReadonlySet<string>): void {
    for (const { name, serves, contents } of this.context.installed.schemas.values()) {
      if (serves === undefined || wanted.has(name)) continue;
      const left = contents - (this.leaving.get(name) ?? 0);
      if (left === 0) this.drop(name, [`DROP SCHEMA ${identifier(name)}`], `drop schema ${name}`);
      else
        this.notes.push({ message: `Our schema ${quote(name)} stays, as it still holds ${counted(left, 'object')}.` });
    }
  }
}
