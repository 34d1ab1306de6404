import { minus, NOBODY, type Task, type UserSet } from '../../../engine';
import { append, groupBy, remember } from '../../../model/maps';
import { byText } from '../../../model/names';
import { distinct, listed, quote } from '../../../model/values';
import type { Intended } from '../../../targets/intended';
import type { RowSecurity } from '../../../targets/target';
import { bind, type BoundTables } from './bind';
import type { BoundTable, Case, RoleOf } from './cases';
import { getsRoles, type Installed, type PgRelation } from './installed';
import { managedRole } from './managed-role';
import { MaskingViews } from './masking-views';
import type { RolloutNote } from './notes';
import { overprivileged, type Situation } from './overprivileged';
import { dropOwn, makeOwn, viewOf } from './own-schema';
import { Planner } from './planner';
import { assignRoles, isUsable, type Members, retireRoles, type Roles } from './roles';
import { foreignSchemaNotes, ownSchema, viewSchemasFor } from './schemas';
import { FailedParts, type RolloutStep } from './steps';

/** The difference between what a database holds and what it should. */
export interface RolloutPlan extends BoundTables {
  readonly steps: readonly RolloutStep[];
  readonly rowSecurity: readonly RowSecurity[];
  /** The logins that the target manages, those of deleted users too. */
  readonly managed: ReadonlySet<string>;
  /** Our schemas, by the schema whose masking views each holds. */
  readonly viewSchemas: ReadonlyMap<string, string>;
  /** The masking view that each table has now, wanted or not. */
  readonly views: ReadonlyMap<BoundTable, PgRelation>;
  /** The tables whose filters or masks it would write anew. */
  readonly outdated: ReadonlySet<BoundTable>;
  /** By attribute, the logins whose values it would write anew. */
  readonly outdatedValues: ReadonlyMap<string, readonly string[]>;
}

export interface PlanOptions {
  readonly isRemoval?: boolean;
  readonly failures?: FailedParts;
}

const membersOf = ({ outcome }: Case): Members => outcome.audience.logins;

/** Everyone who uses something in each schema. */
function* usersBySchema(tables: readonly BoundTable[]): Task<Map<string, Members>> {
  const users = new Map<string, { set: UserSet; logins: string[] }>();
  for (const { relation, cases } of tables) {
    for (const { outcome } of cases) {
      const { audience } = outcome;
      const known = remember(users, relation.schema, () => ({ set: NOBODY, logins: [] as string[] }));
      // Most audiences add nobody, which their sets tell far sooner than their names.
      if (!minus(audience.set, known.set)) continue;
      known.set |= audience.set;
      known.logins = distinct([...known.logins, ...audience.logins]);
    }
    yield;
  }
  return new Map(Array.from(users, ([schema, { logins }]) => [schema, logins.sort(byText)]));
}

function loginNotes(logins: readonly string[], installed: Installed, users: readonly Members[]): RolloutNote[] {
  const barred = logins.filter((login) => !getsRoles(installed, login) && users.some((some) => some.includes(login)));
  const message = `A NOINHERIT login gets none of its roles' rights: ${listed(barred.map(quote))}. Make it INHERIT.`;
  const cause = {
    title: 'Some logins do not get the rights of their roles',
    cure: 'Have the database’s administrator run ALTER ROLE … INHERIT for each login that the finding names.',
  };
  return barred.length > 0 ? [{ severity: 'error', message, logins: barred, cause }] : [];
}

/** A role that would keep too much on something that cannot be changed is given up, which may change the others. */
function* chooseRoles(
  situation: Situation,
  schemaUsers: ReadonlyMap<string, Members>,
): Task<{ roles: Roles; roleOf: RoleOf; givenUp: ReadonlySet<string> }> {
  const { installed, tables, failures } = situation;
  const places = new Map<Members, number[]>();
  for (const [oid, { cases }] of tables) for (const one of cases) append(places, membersOf(one), oid);
  for (const [schema, members] of schemaUsers) append(places, members, installed.schemas.get(schema)?.oid ?? 0);
  const givenUp = new Set<string>();
  for (;;) {
    const roles = yield* assignRoles(places, installed, (role) => isUsable(role, failures) && !givenUp.has(role.name));
    const roleOf: RoleOf = (one) => roles.nameOf(membersOf(one));
    const excess = overprivileged(situation, roleOf).filter((role) => !givenUp.has(role));
    if (excess.length === 0) return { roles, roleOf, givenUp };
    for (const role of excess) givenUp.add(role);
  }
}

/** What takes a table's strongest lock comes late, so that its queries wait for as short a time as can be. */
export function* planRollout(
  intended: Intended,
  installed: Installed,
  { isRemoval = false, failures = new FailedParts() }: PlanOptions = {},
): Task<RolloutPlan> {
  const binding = yield* bind(intended, installed, failures);
  const { logins } = binding;
  const schemaUsers = yield* usersBySchema(binding.tables);
  const tables = new Map(binding.tables.map((bound) => [bound.relation.oid, bound]));
  const views = new MaskingViews(installed, binding.tables);
  const { roles, roleOf, givenUp } = yield* chooseRoles({ installed, tables, views, failures }, schemaUsers);
  const hasAccess = (login: string): boolean => [...schemaUsers.values()].some((users) => users.includes(login));
  const governed = logins.filter((login) => !intended.unmanaged?.has(login) || hasAccess(login));
  const managed = managedRole(installed, intended, governed, failures);
  const planner = new Planner({ installed, tables, views, failures, roleOf, managed, isRemoval });

  const needingViews = binding.tables.filter(({ needsView }) => needsView);
  const masked = groupBy(needingViews, ({ relation }) => relation.schema);
  const viewSchemas = viewSchemasFor(masked.keys(), installed);
  for (const [schema, name] of viewSchemas) planner.createSchema(name, schema, masked.get(schema)?.map(viewOf) ?? []);
  const outdatedValues = yield* makeOwn(planner, intended, binding);
  const schemaRoles = new Map<string, string>();
  for (const [schema, members] of schemaUsers)
    for (const name of [schema, viewSchemas.get(schema) ?? schema]) schemaRoles.set(name, roles.nameOf(members));
  planner.grantSchemas(schemaRoles);
  yield* planner.grantTables();
  yield* planner.defineViews(viewSchemas);
  yield* planner.secureRows();

  const needsOwn = dropOwn(planner, binding);
  planner.dropSchemas(new Set([...viewSchemas.values(), ...(needsOwn ? [ownSchema(installed)] : [])]));

  const { namesManaged, isManagedFixed, isViewLeft, fixedRoles, rowSecurity, outdated } = planner;
  // It is kept without a filter too, as the only record of the logins of deleted users.
  const isKept = namesManaged || (!isRemoval && (schemaUsers.size > 0 || managed.kept !== undefined));
  const needsManaged = isKept || isManagedFixed;
  const spareManaged = isManagedFixed ? [] : installed.managed.filter((role) => !isKept || role !== managed.kept);
  const isNamed = (role: string): boolean => isViewLeft || fixedRoles.has(role) || givenUp.has(role);
  const retired = retireRoles([...roles.spare, ...spareManaged], installed, failures, isNamed);

  const notes = [
    ...loginNotes(logins, installed, [...schemaUsers.values()]),
    ...foreignSchemaNotes(installed),
    ...binding.notes,
    ...planner.notes,
    ...retired.notes,
  ];
  if (binding.tables.some(({ cases }) => cases.some(({ writes, filter }) => writes && filter))) {
    notes.push({ message: 'A writer with a row filter can update and delete only the rows of that filter.' });
  }
  const steps = [...roles.steps, ...(needsManaged ? managed.steps : []), ...planner.steps, ...retired.steps];
  return {
    ...binding,
    managed: managed.logins,
    notes,
    steps,
    rowSecurity,
    viewSchemas,
    views: views.byTable,
    outdated,
    outdatedValues,
  };
}
