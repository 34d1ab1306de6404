import { byText } from '../../model/names';
import type { State, SystemPolicy } from '../../model/state';
import { type Action, ACTIONS, type Effect, type Privilege } from '../../model/vocabulary';
import { engineOf } from '../engine';
import type { GrantRule, Rule } from '../rulebook';
import { IdentityCache, remember, type Task } from '../support';
import { either, NOBODY, type UserList, type UserSet } from '../user-set';

/** In the order in which findings are listed. */
export const SEVERITY_OF = {
  CONFLICT: 'error',
  AMBIGUOUS_FILTER: 'error',
  AMBIGUOUS_MASK: 'error',
  BROKEN_FILTER: 'error',
  UNKNOWN_COLUMNS: 'error',
  OVERRIDDEN_TAG: 'warning',
  NO_TRAVERSAL: 'warning',
  DEAD_POLICY: 'warning',
  REDUNDANT: 'info',
} as const;

export type FindingKind = keyof typeof SEVERITY_OF;
export type Severity = (typeof SEVERITY_OF)[FindingKind];
export const FINDING_KINDS = Object.keys(SEVERITY_OF) as FindingKind[];

export interface GrantRef {
  readonly role: string;
  /** The metalake's name, for a grant on the metalake. */
  readonly fullName: string;
  readonly onMetalake: boolean;
  readonly privilege: Privilege;
  readonly effect: Effect;
}

/** One cause, with everyone and everything that it touches. */
export interface Finding {
  /** Names the cause by identity: the same across revisions, whatever is renamed. */
  readonly key: string;
  readonly kind: FindingKind;
  readonly severity: Severity;
  readonly policies: readonly string[];
  readonly grants: readonly GrantRef[];
  readonly actions: readonly Action[];
  /** Missing columns for `BROKEN_FILTER`, re-tagged tags for `OVERRIDDEN_TAG`, and for `DEAD_POLICY` why it is dead. */
  readonly details: readonly string[];
  readonly users: UserList;
  readonly objects: readonly string[];
}

export interface Hit {
  readonly users?: UserSet;
  readonly objects?: readonly string[];
  readonly action?: Action;
  readonly details?: readonly string[];
}

export interface Cause {
  readonly kind: FindingKind;
  readonly rules: readonly Rule[];
  users: UserSet;
  /** By their numbers in the ledger, and with repeats: there can be millions, and numbers are quick to sort. */
  readonly objects: number[];
  readonly actions: Set<Action>;
  readonly details: Set<string>;
}

const isGrant = (rule: Rule): rule is GrantRule => 'privilege' in rule;
const isPolicy = (rule: Rule): rule is SystemPolicy => !isGrant(rule);
const keyOf = (rule: Rule): string =>
  isGrant(rule) ? JSON.stringify([rule.role.id, rule.effect, rule.privilege, rule.fullName]) : String(rule.id);

export const grantRef = (state: State, { role, fullName, privilege, effect }: GrantRule): GrantRef => ({
  role: role.name,
  fullName: fullName ?? state.name,
  onMetalake: fullName === undefined,
  privilege,
  effect,
});

const namesOf = ({ policies, grants }: Finding): string =>
  JSON.stringify([
    policies,
    grants.map(({ role, fullName, privilege, effect }) => [role, fullName, privilege, effect]),
  ]);

/** Turns numbers back into names, in order and each once. The names are sorted just once. */
function speller(numbers: ReadonlyMap<string, number>): (objects: readonly number[]) => string[] {
  const names = [...numbers.keys()].sort(byText);
  const ranks = new Uint32Array(names.length);
  names.forEach((name, rank) => (ranks[numbers.get(name) ?? 0] = rank));
  return (objects) => {
    const sorted = new Uint32Array(objects).map((number) => ranks[number] ?? 0).sort();
    const spelled: string[] = [];
    sorted.forEach((rank, at) => rank !== sorted[at - 1] && spelled.push(names[rank] ?? ''));
    return spelled;
  };
}

/** Gathers hits by cause. */
export class Ledger {
  private readonly causes = new Map<string, Cause>();
  private readonly met = new Map<FindingKind, IdentityCache<Cause>>();

  private readonly numbers = new Map<string, number>();

  constructor(private readonly state: State) {}

  numberOf(object: string): number {
    return remember(this.numbers, object, () => this.numbers.size);
  }

  add(kind: FindingKind, rules: readonly Rule[], { users = NOBODY, objects = [], action, details = [] }: Hit): Cause {
    const cause = this.causeOf(kind, rules);
    cause.users = either(cause.users, users);
    for (const object of objects) cause.objects.push(this.numberOf(object));
    for (const detail of details) cause.details.add(detail);
    if (action) cause.actions.add(action);
    return cause;
  }

  /** Found by identity, since a cause is hit too often to spell its key each time. */
  private causeOf(kind: FindingKind, rules: readonly Rule[]): Cause {
    const make = (): Cause => ({
      kind,
      rules,
      users: NOBODY,
      objects: [],
      actions: new Set<Action>(),
      details: new Set<string>(),
    });
    return remember(this.met, kind, () => new IdentityCache<Cause>()).get(rules, () =>
      remember(this.causes, `${kind}:${rules.map(keyOf).sort().join('+')}`, make),
    );
  }

  /** As `add`, for a hit that counts only if it touches someone. */
  addIfAnyone(kind: FindingKind, rules: readonly Rule[], hit: Hit & { users: UserSet }): Cause | null {
    return hit.users ? this.add(kind, rules, hit) : null;
  }

  *findings(): Task<Finding[]> {
    const { people } = engineOf(this.state);
    const spell = speller(this.numbers);
    const ranked: { finding: Finding; rank: number; names: string }[] = [];
    for (const [key, { kind, rules, users, objects, actions, details }] of this.causes) {
      yield;
      const finding: Finding = {
        key,
        kind,
        severity: SEVERITY_OF[kind],
        policies: rules
          .filter(isPolicy)
          .map(({ name }) => name)
          .sort(byText),
        grants: rules.filter(isGrant).map((rule) => grantRef(this.state, rule)),
        actions: ACTIONS.filter((action) => actions.has(action)),
        details: [...details].sort(byText),
        users: people.list(users),
        objects: spell(objects),
      };
      ranked.push({ finding, rank: FINDING_KINDS.indexOf(kind), names: namesOf(finding) });
    }
    return ranked.sort((a, b) => a.rank - b.rank || byText(a.names, b.names)).map(({ finding }) => finding);
  }
}
