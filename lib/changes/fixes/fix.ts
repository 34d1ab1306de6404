import type { Change } from '../../model/change';
import type { SystemContentDef } from '../../model/definitions';
import { describePolicy, fingerprint } from '../../model/describe';
import type { State, SystemPolicy } from '../../model/state';
import { inWords } from '../../model/values';
import type { Mask } from '../../model/vocabulary';

/** One way to resolve a finding, as an ordinary write. */
export interface Fix {
  readonly kind:
    | 'bothApply'
    | 'addUp'
    | 'correct'
    | 'supersede'
    | 'except'
    | 'scope'
    | 'untag'
    | 'grant'
    | 'disable'
    | 'remove'
    | 'carry'
    | 'review';
  readonly title: string;
  readonly detail: string;
  /** Empty if the fix only explains why it can resolve no object. */
  readonly changes: readonly Change[];
  /** It lifts or weakens a restriction that is in use, so it can show more later even if its plan shows nothing now. */
  readonly loosens?: boolean;
  /** What the person who applies the fix must confirm, because the catalog cannot show it. */
  readonly vouchesFor?: string;
  /** The finding's objects that the fix does not resolve. */
  readonly leaves?: readonly Left[];
}

export interface Left {
  readonly object: string;
  /** A whole sentence. */
  readonly why: string;
}

/** The content of a policy of any type. */
export type Content = SystemContentDef & { filter?: string; dimension?: string; mask?: Mask };

/** Changes some fields of a policy's content, and is refused if someone else changes the policy first. */
export function amend(state: State, policy: SystemPolicy, edit: (content: Content) => Content): Change {
  const definition = describePolicy(state, policy);
  const content = definition.content as Content;
  const value = { content: { ...content, ...edit(content) } };
  return { op: 'policy.update', name: policy.name, value, seen: fingerprint(definition) };
}

export const fewPolicies = (policies: readonly SystemPolicy[]): string => inWords(policies.map(({ name }) => name));

/** Up to two names, or else a count. */
export const few = (names: readonly string[], plural: string): string =>
  names.length <= 2 ? names.join(' and ') : `these ${names.length.toLocaleString('en-US')} ${plural}`;
