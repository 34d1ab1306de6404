import { append, remember } from '../../engine';
import type { ColumnGrant } from './held';
import { granteeList, nameList } from './names';

/** A privilege on the whole object, or on some of its columns. */
export interface Privilege {
  readonly privilege: string;
  readonly columns?: readonly string[];
}

/** By role. */
export type Wanted = ReadonlyMap<string, readonly Privilege[]>;

/** For each privilege, its columns. The whole object is the column '', which no real one can be called. */
type Rights = Map<string, Set<string>>;
const WHOLE = '';

function clause(rights: Rights, isIncluded: (privilege: string, column: string) => boolean): string {
  const parts: string[] = [];
  for (const [privilege, all] of rights) {
    const columns = [...all].filter((column) => isIncluded(privilege, column));
    if (columns.includes(WHOLE)) parts.push(privilege);
    else if (columns.length > 0) parts.push(`${privilege} (${nameList(columns)})`);
  }
  return parts.join(', ');
}

const NONE: Rights = new Map();

/**
 * The statements that turn the `held` grants into the `wanted` ones. `on` is such as `TABLE "a"."b"`.
 * Roles that need the same share a statement.
 */
export function regrant(on: string, wanted: Wanted, held: readonly ColumnGrant[]): string[] {
  const has = new Map<string, Rights>();
  const passingOn = new Set<string>();
  for (const { grantee, privilege, column = WHOLE, isGrantable } of held) {
    const rights = remember(has, grantee, () => new Map());
    remember(rights, privilege, () => new Set()).add(column);
    if (isGrantable) passingOn.add(grantee);
  }

  const [revoked, granted] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const role of new Set([...has.keys(), ...wanted.keys()])) {
    const now = has.get(role) ?? NONE;
    const next: Rights = new Map(
      wanted.get(role)?.map(({ privilege, columns = [WHOLE] }) => [privilege, new Set(columns)]),
    );
    const startsAnew = now.size > 0 && (next.size === 0 || passingOn.has(role));
    const extra = startsAnew ? 'ALL' : clause(now, (privilege, column) => !next.get(privilege)?.has(column));
    // Revoking a privilege on a table takes it from every column too.
    const stays = (privilege: string, column: string): boolean =>
      !startsAnew && Boolean(now.get(privilege)?.has(column)) && (column === WHOLE || !now.get(privilege)?.has(WHOLE));
    const missing = clause(next, (privilege, column) => !stays(privilege, column));
    if (extra) append(revoked, extra, role);
    if (missing) append(granted, missing, role);
  }
  const cascade = passingOn.size > 0 ? ' CASCADE' : '';
  return [
    ...Array.from(revoked, ([what, roles]) => `REVOKE ${what} ON ${on} FROM ${granteeList(roles)}${cascade}`),
    ...Array.from(granted, ([what, roles]) => `GRANT ${what} ON ${on} TO ${granteeList(roles)}`),
  ];
}

/** For a new object of ours: takes back what `ALTER DEFAULT PRIVILEGES` gives away. */
export const withoutDefaults = (on: string, grantees: readonly string[]): string[] =>
  grantees.length > 0 ? [`REVOKE ALL ON ${on} FROM ${granteeList(grantees)}`] : [];
