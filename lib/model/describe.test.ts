import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { caseState, stateOf } from '../../test/load';
import { describePolicy, fingerprint, toBundle } from './describe';

describe('a description', () => {
  it.each(['public/sample-company.yaml', 'cases/denies.yaml', 'cases/owners.yaml', 'cases/filters-and-masks.yaml'])(
    'of %s loads back as the very same state',
    async (file) => {
      const state = await stateOf(readFileSync(file, 'utf8'));
      expect(await stateOf(toBundle(state), state)).toBe(state);
      expect(toBundle(await stateOf(toBundle(state)))).toEqual(toBundle(state));
    },
  );

  it('spells out the shorthands of a policy', async () => {
    const state = await caseState('certified-finance');
    expect(describePolicy(state, state.policies.byName.get('analyst_read_certified_finance')).content).toEqual({
      effect: 'ALLOW',
      actions: ['SELECT_TABLE'],
      subjects: { roles: ['analyst'] },
      scope: { catalog: 'lakehouse', schema: 'finance' },
    });
  });
});

describe('a fingerprint', () => {
  it('ignores the order of keys and lists', () => {
    expect(fingerprint({ name: 'a', roles: ['x', 'y'] })).toBe(
      fingerprint({ roles: ['y', 'x'], name: 'a', comment: undefined }),
    );
  });

  it('is the 64-bit FNV-1a of the text, as the bundles that were exported earlier have it', () => {
    for (const name of ['', 'a', 'Zoë', 'x'.repeat(5000)]) {
      const hash = [...Buffer.from(JSON.stringify({ name }))].reduce(
        (sum, byte) => BigInt.asUintN(64, (sum ^ BigInt(byte)) * 0x100000001b3n),
        0xcbf29ce484222325n,
      );
      expect(fingerprint({ name })).toBe(hash.toString(36));
    }
  });

  it('heeds values, and the order of columns and of custom content', () => {
    const defs = [
      { roles: ['x,y'] },
      { roles: ['x', 'y'] },
      { columns: [{ name: 'a' }, { name: 'b' }] },
      { columns: [{ name: 'b' }, { name: 'a' }] },
      { policyType: 'custom', content: [1, 2] },
      { policyType: 'custom', content: [2, 1] },
    ];
    expect(new Set(defs.map(fingerprint)).size).toBe(defs.length);
  });
});
