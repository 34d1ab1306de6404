import { describe, expect, test } from 'vitest';
import { enough } from '../../test/effort';
import { forWorldsOf } from '../../test/for-worlds';
import { stateOf } from '../../test/load';
import {
  attributeWorld,
  edited,
  NOW,
  randomRenames,
  overlapWorld,
  randomWorld,
  reordered,
  ROLES,
  TIMES,
  viewWorld,
  withoutContainer,
  withPolicy,
} from '../../test/random-world';
import { actionsFor, bruteForcePlan, decide, disagreementsAmong, LEAVES } from '../../test/reference';
import { meaningOf } from '../../test/reference-sql';
import { apply } from '../changes';
import { restore } from '../changes/undo';
import { toBundle } from '../model/describe';
import { REASONS } from '../model/vocabulary';
import {
  check,
  engineOf,
  explain,
  findingsDiff,
  finish,
  identitiesOf,
  isDisagreement,
  plan,
  planSummary,
  problems,
  redundancies,
  SEVERITY_OF,
  diffFindings,
  tableVerdicts,
  whatCan,
  whoCan,
} from '.';

const WORLDS = [
  ['random worlds', randomWorld],
  ['worlds with attributes', attributeWorld],
];

const namesOn = (object) => [
  object.fullName,
  ...(object.columns ?? []).map(({ name }) => `${object.fullName}.${name}`),
];

const requestsOf = (world, at = NOW) =>
  world.objects.flatMap((object) =>
    namesOn(object).flatMap((name) =>
      actionsFor(object).flatMap((action) =>
        world.users.map((user) => ({ user: user.name, action, object: name, at })),
      ),
    ),
  );

const linesOf = ({ changes }) =>
  changes
    .flatMap(({ kind, action, users, objects }) =>
      users.names().flatMap((user) => objects.map((object) => `${kind} ${action} ${user} ${object}`)),
    )
    .sort();

const isData = (line) => Object.values(LEAVES).flat().includes(line.split(' ')[1]);

describe.each(WORLDS)('decisions, in %s', (_, makeWorld) => {
  const forWorlds = forWorldsOf(makeWorld);

  test('equal those of the reference evaluator, for every reason, date and choice of active roles', async () => {
    const seen = new Set();
    await forWorlds(150, ({ d, world, state, seed }) => {
      const strangers = [
        { user: 'nobody', action: 'EDIT_TAGS', object: 'c0' },
        { user: 'ann', action: 'EDIT_TAGS', object: 'c0.s.nothing' },
      ];
      for (const plain of [...requestsOf(world), ...strangers]) {
        const request = {
          ...plain,
          at: Date.parse(d.pick(TIMES)),
          activeRoles: d.chance(0.4) ? d.some(ROLES, 0.5) : undefined,
        };
        const expected = { ...decide(world, request), rules: undefined };
        const actual = check(state, request);
        // A lone filter that is not filled in must be as it was typed.
        const spelt = expected.filter && /CAST|"| AND | OR /.test(expected.filter) ? meaningOf : (decision) => decision;
        if (JSON.stringify(actual) !== JSON.stringify(expected))
          expect(spelt(actual), `${seed} ${JSON.stringify(request)}`).toEqual(spelt(expected));
        seen.add(actual.reason);
      }
    });
    expect([...seen].sort()).toEqual([...REASONS].sort());
  });

  test('agree with who-can and what-can', async () => {
    await forWorlds(60, ({ d, world, state, seed }) => {
      const moment = { at: NOW, activeRoles: d.chance(0.3) ? d.some(ROLES, 0.5) : undefined };
      const allowed = requestsOf(world).filter((request) => check(state, { ...request, ...moment }).allowed);
      for (const object of world.objects) {
        for (const name of namesOn(object)) {
          for (const action of actionsFor(object)) {
            const users = allowed.filter((r) => r.object === name && r.action === action).map((r) => r.user);
            expect(whoCan(state, { object: name, action, ...moment }).names(), seed).toEqual(users.sort());
          }
        }
      }
      const typeOf = (name) => world.objects.find((o) => o.fullName === name)?.type;
      for (const { name: user } of world.users) {
        const objects = (keep) =>
          allowed.filter((r) => r.user === user && typeOf(r.object) && keep(r)).map((r) => r.object);
        const reads = objects((r) => r.action === LEAVES[typeOf(r.object)]?.[0]).sort();
        expect(whatCan(state, { user, ...moment }), seed).toEqual(reads);
        expect(whatCan(state, { user, under: 'c0.s', ...moment }), seed).toEqual(
          reads.filter((name) => /^c0\.s[.:]/.test(name)),
        );
        expect(whatCan(state, { user, action: 'EDIT_TAGS', ...moment }), seed).toEqual(
          objects((r) => r.action === 'EDIT_TAGS').sort(),
        );
      }
    });
  });

  test('agree with the verdicts that a rollout reads', async () => {
    await forWorlds(60, ({ world, state, seed }) => {
      for (const { object, read } of ['c0', 'c1'].flatMap((catalog) => [...tableVerdicts(state, catalog, NOW)])) {
        const request = { action: LEAVES[object.type][0], object: object.fullName, at: NOW };
        const readers = world.users.filter(({ name }) => decide(world, { ...request, user: name }).allowed);
        expect(engineOf(state).people.list(read).names(), seed).toEqual(readers.map(({ name }) => name).sort());
      }
    });
  });

  test('do not depend on the order of anything', async () => {
    await forWorlds(40, async ({ d, world, state, seed }) => {
      const other = await stateOf(reordered(d, world));
      const answers = (s) => JSON.stringify(requestsOf(world).map((request) => check(s, request)));
      const findings = (s) =>
        JSON.stringify(
          [...finish(problems(s, NOW)), ...finish(redundancies(s, NOW))].map((f) => ({ ...f, key: '', policyIds: [] })),
        );
      expect(answers(other), seed).toBe(answers(state));
      expect(findings(other), seed).toBe(findings(state));
      expect(finish(plan(state, other, NOW)).changes, seed).toEqual([]);
    });
  });

  test('never give more after a deny is added', async () => {
    let lost = 0;
    await forWorlds(150, async ({ d, world, state, seed }) => {
      const denied = await stateOf(withPolicy(d, world, 'DENY'), state);
      const widened = requestsOf(world).filter((request) => {
        const [was, is] = [check(state, request), check(denied, request)];
        if (was.allowed && !is.allowed) lost++;
        const stillCovered = (column) =>
          is.hidden.includes(column) || JSON.stringify(is.masks[column]) === JSON.stringify(was.masks[column]);
        const noWider =
          was.allowed && was.filter === is.filter && was.hidden.every((column) => is.hidden.includes(column));
        return is.allowed && !(noWider && Object.keys(was.masks).every(stillCovered));
      });
      expect(widened, seed).toEqual([]);
    });
    expect(lost).toBeGreaterThan(100);
  });

  test('are explained by rules that bear the reason out', async () => {
    await forWorlds(40, ({ d, world, state, seed }) => {
      for (const request of d.some(requestsOf(world), 0.3)) {
        const { explanation, ...decision } = explain(state, request);
        const steps = [...explanation.steps, ...(decision.allowed ? [] : explanation.columns.flatMap((c) => c.steps))];
        const counted = (effect) =>
          steps.some((s) => (s.effect ?? 'ALLOW') === effect && (s.status ?? 'COUNTED') === 'COUNTED');
        const borneOut = {
          ALLOWED:
            counted('ALLOW') &&
            explanation.sources.every(({ clearedBy }) => clearedBy) &&
            explanation.traversal.every(({ passed, steps }) => passed && steps.length > 0),
          CONFLICT: counted('ALLOW') && counted('DENY'),
          DENIED: counted('DENY'),
          NO_ALLOW: !counted('ALLOW') && !counted('DENY'),
          NO_TRAVERSAL: explanation.traversal.some(({ passed }) => !passed),
          RESTRICTED_SOURCE: explanation.sources.some(({ clearedBy }) => !clearedBy),
          AMBIGUOUS_FILTER: counted('FILTER'),
          BROKEN_FILTER: counted('FILTER'),
          AMBIGUOUS_MASK: counted('MASK'),
          UNKNOWN_COLUMNS: counted('MASK') || counted('DENY'),
          USER_DISABLED: true,
        };
        expect(borneOut[decision.reason], `${seed} ${JSON.stringify(request)}`).toBe(true);
        expect(explanation.summary).not.toMatch(/undefined|by [.,]|of {2}/);
      }
    });
  });
});

describe.each(WORLDS)('a plan, in %s', (_, makeWorld) => {
  const forWorlds = forWorldsOf(makeWorld);

  async function expectExact(world, state, next, nextState, seed) {
    const expected = bruteForcePlan(world, next, NOW);
    const actual = finish(plan(state, nextState, NOW));
    expect(linesOf(actual), seed).toEqual(expected);
    const count = (kind) => expected.filter((line) => line.startsWith(kind) && isData(line)).length;
    const summary = { gained: count('GAINED'), lost: count('LOST'), changed: count('CHANGED') };
    expect(actual.summary, seed).toEqual(summary);
    expect(finish(planSummary(state, nextState, NOW)), seed).toEqual(summary);
    return expected.map((line) => line.split(' ')[0]);
  }

  test('of a small edit is the brute-force difference of all decisions', async () => {
    const kinds = new Set();
    await forWorlds(150, async ({ d, world, state, seed }) => {
      const next = edited(d, d.chance(0.3) ? edited(d, world) : world);
      for (const kind of await expectExact(world, state, next, await stateOf(next, state), seed)) kinds.add(kind);
    });
    expect([...kinds].sort()).toEqual(['CHANGED', 'GAINED', 'LOST']);
  });

  test('covers all that is in a catalog or schema which only one state has', async () => {
    await forWorlds(40, async ({ d, world, state, seed }) => {
      const next = withoutContainer(d, d.chance(0.3) ? edited(d, world) : world);
      const nextState = await stateOf(next, state);
      await expectExact(world, state, next, nextState, seed);
      await expectExact(next, nextState, world, state, seed);
    });
  });

  test('matches leaves and columns across renames', async () => {
    const kinds = new Set();
    let empty = 0;
    await forWorldsOf(makeWorld === randomWorld ? viewWorld : makeWorld)(120, async ({ d, world, state, seed }) => {
      const middle = d.chance(0.3) ? edited(d, world) : world;
      const { changes, world: next } = randomRenames(d, middle);
      const found = await expectExact(world, state, next, apply(await stateOf(middle, state), changes), seed);
      if (middle === world) for (const kind of found) kinds.add(kind);
      if (changes.length > 0 && found.length === 0) empty++;
    });
    expect([...kinds]).toEqual(expect.arrayContaining(['CHANGED', 'GAINED']));
    expect(kinds.has('LOST') || makeWorld === attributeWorld).toBe(true);
    expect(empty).toBeGreaterThan(enough(30));
  });

  test('between unrelated worlds matches users and objects by name', async () => {
    await forWorlds(40, async ({ d, world, state, seed }) => {
      const next = makeWorld(d);
      await expectExact(world, state, next, await stateOf(next), seed);
    });
  });
});

describe.each([...WORLDS, ['worlds with many filters and masks', overlapWorld]])('findings on %s', (_, makeWorld) => {
  const forWorlds = forWorldsOf(makeWorld);

  test('list as errors exactly the users and objects that get that reason, with the rules behind it', async () => {
    await forWorlds(120, ({ world, state, seed }) => {
      const errors = finish(problems(state, NOW)).filter(({ severity }) => severity === 'error');
      const isColumn = (name) => !world.objects.some((o) => o.fullName === name);
      const hits = requestsOf(world)
        .map((request) => ({ ...request, ...decide(world, request) }))
        .filter(
          ({ reason, object }) => SEVERITY_OF[reason] === 'error' && isColumn(object) === (reason === 'AMBIGUOUS_MASK'),
        );
      const sorted = (lines) => [...new Set(lines)].sort();
      for (const [listed, field] of [
        [(f) => f.users.names(), 'user'],
        [(f) => f.objects, 'object'],
      ]) {
        const found = errors.flatMap((f) => listed(f).map((name) => `${f.kind} ${name}`));
        expect(sorted(found), seed).toEqual(sorted(hits.map((hit) => `${hit.reason} ${hit[field]}`)));
      }
      for (const { kind, policies, users } of errors.filter(
        (f) => f.kind !== 'UNKNOWN_COLUMNS' && !isDisagreement(f),
      )) {
        const caused = hits.filter(
          (hit) => hit.reason === kind && policies.every((name) => hit.rules.some((p) => p.name === name)),
        );
        expect(sorted(caused.map(({ user }) => user)), seed).toEqual(expect.arrayContaining(users.names()));
      }
      const sets = errors.filter(isDisagreement).map((f) => ({ ...f, users: f.users.names() }));
      const lines = (all) => all.map((f) => `${f.kind} ${f.policies} ${f.users} ${f.objects}`).sort();
      expect(lines(sets), seed).toEqual(lines(disagreementsAmong(hits)));
    });
  });

  /** Gives the number of causes that appear or go. */
  function expectSameShift(state, next, seed) {
    const [before, after] = [state, next].map((s) => finish(problems(s, NOW)));
    const pairs = (findings, of = (finding) => finding.key) =>
      findings.flatMap((f) => [...identitiesOf(f), ...[...f.objects, ...f.users.names()].map((o) => `${of(f)} ${o}`)]);
    const isRelated = (one) => (other) => identitiesOf(one).some((id) => identitiesOf(other).includes(id));
    const whole = finish(diffFindings(before, after));
    const quick = finish(findingsDiff({ state, at: NOW }, { state: next, at: NOW }));
    for (const [side, own, other] of [
      ['appear', after, before],
      ['go', before, after],
    ]) {
      // On some of its objects, a set that disagrees may have fewer policies, and so another key.
      const told = pairs(quick[side], (finding) => own.find(isRelated(finding))?.key);
      const fresh = own.flatMap((finding) => {
        const known = new Set(pairs(other.filter(isRelated(finding)), () => finding.key));
        return pairs([finding]).filter((pair) => !known.has(pair));
      });
      expect(told, seed).toEqual(expect.arrayContaining(fresh));
      expect(
        whole[side].filter((finding) => !quick[side].some(isRelated(finding))),
        seed,
      ).toEqual([]);
      expect(pairs(own), seed).toEqual(expect.arrayContaining(told));
    }
    return whole.appear.length + whole.go.length;
  }

  test('appear and go alike whether every object is evaluated or only those that the edit can reach', async () => {
    let shifts = 0;
    await forWorlds(250, async ({ d, world, state, seed }) => {
      shifts += expectSameShift(state, await stateOf(edited(d, d.chance(0.5) ? world : edited(d, world)), state), seed);
    });
    expect(shifts).toBeGreaterThan(enough(100));
  });

  test('and so for single changes, which leave the two states most of their structure in common', async () => {
    let shifts = 0;
    await forWorlds(150, async ({ d, world, state, seed }) => {
      const steps = restore(state, await stateOf(edited(d, edited(d, world)), state));
      const group = d.pick([...state.groups.byId.values()]);
      const user = d.pick([...state.users.byId.values()]);
      const op = group.users.includes(user.id) ? 'group.removeMember' : 'group.addMember';
      const move = { op, group: group.name, kind: 'user', name: user.name };
      const moved = apply(state, [move]);
      shifts += expectSameShift(state, moved, seed) + expectSameShift(moved, apply(state, steps), seed);
      shifts += expectSameShift(state, apply(state, steps), seed);
    });
    expect(shifts).toBeGreaterThan(enough(100));
  });

  test('call a rule redundant exactly when removing it leaves the plan empty', async () => {
    await forWorlds(40, async ({ world, state, seed }) => {
      const removals = world.policies.map(({ name }) => [
        name,
        {
          policies: world.policies
            .filter((p) => p.name !== name)
            .map((p) => ({
              ...p,
              content: { ...p.content, supersedes: p.content.supersedes.filter((s) => s !== name) },
            })),
          objects: world.objects.map((o) => ({ ...o, reviewed: o.reviewed?.filter(({ policy }) => policy !== name) })),
        },
      ]);
      for (const role of world.roles) {
        for (const grant of role.grants) {
          for (const privilege of [...grant.allow, ...grant.deny]) {
            const less = { ...grant, allow: grant.allow.filter((p) => p !== privilege), deny: [] };
            const grants = role.grants.flatMap((g) => (g !== grant ? [g] : less.allow.length > 0 ? [less] : []));
            const roles = world.roles.map((r) => (r === role ? { ...r, grants } : r));
            removals.push([`${role.name} ${grant.fullName} ${privilege}`, { roles }]);
          }
        }
      }
      const idle = [];
      for (const [name, change] of removals) {
        if (finish(plan(state, await stateOf({ ...world, ...change }, state), NOW)).changes.length === 0)
          idle.push(name);
      }
      const found = finish(redundancies(state, NOW)).map(
        ({ policies, grants: [grant] }) => policies[0] ?? `${grant.role} ${grant.fullName} ${grant.privilege}`,
      );
      expect(found.sort(), seed).toEqual(idle.sort());
    });
  });
});

describe.each(WORLDS)('a state reached by a chain of small changes, in %s', (_, makeWorld) => {
  const forWorlds = forWorldsOf(makeWorld);

  /** The changes that turn one world into another of the same names, policies aside, which may be added. */
  /** An update keeps what it does not name. */
  const patchOf = (kind, value) => (kind === 'user' ? { validUntil: null, ...value } : value);

  function changesBetween(world, next) {
    const kinds = {
      users: 'user',
      groups: 'group',
      roles: 'role',
      collections: 'collection',
      objects: 'object',
      policies: 'policy',
    };
    const changes = Object.entries(kinds).flatMap(([list, kind]) =>
      next[list]
        .filter((value) => !world[list].includes(value))
        .map((value) =>
          next[list].length > world[list].length
            ? { op: `${kind}.create`, value }
            : { op: `${kind}.update`, name: value.name ?? value.fullName, value: patchOf(kind, value) },
        ),
    );
    return [...changes, { op: 'metalake.update', value: { owners: next.owners } }];
  }

  const answersOf = (state, world) =>
    JSON.stringify([
      requestsOf(world).map((request) => check(state, request)),
      finish(problems(state, NOW)).map((finding) => ({ ...finding, key: '', policyIds: [] })),
    ]);

  test('answers as a freshly loaded one does, though it reuses what the engine knew of those before', async () => {
    await forWorlds(25, async ({ d, world, state, seed }) => {
      answersOf(state, world);
      for (let step = 0; step < 8; step++) {
        const next = edited(d, world);
        [world, state] = [next, apply(state, changesBetween(world, next))];
        expect(answersOf(state, world), `${seed} step ${step}`).toBe(answersOf(await stateOf(world), world));
      }
      for (const [op, name] of [
        ['user.delete', 'ann'],
        ['group.delete', 'g0'],
        ['role.delete', 'r1'],
        ['policy.delete', 'p0'],
        ['collection.delete', 'd0'],
        ['object.delete', 'c0.s:n'],
      ]) {
        state = apply(state, [{ op, name }]);
        expect(answersOf(state, world), `${seed} ${op}`).toBe(answersOf(await stateOf(toBundle(state)), world));
      }
    });
  });
});
