import { describe, expect, test } from 'vitest';
import { NOW, storesWorld } from '../../../test/small-world';
import { allFindings, explain, findingSentence, findingsDiff, finish } from '..';

const lineOf = ({ policies, users }) => `${policies} [${users.names()}]`;

describe.each([
  ['filter', 'AMBIGUOUS_FILTER', 'c.s.t'],
  ['mask', 'AMBIGUOUS_MASK', 'c.s.t.mail'],
])('%ss that disagree', (type, kind, object) => {
  async function shift(from, to) {
    const before = await storesWorld(4, type, from);
    const after = await storesWorld(4, type, to, before);
    return finish(findingsDiff({ state: before, at: NOW }, { state: after, at: NOW }));
  }

  test('are one finding, however many they are', async () => {
    const findings = finish(allFindings(await storesWorld(300, type), NOW));
    expect(findings).toHaveLength(1);
    expect(findings[0]).toMatchObject({ kind, objects: [object] });
    expect(findings[0].policies).toHaveLength(300);
    expect(findings[0].users.names()).toEqual(['manager']);
    expect(findingSentence(findings[0])).toContain('store0, store1, store10, store100 and 296 more');
  });

  test('are explained in a short sentence, with a step for each', async () => {
    const request = { user: 'manager', action: 'SELECT_TABLE', object, at: NOW };
    const { reason, explanation } = explain(await storesWorld(300, type), request);
    const steps = [...explanation.steps, ...explanation.columns.flatMap((column) => column.steps)];
    expect(reason).toBe(kind);
    expect(explanation.summary).toContain('and 296 more disagree');
    expect(steps.filter(({ effect }) => effect === type.toUpperCase())).toHaveLength(300);
  });

  test('are separate findings until somebody links them', async () => {
    const found = async (members) => finish(allFindings(await storesWorld(4, type, members), NOW)).map(lineOf);
    const apart = { manager: [], ann: [0, 1], bob: [2, 3] };
    expect(await found(apart)).toEqual(['store0,store1 [ann]', 'store2,store3 [bob]']);
    expect(await found({ ...apart, manager: [1, 2] })).toEqual(['store0,store1,store2,store3 [ann,bob,manager]']);
  });

  test('stay one cause in a plan, which names the policies that join or leave', async () => {
    const [two, three] = [{ manager: [1, 2] }, { manager: [0, 1, 2] }];
    expect(await shift(two, three)).toMatchObject({ appear: [{ kind, joining: ['store0'] }], go: [] });
    expect(await shift(three, two)).toMatchObject({ appear: [], go: [{ kind, leaving: ['store0'] }] });
  });

  test('appear with only the new user when two sets merge', async () => {
    const apart = { manager: [], ann: [0, 1], bob: [2, 3] };
    const { appear, go } = await shift(apart, { ...apart, manager: [1, 2] });
    expect([appear.map(lineOf), go]).toEqual([['store0,store1,store2,store3 [manager]'], []]);
  });
});
