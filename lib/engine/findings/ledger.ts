import { byText } from '../../model/names';
import type { State, SystemPolicy } from '../../model/state';
import { type Action, ACTIONS } from '../../model/vocabulary';
import { engineOf } from '../engine';
import type { GrantRule } from '../grants';
import type { Rule } from '../rulebook';
import { NONE, remember, type Task } from '../support';
import { either, NOBODY, type UserSet } from '../user-set';
import { type Finding, FINDING_KINDS, type FindingKind, grantRef, SEVERITY_OF } from './finding';

export interface Hit {
  readonly users?: UserSet;
  /** Kept, so not to be changed afterwards. */
  readonly objects?: readonly string[];
  readonly action?: Action;
  readonly details?: readonly string[];
}

interface Cause {
  readonly kind: FindingKind;
  readonly rules: readonly Rule[];
  users: UserSet;
  /** The lists of its hits. Many causes have just one, and the same one. */
  readonly objects: (readonly string[])[];
  readonly actions: Action[];
  readonly details: string[];
}

const isGrant = (rule: Rule): rule is GrantRule => 'privilege' in rule;
const isPolicy = (rule: Rule): rule is SystemPolicy => !isGrant(rule);
const keyOf = (rule: Rule): string =>
  isGrant(rule) ? JSON.stringify([rule.role.id, rule.effect, rule.privilege, rule.fullName]) : String(rule.id);

const namesOf = ({ policies, grants }: Finding): string =>
  JSON.stringify([
    policies,
    grants.map(({ role, fullName, privilege, effect }) => [role, fullName, privilege, effect]),
  ]);

/** In order, and each once. */
function merged(lists: readonly (readonly string[])[]): string[] {
  const names: string[] = [];
  for (const list of lists) for (const name of list) names.push(name);
  return names.sort(byText).filter((name, at) => name !== names[at - 1]);
}

/** Gathers hits by cause. */
export class Ledger {
  private readonly causes = new Map<string, Cause>();

  constructor(private readonly state: State) {}

  add(kind: FindingKind, rules: readonly Rule[], { users = NOBODY, objects, action, details = NONE }: Hit): void {
    const key = `${kind}:${rules.map(keyOf).sort().join('+')}`;
    const cause = remember(this.causes, key, (): Cause => ({
      kind,
      rules,
      users,
      objects: [],
      actions: [],
      details: [],
    }));
    cause.users = either(cause.users, users);
    if (objects) cause.objects.push(objects);
    if (action && !cause.actions.includes(action)) cause.actions.push(action);
    for (const detail of details) if (!cause.details.includes(detail)) cause.details.push(detail);
  }

  *findings(): Task<Finding[]> {
    const { people } = engineOf(this.state);
    const sorted = new Map<readonly string[], string[]>();
    const ranked: { finding: Finding; rank: number; names: string }[] = [];
    for (const [key, { kind, rules, users, objects, actions, details }] of this.causes) {
      yield;
      const [only] = objects;
      const finding: Finding = {
        key,
        kind,
        severity: SEVERITY_OF[kind],
        policies: rules
          .filter(isPolicy)
          .map(({ name }) => name)
          .sort(byText),
        grants: rules.filter(isGrant).map((rule) => grantRef(this.state, rule)),
        actions: ACTIONS.filter((action) => actions.includes(action)),
        details: details.sort(byText),
        users: people.list(users),
        objects: only && objects.length === 1 ? remember(sorted, only, () => merged(objects)) : merged(objects),
      };
      ranked.push({ finding, rank: FINDING_KINDS.indexOf(kind), names: namesOf(finding) });
    }
    return ranked.sort((a, b) => a.rank - b.rank || byText(a.names, b.names)).map(({ finding }) => finding);
  }
}
