import type { Change } from '../../model/change';
import type { SystemContentDef } from '../../model/definitions';
import { describePolicy, fingerprint } from '../../model/describe';
import type { State, SystemPolicy } from '../../model/state';

/** One way to mend a finding, as an ordinary write. */
export interface Fix {
  readonly kind: 'supersede' | 'join' | 'except' | 'scope' | 'untag' | 'grant' | 'disable' | 'remove';
  readonly title: string;
  readonly detail: string;
  readonly changes: readonly Change[];
}

/** Changes some fields of a policy's content, and is refused if someone else changes the policy first. */
export function amend(
  state: State,
  policy: SystemPolicy,
  edit: (content: SystemContentDef) => SystemContentDef,
): Change {
  const definition = describePolicy(state, policy);
  const content = definition.content as SystemContentDef;
  const value = { content: { ...content, ...edit(content) } };
  return { op: 'policy.update', name: policy.name, value, seen: fingerprint(definition) };
}

/** Up to two names, or else a count. */
export const few = (names: readonly string[], plural: string): string =>
  names.length <= 2 ? names.join(' and ') : `these ${names.length.toLocaleString('en-US')} ${plural}`;
