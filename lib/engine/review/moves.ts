/** The people whose rows or masks change because their own values of an attribute do. */
import { LIMITS } from '../../model/limits';
import { remember } from '../../model/maps';
import { byText } from '../../model/names';
import { fitsColumns } from '../../model/sql/expression';
import { sqlOf } from '../../model/subjects';
import { abridged, counted, distinct, listed } from '../../model/values';
import { objectVerdict } from '../difference';
import { engineOf } from '../engine';
import { type ValueChange, valueChanges } from '../moved-users';
import type { Plan } from '../plan';
import { columnClassesIn } from '../resource-class';
import { termsOf } from '../row-filters';
import type { Task } from '../task';
import { both, either, hashOf, NOBODY, UserList, type UserSet } from '../user-set';
import { alignedWith, evaluatorOf, type StateAt } from './state-at';

export interface Move {
  readonly attribute: string;
  /** In the order of the users. `change` is in words, as "eu → us". */
  readonly people: readonly { readonly user: string; readonly change: string }[];
  /** Each of these users reads each of these objects through a filter or mask that names the attribute. */
  readonly reads: readonly { readonly users: UserList; readonly objects: readonly string[] }[];
}

/** A value that could be mistaken for a part of the sentence is quoted. */
const valueText = (value: string): string =>
  /^[\p{L}\p{N}_.@/-]+$/u.test(value) && value !== 'none' ? abridged(value) : JSON.stringify(abridged(value));

/** The first few values, with a count of the rest. */
export function valuesText(values: readonly string[]): string {
  const shown = values.map((value, at) => (at < LIMITS.valuesInPlan ? valueText(value) : value));
  return listed(shown, LIMITS.valuesInPlan) || 'none';
}

/** "eu → eu, us", or for long lists "gains us; loses eu; keeps 298 values". */
export function changeText({ was, is, lost, gained, kept }: ValueChange): string {
  if (kept === 0 || Math.max(was.length, is.length) <= LIMITS.valuesInPlan)
    return `${valuesText(was)} → ${valuesText(is)}`;
  const parts = Object.entries({ gains: gained, loses: lost }).filter(([, values]) => values.length > 0);
  return [...parts.map(([verb, values]) => `${verb} ${valuesText(values)}`), `keeps ${counted(kept, 'value')}`].join(
    '; ',
  );
}

interface Readers {
  /** Everyone whose values differ. */
  readonly movers: UserSet;
  readonly byHash: Map<number, { users: UserSet; objects: string[] }[]>;
}

/** The moves behind the `CHANGED` entries of a plan, by attribute. It names only users and objects that the plan does. */
export function* movesOf(earlier: StateAt, after: StateAt, { changes }: Plan): Task<Move[]> {
  const entries = changes.filter(({ kind }) => kind === 'CHANGED');
  const userIndex = entries[0]?.users.userIndex;
  if (!userIndex) return [];
  const [before, engine] = [alignedWith(after, earlier), engineOf(after.state)];
  const byAttribute = new Map<string, Readers>();
  for (const name of distinct(engine.root.policyIndex.policies.flatMap((policy) => sqlOf(policy)?.attributes ?? []))) {
    const movers = userIndex.setOf([...valueChanges(before.state, after.state, name).keys()]);
    if (movers) byAttribute.set(name, { movers, byHash: new Map() });
    yield;
  }
  if (byAttribute.size === 0) return [];

  const evaluator = evaluatorOf(after, userIndex);
  for (const { action, users: changed, objects } of entries) {
    for (const name of objects) {
      const leaf = engine.locate(name);
      if (!leaf) continue;
      const { context, object } = leaf;
      const { verdict } = objectVerdict(evaluator, context, object, action);
      const reading = new Map<string, UserSet>();
      const note = (attributes: readonly string[], users: UserSet): void =>
        attributes.forEach((attribute) => reading.set(attribute, either(users, reading.get(attribute) ?? NOBODY)));
      for (const { policy, users } of termsOf(verdict.filters)) note(policy.sql.attributes, users);
      for (const { masks, masked } of columnClassesIn(context, [object]).map((one) => evaluator.column(one, verdict)))
        for (const { policy, effectiveUsers } of masks)
          if (policy.sql && fitsColumns(policy.sql, object.columns))
            note(policy.sql.attributes, both(masked, effectiveUsers));
      for (const [attribute, { movers, byHash }] of byAttribute) {
        const users = both(both(movers, changed.set), reading.get(attribute) ?? NOBODY);
        if (!users) continue;
        const alike = remember(byHash, hashOf(users), () => []);
        const known = alike.find((group) => group.users === users);
        if (known) known.objects.push(name);
        else alike.push({ users, objects: [name] });
      }
      yield;
    }
  }

  const moves: Move[] = [];
  for (const [attribute, { byHash }] of [...byAttribute].sort(([a], [b]) => byText(a, b))) {
    const groups = [...byHash.values()].flat();
    const values = valueChanges(before.state, after.state, attribute);
    const people: Move['people'][number][] = [];
    for (const user of userIndex.namesIn(groups.reduce((all, { users }) => either(all, users), NOBODY))) {
      people.push({ user, change: changeText(values.get(user) as ValueChange) });
      yield;
    }
    const reads = groups.map(({ users, objects }) => ({
      users: new UserList(users, userIndex),
      objects: objects.sort(byText),
    }));
    if (reads.length > 0) moves.push({ attribute, people, reads });
  }
  return moves;
}
