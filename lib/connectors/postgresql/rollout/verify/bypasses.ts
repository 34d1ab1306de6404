import type { Task } from '../../../../engine';
import { groupBy } from '../../../../model/maps';
import { counted, distinct, listed, quote, unlessEmpty } from '../../../../model/values';
import { isOneOf } from '../../../../model/vocabulary';
import { identifier } from '../../dialect';
import { attributeTableIn, defineAttributeTable } from '../attribute-table';
import { type BoundTable, usesUser } from '../cases';
import { defineKeyTable, keyTableIn } from '../hash-key';
import { type PgRole, runsAsInvoker, WRITES } from '../installed';
import type { ExposingRelation } from '../links';
import { isSeal, PUBLIC, qualified } from '../names';
import { USER_FUNCTION } from '../own-functions';
import { foreignPolicies, isFiltered } from '../row-security';
import { isIntact } from '../views';
import { BEHIND, handGrant, powerCause, TAMPERED } from './causes';
import {
  type Bypass,
  byGrantee,
  caseFor,
  type ColumnGrant,
  described,
  doesAll,
  drift,
  isRead,
  readsAll,
  shortOf,
  type Suffices,
  type VerifyContext,
  writesAll,
} from './context';

/** `attribute` is the role's attribute that gives the power, if one does. */
type Power = readonly [what: string, suffices: Suffices, attribute?: string];

/** Predefined roles that reach every table. */
export const PRIVILEGED_ROLES = new Map<string, Power>([
  ['pg_read_all_data', ['can read every table', readsAll]],
  ['pg_write_all_data', ['can write to every table', (_, one) => Boolean(one?.writes && one.fixed.length === 0)]],
  ['pg_read_server_files', ["can read the server's files", doesAll]],
  ['pg_write_server_files', ["can write the server's files", doesAll]],
  ['pg_execute_server_program', ['can run programs on the server', doesAll]],
]);

const HOW: Record<ExposingRelation['how'], string> = {
  child: 'holds some of its rows, as a partition or child',
  parent: 'shows its rows, as its parent',
  view: 'reads it with the rights of its own owner',
};

function bypassAttributeOf(role: PgRole, createRoleReachesAll: boolean): Power | undefined {
  if (role.isSuperuser) return ['is a superuser, whom no grant, filter or mask binds', doesAll, 'SUPERUSER'];
  if (role.replicates) return ['has REPLICATION, and can copy the whole database', readsAll, 'REPLICATION'];
  if (role.createsRoles && createRoleReachesAll)
    return ['has CREATEROLE, and can make itself a member of any role', doesAll, 'CREATEROLE'];
  if (role.bypassesRowSecurity)
    return ['has BYPASSRLS, so no row filter binds it', (_, one) => !one?.filter, 'BYPASSRLS'];
  return undefined;
}

/** Roles whose attributes bypass every table's grants or filters. */
function* privilegedRoles({ installed, plan, roleMembers }: VerifyContext): Generator<Bypass> {
  for (const role of installed.roles.values()) {
    const [what, suffices, attribute] =
      PRIVILEGED_ROLES.get(role.name) ?? bypassAttributeOf(role, !installed.hasRoleAdministrators) ?? [];
    const logins = what ? roleMembers.loginsIn(role.name) : [];
    if (!suffices || logins.length === 0) continue;
    const gainingLogins = shortOf(suffices, plan.tables, roleMembers.mappedIn(role.name));
    const members = logins.filter((login) => login !== role.name).map(quote);
    const found = drift(
      `${quote(role.name)} ${what}.${members.length > 0 ? ` Its members: ${listed(members)}.` : ''}`,
      gainingLogins,
      role.name === 'pg_write_all_data' ? [] : shortOf(readsAll, plan.tables, gainingLogins),
    );
    const isOwn = attribute && gainingLogins.includes(role.name);
    yield {
      ...found,
      cause: powerCause(
        `${quote(role.name)} ${what}`,
        gainingLogins,
        'have the database’s administrator take that away',
      ),
      // The target's own login needs its attributes.
      statements: isOwn
        ? unlessEmpty(role.name === installed.self ? [] : [`ALTER ROLE ${identifier(role.name)} NO${attribute}`])
        : unlessEmpty(roleMembers.revoking(role.name, gainingLogins)),
    };
  }
}

const BORROWED = {
  title: 'Logins that belong to no user have the access of a user’s login',
  cure: 'Nothing needs doing if that is intended. Otherwise have the database’s administrator end their membership of that login.',
};

/** Access through our own roles that no query as a user shows: that of a login that is no user's. */
function* unmappedMembers({ installed, roleMembers }: VerifyContext): Generator<Bypass> {
  const strangers = distinct(
    installed.ours.flatMap(({ name }) => roleMembers.loginsIn(name).filter((login) => !roleMembers.mapped.has(login))),
  ).filter((login) => login !== installed.self);
  // A user who was deleted or left out is a member in their own right. Others have it from a user's login.
  const isDirect = (login: string): boolean => installed.ours.some(({ members }) => members.includes(login));
  for (const severity of ['error', 'warning'] as const) {
    const logins = strangers.filter((login) => isDirect(login) === (severity === 'error'));
    const message = `Logins that no user is mapped to are members of our roles: ${listed(logins.map(quote))}.`;
    if (logins.length === 0) continue;
    yield severity === 'error'
      ? { severity, message, logins, givesMore: true, cause: BEHIND }
      : { severity, message, logins, cause: BORROWED };
  }
}

/** A user who is a member of another's login can `SET ROLE` to it, which no query as the user shows. */
function* impersonators({ plan, roleMembers }: VerifyContext): Generator<Bypass> {
  for (const login of roleMembers.mapped) {
    const members = roleMembers.mappedIn(login).filter((member) => member !== login);
    const gains = (member: string, bound: BoundTable): boolean => {
      const [own, other] = [caseFor(bound, member), caseFor(bound, login)];
      if (!other || doesAll(bound, own) || (readsAll(bound, own) && !other.writes)) return false;
      return own !== other || usesUser(other) || other.attributes.length > 0;
    };
    const gainingLogins = members.filter((member) => plan.tables.some((bound) => gains(member, bound)));
    if (members.length === 0) continue;
    const title = `${listed(members.map(quote))} can act as ${quote(login)}`;
    yield {
      ...drift(`${title}.`, gainingLogins),
      cause: powerCause(title, gainingLogins, 'have the database’s administrator end that membership'),
      statements: unlessEmpty(roleMembers.revoking(login, gainingLogins)),
    };
  }
}

const NEW_OWNER = 'have the database’s administrator give what it owns to a role that no user can act as';

/** One finding for each owner, however many tables they have. */
function* owners({ plan, roleMembers }: VerifyContext): Generator<Bypass> {
  for (const [owner, tables] of groupBy(plan.tables, ({ relation }) => relation.owner)) {
    const gainingLogins = shortOf(doesAll, tables, roleMembers.mappedIn(owner));
    const names = tables.map(({ relation }) => qualified(relation));
    const message = `${quote(owner)} owns ${listed(names, 3)}. No grant, filter or mask binds an owner or its members.`;
    const object = tables.length === 1 && gainingLogins.length > 0 ? tables[0]?.table.fullName : undefined;
    yield {
      ...drift(message, gainingLogins, shortOf(readsAll, tables, gainingLogins)),
      ...(object && { object }),
      tables: new Set(tables.map(({ table }) => table.fullName)),
      cause: powerCause(
        `${quote(owner)} owns ${counted(tables.length, 'table')}, and no policy binds an owner`,
        gainingLogins,
        NEW_OWNER,
      ),
    };
  }
}

/** Whether a grant on the table itself gives a login more than its case. */
function exceeds(bound: BoundTable, login: string, { privilege, column }: ColumnGrant, isUnfiltered: boolean): boolean {
  const [{ relation }, one] = [bound, caseFor(bound, login)];
  if (!one || (one.filter && isUnfiltered)) return true;
  if (privilege === 'UPDATE' && one.fixed.some(({ name }) => name === (column ?? name))) return true;
  if (isOneOf(WRITES, privilege)) return !one.writes;
  if (privilege === 'TRUNCATE') return !writesAll(bound, one);
  // A trigger sees every row that anyone writes, and a foreign key tells which values there are.
  if (privilege !== 'SELECT') return !writesAll(bound, one) || one.direct.length < relation.columns.length;
  return column ? !one.direct.some(({ name }) => name === column) : one.direct.length < relation.columns.length;
}

function* handGrants({ installed, plan, roleMembers }: VerifyContext, bound: BoundTable): Generator<Bypass> {
  const { relation } = bound;
  const isOurs = ({ grantee, grantor }: ColumnGrant): boolean =>
    grantee.startsWith(installed.prefix) && grantor === relation.owner;
  for (const [grantee, grants] of byGrantee(relation, isOurs)) {
    // After SET ROLE to the grantee our filters do not apply, and any policy that admits it does.
    const admits = foreignPolicies(relation).some(
      ({ isPermissive, roles }) => isPermissive && (roles.includes(PUBLIC) || roles.includes(grantee)),
    );
    const escapes = (login: string): boolean =>
      !relation.hasRowSecurity ||
      Boolean(installed.roles.get(grantee)?.bypassesRowSecurity) ||
      (admits && grantee !== login && grantee !== PUBLIC);
    const logins = roleMembers
      .loginsIn(grantee)
      .filter((login) => roleMembers.mapped.has(login) || plan.managed.has(login));
    const gainingBy = (some: readonly ColumnGrant[]): string[] =>
      logins.filter((login) => some.some((grant) => exceeds(bound, login, grant, escapes(login))));
    const message = `${described(grantee, grants, relation)} on it, which this target did not grant.`;
    const found = drift(message, gainingBy(grants), gainingBy(grants.filter(isRead)));
    // A warning names all its readers, mapped or not, as the grant outlasts their access and their users.
    const isOrdinary = (login: string): boolean => login !== installed.self && !installed.roles.get(login)?.isSuperuser;
    const readers = grants.some(isRead) ? roleMembers.loginsIn(grantee).filter(isOrdinary) : [];
    yield {
      ...(readers.length > 0 && { logins: readers }),
      ...found,
      ...handGrant('table', grantee, grants, relation),
    };
  }
}

const tampered = (what: string): Bypass => ({ severity: 'error', message: `${what}.`, cause: TAMPERED });

/** What someone has done to our own objects. The rows may happen to be right today. */
function* tampering({ installed, plan }: VerifyContext, bound: BoundTable): Generator<Bypass> {
  const ours = bound.relation.policies.filter(({ name }) => name.startsWith(installed.prefix));
  if (ours.length > 0 && isFiltered(bound) && !bound.relation.hasRowSecurity)
    yield tampered('Its row security has been turned off');
  for (const { name, seal } of ours) if (seal === null) yield tampered(`Our policy ${quote(name)} has been changed`);
  const view = plan.views.get(bound);
  if (!view) return;
  if (!isIntact(view, installed)) yield tampered(`Our view ${qualified(view)} has been changed`);
  const isOurs = ({ grantee, privilege }: ColumnGrant): boolean =>
    grantee.startsWith(installed.prefix) && privilege === 'SELECT';
  for (const [grantee, grants] of byGrantee(view, isOurs)) {
    yield { ...drift(`${described(grantee, grants, view)} on our view ${qualified(view)}.`, []), cause: TAMPERED };
  }
}

/** Partitions, parents and views, which have grants of their own and none of the table's filters or masks. */
function* throughOtherRelations(context: VerifyContext, bound: BoundTable, catalogued: Set<number>): Generator<Bypass> {
  const { installed, plan, roleMembers } = context;
  for (const { oid, how } of installed.links.onto(bound.relation.oid, plan.views.get(bound)?.oid)) {
    const other = installed.relations.get(oid);
    // The engine has evaluated the views in the catalog, `reviewed` included. A sealed view is one of our own.
    if (!other || catalogued.has(oid) || runsAsInvoker(other) || isSeal(other.comment)) continue;
    const isLimited = (login: string): boolean => !readsAll(bound, caseFor(bound, login));
    const exposing = `${qualified(other)} ${HOW[how]}`;
    for (const [grantee, grants] of byGrantee(other, () => false)) {
      const reads = grants.some(isRead);
      const writes = grants.some(({ privilege }) =>
        how === 'view' ? other.kind === 'v' && isOneOf(WRITES, privilege) : privilege !== 'SELECT',
      );
      const gainingLogins = roleMembers
        .mappedIn(grantee)
        .filter((login) => (reads && isLimited(login)) || (writes && !writesAll(bound, caseFor(bound, login))));
      const found = drift(
        `${exposing}, and ${described(grantee, grants, other)} on it.`,
        gainingLogins,
        reads ? gainingLogins.filter(isLimited) : [],
      );
      yield { ...found, ...handGrant('exposing', grantee, grants, other), gaining: [] };
    }
    // A view gives its owner no more than they have; a table or a materialized view holds the rows itself.
    const holders =
      other.kind === 'v' || other.owner === bound.relation.owner
        ? []
        : roleMembers.mappedIn(other.owner).filter(isLimited);
    if (holders.length === 0) continue;
    const cause = powerCause(`${quote(other.owner)} owns a copy or a part of a restricted table`, holders, NEW_OWNER);
    yield { ...drift(`${exposing}, and ${quote(other.owner)} owns it.`, holders), cause, gaining: [] };
  }
}

/** Every bypass of our roles, found from the system catalog alone. */
export function* bypasses(context: VerifyContext): Task<Bypass[]> {
  const { plan, installed } = context;
  const found = [
    ...privilegedRoles(context),
    ...unmappedMembers(context),
    ...impersonators(context),
    ...owners(context),
  ];
  if (installed.functions.get(USER_FUNCTION)?.seal === null) {
    found.push(tampered('Our function for current_user has been changed'));
  }
  if (plan.attributes.size > 0 && attributeTableIn(installed) && defineAttributeTable(installed).length > 0) {
    found.push(tampered('Our table of attribute values has been changed'));
  }
  if (plan.needsKey && keyTableIn(installed) && defineKeyTable(installed).length > 0) {
    found.push(tampered('Our table for the key of HASH has been changed'));
  }
  const catalogued = new Set(plan.tables.map(({ relation }) => relation.oid));
  for (const bound of plan.tables) {
    const ofTable = [handGrants, tampering, throughOtherRelations].flatMap((find) => [
      ...find(context, bound, catalogued),
    ]);
    for (const one of ofTable) found.push({ ...one, object: bound.table.fullName });
    yield;
  }
  return found;
}
