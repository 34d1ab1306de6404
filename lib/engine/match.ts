import { NONE } from '../model/maps';
import type { AccessPolicy, FilterPolicy, MaskPolicy, SystemPolicy } from '../model/state';
import { ACTIONS, type Privilege } from '../model/vocabulary';
import type { ResolvedSides, ResolvedSubjects } from './subjects';
import { type Reading, readingOf, textOf } from './policy-types';

const BITS = new Map<Privilege, number>(ACTIONS.map((action, at) => [action, 1 << at]));

/** Returns 0 for a privilege that is not an action. */
export const bitOf = (privilege: Privilege): number => BITS.get(privilege) ?? 0;

/** The bits of all actions. */
export const ANY_ACTION = -1;

/**
 * A policy that matches a context, whatever the date and whoever asks. It copies the fields that every decision reads,
 * because policies have too many shapes for fast property access.
 */
export class Match<P extends SystemPolicy = SystemPolicy> {
  readonly type: P['type'];
  readonly reading: Reading;
  /** A bit for each action that it lists. A filter or mask has them all. */
  readonly actions: number;
  /** The `textOf` a filter or mask. */
  readonly text: string;
  readonly validFrom: number | undefined;
  readonly validUntil: number | undefined;
  readonly supersedesAny: boolean;

  constructor(
    readonly policy: P,
    /** The `owners` and `matching` entries are resolved for the context. */
    readonly subjects: ResolvedSubjects,
    readonly except: ResolvedSubjects,
    /** For a policy that `canWiden`, and also matches when read as an allow is: its people in that reading. */
    readonly asAllow: ResolvedSides | undefined = undefined,
    /**
     * The members, if this is a policy group: policies that always match together and differ only in whom they name, so
     * that they are evaluated as one. The other fields are then those of the first member.
     */
    readonly parts: readonly Match<P>[] | undefined = undefined,
  ) {
    const isAccess = policy.type === 'system_access_control';
    this.type = policy.type;
    this.reading = readingOf(policy);
    this.actions = isAccess ? policy.actions.reduce((bits, action) => bits | bitOf(action), 0) : ANY_ACTION;
    this.text = isAccess ? '' : textOf(policy);
    this.validFrom = policy.validFrom;
    this.validUntil = policy.validUntil;
    this.supersedesAny = policy.supersedes.length > 0;
  }
}

export const partsOf = <P extends SystemPolicy>(match: Match<P>): readonly Match<P>[] => match.parts ?? [match];

/** The list of `Matches` that holds each type. The `Evaluator` combines every list. */
interface ListNames {
  system_access_control: 'access';
  system_row_filter: 'filters';
  system_column_mask: 'masks';
}

/** All the policies that match one context, by type. */
export class Matches implements Record<ListNames[SystemPolicy['type']], readonly Match[]> {
  readonly access: readonly Match<AccessPolicy>[];
  readonly filters: readonly Match<FilterPolicy>[];
  readonly masks: readonly Match<MaskPolicy>[];
  /** A bit for each action that any access policy lists. */
  readonly actions: number;

  constructor(
    readonly all: readonly Match[],
    /** Interns a list of filters, so that an evaluator combines them once for all the contexts that have them. */
    share?: (filters: readonly Match[]) => Matches,
  ) {
    this.access = ofType(all, 'system_access_control');
    const filters = ofType<FilterPolicy>(all, 'system_row_filter');
    this.filters = share && filters !== all && filters !== NONE ? share(filters).filters : filters;
    this.masks = ofType(all, 'system_column_mask');
    this.actions = this.access.reduce((bits, { actions }) => bits | actions, 0);
  }

  /** The same matches, with each policy group split into its policies. */
  perPolicy(): Matches {
    return this.all.some(({ parts }) => parts) ? new Matches(this.all.flatMap(partsOf)) : this;
  }
}

export const NO_MATCHES = new Matches(NONE);

/** There are tens of thousands of these lists, so they are cut to size, and shared where they are equal. */
function ofType<P extends SystemPolicy>(all: readonly Match[], type: P['type']): readonly Match<P>[] {
  const isOfType = (match: Match): match is Match<P> => match.type === type;
  if (!all.some(isOfType)) return NONE;
  return all.every(isOfType) ? all : all.filter(isOfType).slice();
}
