/** The permission to enter a catalog and a schema, as it is offered on a request's page. */
import { apply } from '../../changes';
import { entryFor, includes, type PendingProposal, type Proposal, type VisibleProposal } from '../../changes/proposals';
import { visiblePlan } from '../../changes/visibility';
import type { Change } from '../../model/change';
import { remember } from '../../model/maps';
import { unlessEmpty } from '../../model/values';
import { sharedByVisibility } from '../cache';
import { objectsOf } from '../plans/effects';
import type { Context } from '../view';
import { type Prospect, prospectOf } from './prospect';

export interface EntryOffer {
  readonly role: string | undefined;
  /** On how many objects it would give access without the request, since other rules already allow that. */
  readonly alsoOpens: number;
  readonly prospect: Prospect;
}

const openedObjects = new WeakMap<PendingProposal, ReturnType<typeof sharedByVisibility<number>>>();

/** The permission to enter, if the caller could give it along with a request. */
export async function entryOffer(
  context: Context,
  { proposal, evaluation }: VisibleProposal,
  page: number,
): Promise<EntryOffer | undefined> {
  const { request } = proposal;
  const variant = evaluation?.lapsed === undefined ? evaluation?.withEntry : undefined;
  const { user } = context.rights;
  if (!request || !variant || !user || !includes(variant.approvers, user)) return undefined;
  // The request's own policy is left out, so that another action on its leaf counts, and so does a read that outlasts it.
  const opened = remember(openedObjects, variant, () =>
    sharedByVisibility(function* (rights, state, at) {
      const entered = apply(state, (yield* entryFor(state, variant.proposer, request.object)).changes);
      return objectsOf((yield* visiblePlan(rights, { state, at }, { state: entered, at })).changes).length;
    }),
  );
  return {
    role: variant.entryRole,
    alsoOpens: await opened(context.rights, context.live, context.now),
    prospect: prospectOf(variant, request, context.now, page),
  };
}

/** The changes that would still let the sender of an approved request in, for a caller who may give roles. */
export async function lateEntry(
  { live, viewer, run }: Context,
  { proposer }: Proposal,
  leaf: string,
): Promise<Change[] | undefined> {
  const user = live.users.byId.get(proposer.id);
  return user && viewer.managesGrants ? unlessEmpty((await run(entryFor(live, user, leaf))).changes) : undefined;
}
