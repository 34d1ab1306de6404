import { NONE, remember } from '../../model/maps';
import { byText } from '../../model/names';
import type { Renames } from '../../model/renames';
import type { State, SystemPolicy } from '../../model/state';
import { distinct } from '../../model/values';
import { type Action, ACTIONS } from '../../model/vocabulary';
import { engineOf } from '../engine';
import type { GrantRule } from '../grants';
import type { Rule } from '../policy-index';
import { sortInSteps, type Task } from '../task';
import { either, NOBODY, type UserSet } from '../user-set';
import { type Finding, FINDING_KINDS, type FindingKind, grantRef, type InheritedTag, SEVERITY_OF } from './finding';

export interface FindingHit {
  readonly users?: UserSet;
  /** Numbers from `numbered`. The list is kept, so it must not change afterwards. */
  readonly objects?: readonly number[];
  readonly action?: Action;
  readonly details?: readonly string[];
  readonly notes?: readonly string[];
  readonly inherited?: readonly InheritedTag[];
}

interface FindingCause {
  readonly kind: FindingKind;
  readonly rules: readonly Rule[];
  users: UserSet;
  /** The object lists of the cause's hits. Many causes have a single list, which they share. */
  readonly objects: (readonly number[])[];
  readonly actions: Action[];
  readonly details: string[];
  notes?: Set<string>;
  inherited?: Map<string, InheritedTag>;
}

const isGrant = (rule: Rule): rule is GrantRule => 'privilege' in rule;
const isPolicy = (rule: Rule): rule is SystemPolicy => !isGrant(rule);
const keyOf = (rule: Rule): string =>
  isGrant(rule) ? JSON.stringify([rule.role.id, rule.effect, rule.privilege, rule.fullName]) : String(rule.id);

/** A finding of the state before, in the names of the state after. A grant is known by the object that it is on. */
export function following(finding: Finding, renames: Renames): Finding {
  let { key } = finding;
  const grants = finding.grants.map((grant) => {
    const fullName = grant.onMetalake ? grant.fullName : renames.follow(grant.fullName);
    key = key.replace(`${JSON.stringify(grant.fullName)}]`, () => `${JSON.stringify(fullName)}]`);
    return { ...grant, fullName };
  });
  return {
    ...finding,
    key,
    grants,
    inherited: finding.inherited.map(({ object, tag }) => ({ object: renames.follow(object), tag })),
    objects: distinct(finding.objects.map((name) => renames.follow(name))).sort(byText),
  };
}

const namesOf = ({ policies, grants }: Finding): string =>
  JSON.stringify([
    policies,
    grants.map(({ role, fullName, privilege, effect }) => [role, fullName, privilege, effect]),
  ]);

/** Turns numbers back into names, in order and each once. The names are sorted just once. */
function* nameLookup(names: readonly string[]): Task<(objects: readonly number[]) => string[]> {
  const inOrder: string[] = [];
  const ranks = new Uint32Array(names.length);
  const numbers = yield* sortInSteps([...names.keys()], (a, b) => byText(names[a] ?? '', names[b] ?? ''));
  for (const number of numbers) {
    const name = names[number] ?? '';
    if (name !== inOrder[inOrder.length - 1]) inOrder.push(name);
    ranks[number] = inOrder.length - 1;
  }
  return (objects) => {
    const sorted = new Uint32Array(objects.length);
    objects.forEach((number, at) => (sorted[at] = ranks[number] ?? 0));
    const resolved: string[] = [];
    let last = -1;
    for (const rank of sorted.sort()) {
      if (rank !== last) resolved.push(inOrder[(last = rank)] ?? '');
    }
    return resolved;
  };
}

/** Gathers hits by cause. */
export class FindingCollector {
  private readonly causes = new Map<string, FindingCause>();
  /** A name can occur more than once. */
  private readonly names: string[] = [];

  constructor(private readonly state: State) {}

  /** Hits name objects by number: there can be millions of mentions, and numbers are quick to sort. */
  numbered(names: readonly string[]): number[] {
    return names.map((name) => this.names.push(name) - 1);
  }

  add(kind: FindingKind, rules: readonly Rule[], hit: FindingHit): void {
    this.addAll(kind, rules, [hit]);
  }

  addAll(kind: FindingKind, rules: readonly Rule[], hits: readonly FindingHit[]): void {
    // Only sets that disagree have more than two rules. No policy is in two of those, so the oldest two name the set.
    const named = rules.length > 2 ? rules.filter(isPolicy).sort((a, b) => a.id - b.id) : rules;
    const key = `${kind}:${named.slice(0, 2).map(keyOf).sort().join('+')}`;
    const cause = remember(this.causes, key, (): FindingCause => ({
      kind,
      rules,
      users: NOBODY,
      objects: [],
      actions: [],
      details: [],
    }));
    for (const { users = NOBODY, objects, action, details = NONE, notes = NONE, inherited = NONE } of hits) {
      cause.users = either(cause.users, users);
      if (objects) cause.objects.push(objects);
      if (action && !cause.actions.includes(action)) cause.actions.push(action);
      for (const detail of details) if (!cause.details.includes(detail)) cause.details.push(detail);
      for (const note of notes) (cause.notes ??= new Set()).add(note);
      for (const each of inherited) (cause.inherited ??= new Map()).set(`${each.object} ${each.tag}`, each);
    }
  }

  *findings(): Task<Finding[]> {
    const { people } = engineOf(this.state);
    const lookUp = yield* nameLookup(this.names);
    const resolved = new Map<readonly number[], string[]>();
    const ranked: { finding: Finding; rank: number; names: string }[] = [];
    for (const [key, { kind, rules, users, objects, actions, details, notes, inherited }] of this.causes) {
      yield;
      const [only] = objects;
      const policies = rules.filter(isPolicy).sort((a, b) => byText(a.name, b.name));
      const finding: Finding = {
        key,
        kind,
        severity: SEVERITY_OF[kind],
        policies: policies.map(({ name }) => name),
        policyIds: policies.map(({ id }) => id),
        grants: rules.filter(isGrant).map((rule) => grantRef(this.state, rule)),
        actions: ACTIONS.filter((action) => actions.includes(action)),
        details: details.sort(byText),
        notes: notes ? [...notes].sort(byText) : NONE,
        inherited: inherited ? [...inherited].sort(([a], [b]) => byText(a, b)).map(([, each]) => each) : NONE,
        users: people.list(users),
        objects: only && objects.length === 1 ? remember(resolved, only, () => lookUp(only)) : lookUp(objects.flat()),
      };
      ranked.push({ finding, rank: FINDING_KINDS.indexOf(kind), names: namesOf(finding) });
    }
    const sorted = yield* sortInSteps(ranked, (a, b) => a.rank - b.rank || byText(a.names, b.names));
    return sorted.map(({ finding }) => finding);
  }
}
