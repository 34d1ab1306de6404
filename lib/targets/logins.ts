import { both, engineOf, minus, NOBODY, type UserSet } from '../engine';
import { append, reachable, remember } from '../model/maps';
import { claimsOf, idsAmong } from '../model/origins';
import type { State, User } from '../model/state';
import type { LoginRule, TargetMapping, Report, Skipped } from '../model/targets';
import { distinct, quote } from '../model/values';
import { Audiences } from './audiences';

const RULES: Record<LoginRule, (name: string) => string> = {
  dropDomain: (name) => name.replace(/@[^@]*$/, ''),
  lowerCase: (name) => name.toLowerCase(),
};

/** The users who get a login only through an explicit pair. */
export interface Unmapped {
  /** The engine's superusers and the target's own login, from `Driver.survey`. */
  readonly privileged?: ReadonlySet<string>;
  /** Our name of the server's administrator. */
  readonly administrator?: string;
}

/** An import makes a user of every login, a loader's too. These are the ones that no role or policy reaches by name, group or attribute. */
function onlyImported(state: State): Set<string> {
  const { users, groups, policies } = state;
  const { people } = engineOf(state);
  const subjects = [...policies.byId.values()].flatMap((one) =>
    one.type === 'custom' ? [] : [one.subjects, one.except],
  );
  const matching = subjects.flatMap((some) => some.matching ?? []);
  const attributes = distinct(matching.flatMap((entry) => entry.attributes.map(({ name }) => name)));
  const ruled = [
    ...[...subjects, ...matching].flatMap((some) => some.groups),
    ...[...groups.byId.values()].flatMap(({ id, roles }) => (roles.length > 0 ? id : [])),
  ];
  const within = [...reachable(ruled, (id) => groups.byId.get(id)?.groups ?? []).keys()];
  const named = new Set([...subjects, ...within.map((id) => groups.byId.get(id))].flatMap((one) => one?.users ?? []));
  const isUntouched = ({ id, enabled, roles, origins }: User): boolean =>
    enabled && roles.length === 0 && !named.has(id) && origins !== undefined && idsAmong(claimsOf(origins)).length > 0;
  const hasValues = ({ name }: User): boolean =>
    attributes.some((attribute) => people.named(name)?.valuesOf(attribute).length);
  return new Set(
    [...users.byId.values()].filter((user) => isUntouched(user) && !hasValues(user)).map(({ name }) => name),
  );
}

/** Turns sets of our users into sets of logins. In those, a login is the bit of the first user who has it. */
export class Logins {
  readonly usersOf = new Map<string, string[]>();
  readonly skipped: Skipped[] = [];
  readonly reports: Report[] = [];
  readonly audiences: Audiences;
  readonly unmanaged: ReadonlySet<string>;
  private readonly alone: UserSet;
  private readonly shared: { readonly bit: UserSet; readonly users: UserSet }[] = [];
  private readonly sharing: UserSet;
  private readonly folded = new Map<string, { readonly every: UserSet; readonly some: UserSet }>();

  constructor(state: State, { users = [], loginRules = [] }: TargetMapping, { privileged, administrator }: Unmapped) {
    const userIndex = engineOf(state).people.userIndex;
    const pairs = new Map(users.map(({ user, login }) => [user, login]));
    const names = userIndex.names.map((user) => {
      const isPaired = pairs.has(user);
      const login = isPaired ? pairs.get(user) : loginRules.reduce((name, rule) => RULES[rule](name), user);
      if (!login) this.skipped.push({ user, login: null });
      else if (!isPaired && user === administrator) this.skipped.push({ user, login, reason: 'administrator' });
      else if (!isPaired && privileged?.has(login)) this.skipped.push({ user, login, reason: 'privileged' });
      else {
        append(this.usersOf, login, user);
        if (this.usersOf.get(login)?.length === 1) return login;
      }
      return '';
    });
    this.audiences = new Audiences(names);
    const imported = onlyImported(state);
    const isUnmanaged = (user: string): boolean => imported.has(user) && !pairs.has(user);
    this.unmanaged = new Set([...this.usersOf].flatMap(([login, users]) => (users.every(isUnmanaged) ? login : [])));

    const groups = [...this.usersOf.values()];
    this.alone = userIndex.setOf(groups.filter(({ length }) => length === 1).flat());
    this.sharing = userIndex.setOf(groups.filter(({ length }) => length > 1).flat());
    for (const [login, names] of this.usersOf) {
      if (names.length === 1) continue;
      this.shared.push({ bit: userIndex.setOf(names.slice(0, 1)), users: userIndex.setOf(names) });
      const message = `The users ${names.map(quote).join(', ')} share the login ${quote(login)}. It gets only what each of them may have.`;
      this.reports.push({ message, logins: [login] });
    }
  }

  /** The logins whose users are all in the set: for what gives access. */
  every(users: UserSet): UserSet {
    return both(users, this.alone) | this.fold(users).every;
  }

  /** The logins with any user in the set: for what takes access away. */
  some(users: UserSet): UserSet {
    return both(users, this.alone) | this.fold(users).some;
  }

  private fold(users: UserSet): { readonly every: UserSet; readonly some: UserSet } {
    const sharing = both(users, this.sharing);
    return remember(this.folded, sharing.toString(32), () => {
      let [every, some] = [NOBODY, NOBODY];
      for (const login of this.shared) {
        if (!minus(login.users, sharing)) every |= login.bit;
        if (both(login.users, sharing)) some |= login.bit;
      }
      return { every, some };
    });
  }
}
