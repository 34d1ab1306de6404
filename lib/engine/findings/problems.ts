import { nameOf, type State, type SystemPolicy } from '../../model/state';
import { bearsOn, sitesOf } from '../coverage';
import { engineOf } from '../engine';
import { Judge } from '../judge';
import type { People } from '../people';
import { anyBindingMatches, readingOf, tagsOfBinding } from '../selector';
import type { Site } from '../site';
import type { Task } from '../support';
import { NOBODY } from '../user-set';
import { reachOf } from '../votes';
import { type Finding, Ledger } from './finding';
import { traceRefusals } from './refusals';

export type Deadness = 'UNBOUND' | 'EXPIRED' | 'NO_OBJECT' | 'NO_USER';

/** Every error and warning, by cause. */
export function* problems(state: State, at: number): Task<Finding[]> {
  const engine = engineOf(state);
  const { people } = engine;
  const judge = new Judge(people, at);
  const ledger = new Ledger(state);
  const withObjects = new Set<SystemPolicy>();
  const withUsers = new Set<SystemPolicy>();

  for (const cohort of engine.cohorts()) {
    traceRefusals(ledger, judge, cohort);
    for (const [site, names] of sitesOf(cohort)) {
      traceOverrides(ledger, state, people, site, names);
      for (const match of site.matches.all) {
        if (withUsers.has(match.policy) || !bearsOn(match.policy, site)) continue;
        withObjects.add(match.policy);
        if ((reachOf(match, people) & people.enabled) !== NOBODY) withUsers.add(match.policy);
      }
    }
    yield;
  }

  const deadness = (policy: SystemPolicy): Deadness | undefined => {
    if (policy.bindings.length === 0) return 'UNBOUND';
    if ((policy.validUntil ?? Infinity) <= at) return 'EXPIRED';
    if (!withObjects.has(policy)) return 'NO_OBJECT';
    return withUsers.has(policy) ? undefined : 'NO_USER';
  };
  for (const policy of engine.root.rulebook.policies) {
    const why = deadness(policy);
    if (why) ledger.add('DEAD_POLICY', [policy], { details: [why] });
  }
  return ledger.findings();
}

/** The errors, and the allows out of reach, on these objects alone. */
export function refusalsOn(state: State, at: number, fullNames: readonly string[]): Finding[] {
  const engine = engineOf(state);
  const judge = new Judge(engine.people, at);
  const ledger = new Ledger(state);
  for (const { site, object } of fullNames.flatMap((name) => engine.locate(name) ?? [])) {
    traceRefusals(ledger, judge, { site, objects: [object] });
  }
  return ledger.findings();
}

/** Finds the restrictions that would not match this site if its own values replaced its ancestors'. */
function traceOverrides(
  ledger: Ledger,
  state: State,
  people: People,
  site: Site,
  names: readonly (() => string)[],
): void {
  const own = site.own.tags;
  if (own.length === 0) return;
  const retagged = own
    .map(({ tag }) => tag)
    .filter((tag) => site.parent.assignments.some((above) => above.tag === tag));
  if (retagged.length === 0) return;

  const inherited = site.parent.assignments.filter(({ tag }) => !retagged.includes(tag));
  const asRetagged = { type: site.type, assignments: [...own, ...inherited] };
  for (const match of site.matches.all) {
    const { policy } = match;
    if (readingOf(policy) === 'allow' || anyBindingMatches(policy, asRetagged)) continue;
    const named = policy.bindings.flatMap(tagsOfBinding);
    ledger.add('OVERRIDDEN_TAG', [policy], {
      users: reachOf(match, people) & people.enabled,
      objects: names.map((name) => name()),
      details: retagged.filter((tag) => named.includes(tag)).map((tag) => nameOf(state.tags, tag)),
    });
  }
}
