/** Why a PostgreSQL database drifts, what cures it, and which cause is behind what a query as a user showed. */
import { groupBy } from '../../../../model/maps';
import { printable, unicodeEscape, UNPRINTABLE } from '../../../../model/printable';
import { distinct, inWords, quote } from '../../../../model/values';
import type { Cause, FoundDrift } from '../../../../targets/causes';
import { identifier } from '../../dialect';
import type { PgRelation } from '../installed';
import { granteeList, nameList, PUBLIC, qualified } from '../names';
import type { Bypass, ColumnGrant } from './context';

const ROLL_OUT = 'A rollout puts it right.';
const LEAVE_OUT =
  'If a loader or an administrator needs it, keep it, and leave their user out of this target (Edit, “Users with another login”).';

export const TAMPERED: Cause = { title: 'What Tagwarden made was changed by hand', countsTables: true, cure: ROLL_OUT };
export const BEHIND: Cause = { title: 'The database is behind the policies', countsTables: true, cure: ROLL_OUT };

export const FOREIGN_RULES: Cause = {
  title: 'Something that Tagwarden did not make changes what people get',
  countsTables: true,
  cure: 'A rollout would change nothing. Ask the database’s administrator to look at the table’s own row security policies and grants.',
};

/** The cause of a power that a role has everywhere. It needs a cure only if some user gains by it. */
export const powerCause = (title: string, gaining: readonly string[], otherwise: string): Cause => ({
  title,
  cure:
    gaining.length > 0
      ? `${LEAVE_OUT} Otherwise ${otherwise}.`
      : 'Nothing needs doing if that is intended. It gives none of this target’s users more than the policies do.',
});

const TABLE_PRIVILEGES = ['SELECT', 'INSERT', 'UPDATE', 'DELETE', 'TRUNCATE', 'REFERENCES', 'TRIGGER'];

const isAll = (grants: readonly ColumnGrant[]): boolean =>
  TABLE_PRIVILEGES.every((wanted) => grants.some(({ privilege, column }) => privilege === wanted && !column));

function holding(grantee: string, grants: readonly ColumnGrant[]): string {
  const privileges = isAll(grants) ? 'ALL' : inWords(distinct(grants.map(({ privilege }) => privilege)).sort());
  return `${grantee === PUBLIC ? 'PUBLIC (every login)' : quote(grantee)} holds ${privileges}`;
}

/** A grant is taken back only in the name of the role that made it. */
function revoking(grantee: string, grants: readonly ColumnGrant[], relation: PgRelation): string[] {
  return Array.from(
    groupBy(grants, ({ grantor }) => grantor),
    ([grantor, given]) => {
      const privileges = Array.from(
        groupBy(given, ({ privilege }) => privilege),
        ([privilege, some]) =>
          some.every(({ column }) => column)
            ? `${privilege} (${nameList(some.flatMap(({ column }) => column ?? []))})`
            : privilege,
      );
      const cascade = given.some(({ isGrantable }) => isGrantable) ? ' CASCADE' : '';
      const revoke = `REVOKE ${isAll(given) ? 'ALL' : privileges.join(', ')} ON TABLE ${qualified(relation)} FROM ${granteeList([grantee])}${cascade}`;
      return grantor === relation.owner ? revoke : `SET ROLE ${identifier(grantor)}; ${revoke}; RESET ROLE`;
    },
  );
}

const TAKE_BACK = 'have the database’s administrator take it back, and give the access with a policy.';

const GRANT_PLACES = {
  table: {
    lead: '',
    cure: `It was granted by hand, so no policy can take it away. ${LEAVE_OUT} Otherwise ${TAKE_BACK}`,
  },
  exposing: {
    lead: 'Through a view, partition or parent, ',
    cure: `That way has none of the table’s filters or masks. To close it, ${TAKE_BACK} A view must be imported first.`,
  },
  uncatalogued: {
    lead: 'Outside the catalog, ',
    cure: `No policy covers a table that the catalog lacks. Import the database again. Then ${TAKE_BACK}`,
  },
};

/** The cause of grants that no rollout made, and the statements that take them back. */
export function handGrant(
  place: keyof typeof GRANT_PLACES,
  grantee: string,
  grants: readonly ColumnGrant[],
  relation: PgRelation,
): Pick<FoundDrift, 'cause' | 'statements'> {
  const { lead, cure } = GRANT_PLACES[place];
  return {
    cause: { title: lead + holding(grantee, grants), countsTables: true, cure },
    statements: revoking(grantee, grants, relation),
  };
}

function spelledOut(quotedName: string): string {
  if (printable(quotedName) === quotedName) return quotedName;
  const escape = (char: string): string => unicodeEscape(char).replace('u', '');
  return `U&${quotedName.replaceAll('\\', '\\\\').replace(UNPRINTABLE, escape)}`;
}

/**
 * A cure's statements are pasted into a terminal, where a control character in a name could end the name early. Such a
 * name is written with SQL's Unicode escapes. The statements hold no string literal, so every quote is a name's.
 */
export function withPasteableStatements(found: FoundDrift): FoundDrift {
  const statements = found.statements?.map((statement) => statement.replace(/(?:"[^"]*")+/g, spelledOut));
  return statements ? { ...found, statements } : found;
}

/**
 * Gives a difference that a query showed the cause of the bypass that accounts for most of its logins. If any login is
 * left unexplained, the difference gets the cause `otherwise`.
 */
export function explainer(bypasses: readonly Bypass[], otherwise: Cause): (difference: Difference) => Cause {
  const errors = bypasses
    .filter(({ severity }) => severity === 'error')
    .map((one) => ({ ...one, gaining: one.gaining && new Set(one.gaining) }));
  const onTable = groupBy(errors, ({ object }) => object);
  const everywhere = (onTable.get(undefined) ?? []).filter(({ gaining }) => gaining);
  const tampered = new Set(bypasses.filter(({ cause }) => cause === TAMPERED).map(({ object }) => object));
  return ({ object, logins, isExcess }) => {
    const nearby = onTable.get(object) ?? [];
    const candidates = isExcess ? [...nearby, ...everywhere.filter(({ tables }) => tables?.has(object) ?? true)] : [];
    const gainers = candidates
      .map(({ cause, gaining }) => ({ cause, explained: logins.filter((login) => gaining?.has(login)) }))
      .sort((a, b) => b.explained.length - a.explained.length);
    const isExplained = new Set(gainers.flatMap(({ explained }) => explained)).size === logins.length;
    if (isExplained && gainers[0]) return gainers[0].cause;
    return tampered.has(object) ? TAMPERED : otherwise;
  };
}

export interface Difference {
  readonly object: string;
  readonly logins: readonly string[];
  /** The logins can read or write more than they should. */
  readonly isExcess: boolean;
}
