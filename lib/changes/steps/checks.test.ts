import { describe, expect, it } from 'vitest';
import { guardedState } from '../../../test/guarded-world';
import { stateOf } from '../../../test/load';
import { fingerprint, toBundle } from '../../model/describe';
import { apply, dependents } from '..';

const state = await guardedState();
const { tests, guardrails } = toBundle(state);
const after = (...changes) => toBundle(apply(state, changes));
const refusal = (kind, text) => expect.objectContaining({ kind, message: expect.stringContaining(text) });

describe.each([
  ['test', 'tests', tests],
  ['guardrail', 'guardrails', guardrails],
])('a %s', (kind, list, defs) => {
  const [first, ...rest] = defs;
  const { name } = first;
  const create = { op: `${kind}.create`, value: { ...first, name: '__proto__' } };
  const update = (value, seen?) => ({ op: `${kind}.update`, name, value, seen });

  it('is created, changed in its place and deleted', () => {
    expect(after(create)[list]).toEqual([...defs, create.value]);
    expect(after(update({ name: 'a.b', comment: 'why' }))[list]).toEqual([
      { ...first, name: 'a.b', comment: 'why' },
      ...rest,
    ]);
    expect(after({ op: `${kind}.delete`, name })[list]).toEqual(rest);
  });

  it('leaves the very same state when nothing changes', async () => {
    expect(apply(state, [update({ comment: null })])).toBe(state);
    expect(await stateOf(toBundle(state), state)).toBe(state);
  });

  it('needs a name of its own, in a change and in a bundle', async () => {
    const taken = refusal('invalid', `There is already a ${kind}`);
    expect(() => after(create, create)).toThrow(taken);
    expect(() => after(create, update({ name: '__proto__' }))).toThrow(taken);
    await expect(stateOf({ ...toBundle(state), [list]: [first, first] })).rejects.toEqual(taken);
  });

  it('that is not found offers the nearest name', () => {
    expect(() => after({ op: `${kind}.delete`, name: `${name}x` })).toThrow(refusal('missing', `mean "${name}"?`));
  });

  it('is not overwritten from an old copy', () => {
    const changed = apply(state, [update({ comment: 'theirs' }, fingerprint(first))]);
    expect(() => apply(changed, [update({ comment: 'mine' }, fingerprint(first))])).toThrow(
      refusal('stale', 'Someone else'),
    );
  });

  it.each([null, 7, {}, { name: [] }])('is refused with a reason when its definition is %j', (value) => {
    expect(() => after({ op: `${kind}.create`, value })).toThrow(refusal('invalid', ''));
  });
});

describe('what a guardrail names', () => {
  it.each([
    [{ tag: 'Pii' }, 'Did you mean "pii"?'],
    [{ value: 'mail' }, 'Did you mean "email"?'],
    [{ except: { roles: ['HR'] } }, 'There is no role "HR".'],
    [{ scope: { catalog: 'c', table: 't' } }, 'no gaps'],
  ])('must be sound: %j', (value, why) => {
    expect(() => after({ op: 'guardrail.update', name: 'addresses', value })).toThrow(refusal('invalid', why));
  });

  it('is followed through a rename', () => {
    const rename = (kind, name) => ({ op: `${kind}.update`, name, value: { name: `${name}2` } });
    expect(after(rename('tag', 'pii'), rename('role', 'hr'), rename('user', 'zed')).guardrails[0]).toMatchObject({
      tag: 'pii2',
      except: { roles: ['hr2'], users: ['zed2'] },
    });
  });

  it.each([
    ['user', 'zed'],
    ['group', 'audit'],
    ['role', 'hr'],
  ])('loses a deleted %s, and a new one of that name inherits nothing', (kind, name) => {
    expect(dependents(state, kind, name)).toContainEqual(
      expect.objectContaining({ kind: 'guardrail', name: 'addresses', blocking: false }),
    );
    const remake = [
      { op: `${kind}.delete`, name },
      { op: `${kind}.create`, value: { name } },
    ];
    const left = { ...guardrails[0].except, [`${kind}s`]: undefined };
    expect(after(...remake).guardrails[0].except).toEqual(left);
    const edit = { op: 'guardrail.update', name: 'addresses', value: { comment: 'x' } };
    expect(after(...remake, edit).guardrails[0].except).toEqual(left);
  });

  it('keeps its tag from being deleted, and its value from being disallowed', () => {
    const remove = { op: 'tag.delete', name: 'level' };
    expect(dependents(state, 'tag', 'level')[0]).toMatchObject({ kind: 'guardrail', name: 'secrets', blocking: true });
    expect(() => after(remove)).toThrow(refusal('invalid', 'while a guardrail names it: "secrets"'));
    expect(() => after({ op: 'tag.update', name: 'level', value: { allowedValues: ['low'] } })).toThrow(
      refusal('invalid', 'the guardrail "secrets"'),
    );
    expect(after({ op: 'guardrail.delete', name: 'secrets' }, remove).tags).toHaveLength(2);
  });
});
