import { type Assignment, nameOf, type State } from '../../model/state';
import { sitesOf } from '../coverage';
import { type Cohort, engineOf } from '../engine';
import { Judge } from '../judge';
import type { People } from '../people';
import { anyBindingMatches, readingOf, tagsOfBinding } from '../selector';
import type { Site } from '../site';
import { finish, type Task } from '../support';
import { reachOf } from '../votes';
import { deadPolicies } from './dead';
import { type Finding, Ledger } from './finding';
import { RefusalTracer } from './refusals';

/** Every error and warning, by cause. With `cohorts`, only those on these objects, and every dead policy. */
export function* problems(state: State, at: number, cohorts = engineOf(state).cohorts()): Task<Finding[]> {
  const { people } = engineOf(state);
  const ledger = new Ledger(state);
  const tracer = new RefusalTracer(ledger, new Judge(people, at));
  for (const cohort of cohorts) {
    tracer.trace(cohort);
    if (hasRetagging(cohort))
      for (const [site, names] of sitesOf(cohort)) traceOverrides(ledger, state, people, site, names);
    yield;
  }
  for (const [policy, why] of yield* deadPolicies(state, at)) ledger.add('DEAD_POLICY', [policy], { details: [why] });
  return yield* ledger.findings();
}

/** The errors, and the allows out of reach, on these objects alone. */
export function refusalsOn(state: State, at: number, fullNames: readonly string[]): Finding[] {
  const engine = engineOf(state);
  const ledger = new Ledger(state);
  const tracer = new RefusalTracer(ledger, new Judge(engine.people, at));
  for (const { site, object } of fullNames.flatMap((name) => engine.locate(name) ?? [])) {
    tracer.trace({ site, objects: [object] });
  }
  return finish(ledger.findings());
}

const retags = (own: readonly Assignment[], above: readonly Assignment[]): boolean =>
  own.length > 0 && own.some(({ tag }) => above.some((assignment) => assignment.tag === tag));

const hasRetagging = ({ site, objects }: Cohort): boolean =>
  retags(site.own.tags, site.parent.assignments) ||
  objects.some(({ columns }) => columns.some(({ tags }) => retags(tags, site.assignments)));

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
