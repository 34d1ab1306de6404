import { parsers } from 'prettier/plugins/markdown';
import { describe, expect, it } from 'vitest';
import { guardedState } from '../../test/guarded-world';
import { NOW } from '../../test/random-world';
import { apply } from '../changes';
import { finish, review } from '../engine';
import { markdownLines, planCsv, planMarkdown, reviewJson } from '.';

const state = await guardedState();
const reviewOf = (changes) => finish(review({ state, at: NOW }, { state: apply(state, changes), at: NOW }));
const hiring = (names) => names.map((name) => ({ op: 'user.create', value: { name, roles: ['staff'] } }));
const unmask = { op: 'policy.update', name: 'hash', value: { bindings: [] } };

const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
const parsed = async (markdown) => nodesOf(await parsers.markdown.parse(markdown, {} as never));
const valuesOf = (nodes, wanted) => nodes.filter(({ type }) => type === wanted).map(({ value }) => value);

describe('a plan as Markdown', () => {
  it('has the headline, then broken checks, risks, findings and changes', () => {
    expect(planMarkdown(reviewOf([unmask]), 'Plan').match(/^(#|\*\*\d).*/gm)).toEqual([
      '## Plan',
      '**1 column is unmasked for 2 people.**',
      '### Checks that break',
      '### Risks',
      '### Findings that appear',
      '### Changes',
    ]);
    expect(planMarkdown(reviewOf([]))).toBe("## Access plan\n\n**Nobody's access changes.**\n");
  });

  it('folds a long list and keeps all of it', async () => {
    const names = Array.from({ length: 500 }, (_, i) => `user${i}`);
    const nodes = await parsed(planMarkdown(reviewOf(hiring(names))));
    expect(valuesOf(nodes, 'html')).toEqual(['<details><summary>500 users</summary>', '</details>']);
    expect(valuesOf(nodes, 'inlineCode')).toEqual(expect.arrayContaining(names));
  });

  it.each(['<script>', '</details>', '`a``b', '[x](y) **b** _c_', '@team #1 :smile: www.example.com', 'a\n# b', 'a\\'])(
    'keeps %j as text, as a name, in a sentence and as the title',
    async (name) => {
      const rename = (kind, old) => ({ op: `${kind}.update`, name: old, value: { name } });
      const renames = [rename('policy', 'hash'), rename('guardrail', 'addresses'), rename('tag', 'pii')];
      const nodes = await parsed(planMarkdown(reviewOf([unmask, ...renames, ...hiring([name])]), name));
      const types = new Set(nodes.map(({ type }) => type));
      expect(types).toEqual(new Set(['root', 'heading', 'paragraph', 'strong', 'text', 'inlineCode']));
      expect(valuesOf(nodes, 'inlineCode')).toContain(name.replace('\n', '\\u000a'));
      expect(valuesOf(nodes, 'text').join(' ')).not.toMatch(/[<@#`*_[\\]|www|:smile/);
    },
  );

  it("is the same when made from a server's reply", () => {
    const reviewed = reviewOf([unmask, ...hiring(['new'])]);
    const reply = JSON.parse(JSON.stringify(reviewJson(reviewed)));
    expect(`${[...markdownLines(reply)].join('\n')}\n`).toBe(planMarkdown(reviewed));
  });
});

describe('a plan as CSV', () => {
  it('has a row for each change, action, user and object, quoted, with formulas escaped', () => {
    const dismiss = { op: 'user.delete', name: 'bob' };
    expect([...planCsv(reviewOf([...hiring(['=1+1', 'a,"b"\rc']), dismiss]))].join('').split('\n')).toEqual([
      'change,action,user,object',
      "GAINED,SELECT_TABLE,'=1+1,c.s.orders",
      'GAINED,SELECT_TABLE,"a,""b""\rc",c.s.orders',
      'LOST,SELECT_TABLE,bob,c.s.orders',
      '',
    ]);
  });

  it('is made as it is read', () => {
    const users = { names: () => expect.unreachable() };
    const [header] = planCsv({ plan: { changes: [{ users }] } } as never);
    expect(header).toBe('change,action,user,object\n');
  });
});
