/** The tables that a filter or a mask would reach, for a form whose other fields may not be filled in yet. */
import { z } from 'zod';
import { apply } from '../../changes';
import type { Covered } from '../../engine';
import type { BindingDef, PolicyDef, ScopeDef } from '../../model/definitions';
import { isRefusal } from '../../model/faults';
import { freeName } from '../../model/names';
import { type State, SYSTEM_ALL, type SystemPolicy } from '../../model/state';
import { isEqual } from '../../model/values';
import { coveredIn } from './reach';

/** The write path parses the bindings and the scope, which may be half typed. */
export const place = z.object({
  kind: z.enum(['FILTER', 'MASK']),
  bindings: z.array(z.custom<BindingDef>()).default([]),
  scope: z.custom<ScopeDef>().optional(),
});
export type Place = z.output<typeof place>;

function policyAt(state: State, { kind, bindings, scope }: Place): SystemPolicy | undefined {
  const name = freeName('place', (taken) => state.policies.byName.has(taken));
  const content = { subjects: {}, scope };
  const value: PolicyDef =
    kind === 'FILTER'
      ? { name, bindings, policyType: 'system_row_filter', content: { ...content, filter: 'TRUE' } }
      : { name, bindings, policyType: 'system_column_mask', content: { ...content, mask: 'NULLIFY' } };
  try {
    return apply(state, [{ op: 'policy.create', value }]).policies.byName.get(name) as SystemPolicy;
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

/** The form asks about one place at every key that is pressed. */
const recent = new WeakMap<State, { place: Place; covered: Promise<Covered[]> }[]>();
const REMEMBERED = 4;

/** Empty while the bindings or the scope would be refused. */
export function coveredAt(state: State, asked: Place): Promise<Covered[]> {
  const known = recent.get(state) ?? [];
  const found = known.find((each) => isEqual(each.place, asked));
  if (found) return found.covered;
  const policy = policyAt(state, asked);
  const covered = policy ? coveredIn(state, policy) : Promise.resolve([]);
  recent.set(state, [{ place: asked, covered }, ...known].slice(0, REMEMBERED));
  return covered;
}

/** The tables whose columns are worth offering: those reached, or while there are none, all those in the scope. */
export async function tablesNear(state: State, asked: Place): Promise<Covered[]> {
  const covered = await coveredAt(state, asked);
  if (covered.length > 0) return covered;
  return coveredAt(state, { kind: 'FILTER', bindings: [{ tag: SYSTEM_ALL.name }], scope: asked.scope });
}
