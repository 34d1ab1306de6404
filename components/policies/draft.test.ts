import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { apply } from '@/lib/changes';
import { describePolicy } from '@/lib/model/describe';
import { stateOf } from '@/test/load';
import { attributeWorld, dice, randomWorld } from '@/test/random-world';
import { blankFor, fromDraft, toDraft } from './draft';
import { fromTree, toTree, treeFaults } from './json-tree';

test('opening any policy in the form and saving it changes nothing', async () => {
  const worlds = [
    readFileSync('public/sample-company.yaml', 'utf8'),
    ...[1, 2, 3, 4, 5].map((seed) => randomWorld(dice(seed))),
    ...[1, 2, 3, 4, 5].map((seed) => attributeWorld(dice(seed))),
  ];
  for (const world of worlds) {
    const state = await stateOf(world);
    for (const policy of state.policies.byId.values()) {
      const value = fromDraft(toDraft(describePolicy(state, policy), blankFor(['TABLE', 'VIEW'])));
      expect(apply(state, [{ op: 'policy.update', name: policy.name, value }]), policy.name).toBe(state);
    }
  }
});

test('a scope that names a column is refused, not widened to its table', async () => {
  const state = await stateOf({ version: 1, metalake: 'm' });
  const blank = blankFor(['TABLE']);
  const value = fromDraft({ ...blank, name: 'p', bindings: [], content: { ...blank.content, scope: 'c.s.t.column' } });
  expect(() => apply(state, [{ op: 'policy.create', value }])).toThrow('c.s.t.column');
});

test('custom content of any shape comes back from the form as it went in', () => {
  const text = '{"__proto__":{"a":[1.5,"1.5",true,false,null,[],{}]},"":""}';
  expect(JSON.stringify(fromTree(toTree(JSON.parse(text))))).toBe(text);
});

test('a field named twice is a fault, as one of them would be lost', () => {
  const tree = toTree({ a: 1 });
  expect(treeFaults({ ...tree, items: [...tree.items, ...tree.items] })).toEqual(['The field "a" is there twice.']);
});
