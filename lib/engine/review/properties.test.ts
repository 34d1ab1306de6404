import { expect, test } from 'vitest';
import { enough } from '../../../test/effort';
import { forWorldsOf } from '../../../test/for-worlds';
import { stateOf } from '../../../test/load';
import {
  attributeWorld,
  edited,
  NOW,
  randomRenames,
  randomWorld,
  TIMES,
  viewWorld,
  withGuardrails,
} from '../../../test/random-world';
import { bruteForcePlan, formerName } from '../../../test/reference';
import {
  bruteForceNewColumns,
  bruteForceRisks,
  bruteForceViolations,
  sampledNewRows,
} from '../../../test/reference-review';
import { apply } from '../../changes';
import { brokenChecks, differencesOf, finish, plan, review, RISK_KINDS, violations } from '..';

const CONDITIONS = ['id', "column_tagged('t0')"].map((column) => `CASE WHEN ${column} IS NULL THEN value END`);

/** Most of its masks read another column. */
function conditionWorld(d) {
  const world = attributeWorld(d);
  const conditional = ({ content, ...policy }) => ({
    ...policy,
    content: content.mask && d.chance(0.6) ? { ...content, mask: { expression: d.pick(CONDITIONS) } } : content,
  });
  return { ...world, policies: world.policies.map(conditional) };
}

const forWorlds = forWorldsOf((d, seed) =>
  withGuardrails(d, [randomWorld, viewWorld, viewWorld, conditionWorld][seed % 4](d)),
);

const pairsOf = (found) =>
  found.flatMap(({ object, users }) => users.names().map((user) => `${user} ${object}`)).sort();

const linesOf = (entries) =>
  entries
    .flatMap(({ kind, action, users, object, objects = [object] }) =>
      users.names().flatMap((user) => objects.map((name) => `${kind} ${action} ${user} ${name}`)),
    )
    .sort();

const exact = (risks) => risks.filter(({ kind }) => kind !== 'NEW_ROWS');

/** A few edits, or at times another world altogether. */
const successor = (d, world) => (d.chance(0.2) ? { ...world, ...randomWorld(d) } : edited(d, edited(d, world)));

test('the violations of a guardrail are those that the reference evaluator finds', async () => {
  const depths = new Set();
  await forWorlds(150, ({ world, state, seed }) => {
    state.guardrails.forEach((guardrail, i) => {
      const found = finish(violations(state, guardrail, NOW));
      expect(pairsOf(found), seed).toEqual(bruteForceViolations(world, world.guardrails[i], NOW));
      const objects = found.map(({ object }) => object);
      expect(objects, seed).toEqual(objects.toSorted());
      for (const object of objects) depths.add(object.split('.').length);
    });
  });
  expect([...depths].sort()).toEqual([3, 4]);
});

test('a guardrail is broken by exactly its new counterexamples, under its old and its new definition', async () => {
  let count = 0;
  await forWorlds(150, async ({ d, world, state, seed }) => {
    const next = d.chance(0.3) ? withGuardrails(d, successor(d, world)) : successor(d, world);
    const at = d.chance(0.3) ? Date.parse(d.pick(TIMES)) : NOW;
    const expected = [...world.guardrails, ...next.guardrails].flatMap((guardrail) => {
      const known = bruteForceViolations(world, guardrail, NOW, { columnsToo: true });
      return bruteForceViolations(next, guardrail, at, { before: { world, guardrail } }).filter(
        (pair) => !known.includes(pair),
      );
    });
    const broken = finish(brokenChecks({ state, at: NOW }, { state: await stateOf(next, state), at }));
    const dateOf = ({ sentence }) => Date.parse(/^From (\S+): /.exec(sentence)?.[1]);
    const atOnce = broken.filter((one) => !dateOf(one));
    expect(new Set(atOnce.flatMap((one) => pairsOf(one.violations))), seed).toEqual(new Set(expected));
    for (const later of broken.filter(dateOf)) {
      const then = [...world.guardrails, ...next.guardrails].flatMap((guardrail) =>
        bruteForceViolations(next, guardrail, dateOf(later), { before: { world, guardrail } }),
      );
      expect(then, seed).toEqual(expect.arrayContaining(pairsOf(later.violations)));
    }
    count += broken.length;
  });
  expect(count).toBeGreaterThan(enough(30));
});

test('renames are followed in guardrails, risks and new columns', async () => {
  const counts = { broken: 0, risks: 0, newColumns: 0 };
  await forWorlds(75, async ({ d, world, state, seed }) => {
    const grown = (o) =>
      o.columns && d.chance(0.2) ? { ...o, columns: [...o.columns, { name: 'added', tags: [] }] } : o;
    const untagged = (o) => (d.chance(0.2) ? { ...o, tags: [] } : o);
    const middle = edited(d, { ...world, objects: world.objects.map(grown).map(untagged) });
    const { changes, world: next } = randomRenames(d, middle);
    const found = finish(review({ state, at: NOW }, { state: apply(await stateOf(middle, state), changes), at: NOW }));
    expect(linesOf(exact(found.risks)), seed).toEqual(bruteForceRisks(world, next, NOW));
    expect(pairsOf(found.newColumns), seed).toEqual(bruteForceNewColumns(world, next, NOW));

    const formerNames = new Map(
      next.objects.flatMap((leaf) => [
        [leaf.fullName, formerName(leaf)],
        ...(leaf.columns ?? []).map((c) => [`${leaf.fullName}.${c.name}`, `${formerName(leaf)}.${formerName(c)}`]),
      ]),
    );
    const expected = world.guardrails.flatMap((guardrail, i) => {
      const known = bruteForceViolations(world, guardrail, NOW, { columnsToo: true });
      return bruteForceViolations(next, next.guardrails[i], NOW, { before: { world, guardrail } }).filter(
        (pair) => !known.includes(pair.replace(/\S+$/, (name) => formerNames.get(name))),
      );
    });
    const atOnce = found.broken.filter(({ sentence }) => !sentence.startsWith('From '));
    expect(new Set(atOnce.flatMap((one) => pairsOf(one.violations))), seed).toEqual(new Set(expected));
    for (const list of Object.keys(counts)) counts[list] += found[list].length;
  });
  expect(Math.min(...Object.values(counts))).toBeGreaterThan(enough(4));
});

test('the risks of a change are those that the reference evaluator finds, riskiest first', async () => {
  const kinds = new Set();
  await forWorlds(200, async ({ d, world, state, seed }) => {
    const next = successor(d, world);
    const at = d.chance(0.3) ? Date.parse(d.pick(TIMES)) : NOW;
    const { risks } = finish(review({ state, at: NOW }, { state: await stateOf(next, state), at }));
    expect(linesOf(exact(risks)), seed).toEqual(bruteForceRisks(world, next, NOW, at));
    const ranks = risks.map(({ kind }) => RISK_KINDS.indexOf(kind));
    expect(ranks, seed).toEqual(ranks.toSorted());
    for (const { kind } of risks) kinds.add(kind);
  });
  expect([...kinds]).toEqual(expect.arrayContaining(RISK_KINDS.filter((kind) => kind !== 'INFERABLE')));
});

test('everyone for whom a row newly passes is a risk, and everyone whose values change what they read is a move', async () => {
  const counts = { certain: 0, reported: 0, differing: 0, moves: 0, inferable: 0 };
  await forWorldsOf(conditionWorld)(240, async ({ d, world, state, seed }) => {
    const { users, groups } = attributeWorld(d);
    const valuesOnly = (list, others) =>
      list.map((one) => ({ ...one, attributes: (others.find(({ name }) => name === one.name) ?? one).attributes }));
    const isMove = d.chance(0.4);
    const next = isMove
      ? { ...world, users: valuesOnly(world.users, users), groups: valuesOnly(world.groups, groups) }
      : edited(d, edited(d, edited(d, world)));
    const nextState = await stateOf(next, state);
    const [before, after] = [state, nextState].map((each) => ({ state: each, at: NOW }));
    const { risks, moves, plan } = finish(review(before, after));
    const reported = pairsOf(risks.filter(({ kind }) => kind === 'NEW_ROWS'));
    const { certain, differing } = sampledNewRows(d, world, next, NOW);
    expect(reported, seed).toEqual(expect.arrayContaining(certain));
    expect(differing, seed).toEqual(expect.arrayContaining(reported));
    expect(linesOf(exact(risks)), seed).toEqual(bruteForceRisks(world, next, NOW));

    const moved = moves.flatMap(({ attribute, people, reads }) =>
      reads.flatMap(({ users, objects }) =>
        people
          .filter(({ user }) => users.names().includes(user))
          .flatMap(({ user, change }) => objects.map((object) => `${user} ${object} ${attribute} ${change}`)),
      ),
    );
    const told = [];
    for (const { action, users, objects } of plan.changes.filter(({ kind }) => kind === 'CHANGED')) {
      for (const [user, object] of users.names().flatMap((name) => objects.map((leaf) => [name, leaf]))) {
        const lines = differencesOf(before, after, { user, action, object });
        expect(lines, `${seed} ${user} ${object}`).not.toEqual([]);
        told.push(
          ...lines
            .flatMap((line) => /: ((?:unit|site) .*)/.exec(line)?.slice(1) ?? [])
            .map((change) => `${user} ${object} ${change}`),
        );
      }
    }
    expect(moved, seed).toEqual(expect.arrayContaining(told));
    const inferable = risks.filter(({ kind }) => kind === 'INFERABLE');
    for (const [name, list] of Object.entries({ certain, reported, differing, moves, inferable }))
      counts[name] += list.length;
  });
  expect(Math.min(counts.certain, counts.moves, counts.differing - counts.reported)).toBeGreaterThan(enough(15));
  expect(counts.inferable).toBeGreaterThan(0);
  expect(counts.certain / counts.reported).toBeGreaterThan(0.7);
});

test('a plan between two times is the brute-force difference, for one state and for two', async () => {
  let count = 0;
  await forWorlds(100, async ({ d, world, state, seed }) => {
    const at = Date.parse(d.pick(TIMES));
    const next = d.chance(0.7) ? world : edited(d, world);
    const { changes } = finish(plan(state, await stateOf(next, state), at - 1, at));
    expect(linesOf(changes), seed).toEqual(bruteForcePlan(world, next, at - 1, at));
    if (next === world) count += changes.length;
  });
  expect(count).toBeGreaterThan(enough(10));
});
