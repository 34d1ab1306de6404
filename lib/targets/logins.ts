import { append, both, engineOf, hashOf, minus, NOBODY, remember, type Roster, type UserSet } from '../engine';
import { byText } from '../model/names';
import type { State } from '../model/state';
import type { LoginRule, Mapping, Report, Skipped } from '../model/targets';
import { quote } from '../model/values';
import { setDigester } from './set-digest';

/** Some of the engine's logins. Within one `Intended`, the same logins are the same object, so it can key a `Map`. */
export interface Audience {
  /** Counts from 0. It means nothing in another `Intended`. */
  readonly id: number;
  /** In order. */
  readonly logins: readonly string[];
  /** The same for the same logins, in any `Intended`. Much quicker to work out than `logins`. */
  digest(): string;
}

const RULES: Record<LoginRule, (name: string) => string> = {
  dropDomain: (name) => name.replace(/@[^@]*$/, ''),
  lowerCase: (name) => name.toLowerCase(),
};

/** Turns sets of our users into sets of logins. In those, a login is the bit of the first user who has it. */
export class Logins {
  readonly usersOf = new Map<string, string[]>();
  readonly skipped: Skipped[] = [];
  readonly reports: Report[] = [];
  private readonly roster: Roster;
  private readonly loginOf = new Map<string, string>();
  private readonly alone: UserSet;
  private readonly shared: { readonly bit: UserSet; readonly users: UserSet }[] = [];
  private readonly sharing: UserSet;
  private readonly folded = new Map<string, { readonly every: UserSet; readonly some: UserSet }>();
  private readonly audiences = new Map<number, { readonly set: UserSet; readonly audience: Audience }[]>();
  private made = 0;
  private digester: ((set: UserSet) => string) | undefined;

  constructor(state: State, { users = [], loginRules = [] }: Mapping, known: ReadonlySet<string> | undefined) {
    this.roster = engineOf(state).people.roster;
    const pairs = new Map(users.map(({ user, login }) => [user, login]));
    for (const user of this.roster.names) {
      const login = pairs.has(user) ? pairs.get(user) : loginRules.reduce((name, rule) => RULES[rule](name), user);
      if (!login || known?.has(login) === false) this.skipped.push({ user, login: login || null });
      else {
        append(this.usersOf, login, user);
        this.loginOf.set(user, login);
      }
    }

    const groups = [...this.usersOf.values()];
    this.alone = this.roster.setOf(groups.filter(({ length }) => length === 1).flat());
    this.sharing = this.roster.setOf(groups.filter(({ length }) => length > 1).flat());
    for (const [login, names] of this.usersOf) {
      if (names.length === 1) continue;
      this.shared.push({ bit: this.roster.setOf(names.slice(0, 1)), users: this.roster.setOf(names) });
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

  audience(set: UserSet): Audience {
    const alike = remember(this.audiences, hashOf(set), () => []);
    const found = alike.find((entry) => entry.set === set);
    if (found) return found.audience;
    let names: string[] | undefined;
    const spell = (): string[] => this.roster.namesIn(set).map((user) => this.loginOf.get(user) ?? user);
    const audience: Audience = {
      id: this.made++,
      digest: () => (this.digester ??= setDigester(this.roster.names.map((user) => this.loginOf.get(user) ?? '')))(set),
      get logins() {
        return (names ??= spell().sort(byText));
      },
    };
    alike.push({ set, audience });
    return audience;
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
