import { loadSqlParser } from '../../changes';
import { type VisibleProposal, roleIn, type Proposal, evaluateProposal } from '../../changes/proposals';
import { runInSlices } from '../../changes/slices';
import { epochOf } from '../../engine';
import { Refusal } from '../../model/faults';
import { remember } from '../../model/maps';
import type { Id, State } from '../../model/state';
import type { ProposalVersion } from '../../store/proposals';
import type { Requester } from '../requester';

type Evaluated = Required<Omit<VisibleProposal, 'part'>>;

const evaluations = new WeakMap<State, Map<string, Promise<Evaluated>>>();

const missing = (id: number): Refusal =>
  new Refusal('missing', `There is no proposal ${id} that you sent or could decide.`);

const versionOf = ({ id, firstApprovals, request }: Proposal): ProposalVersion => ({
  id,
  approvals: firstApprovals.length,
  until: request?.until,
});

/** Reads the proposals in which the requester has a part. */
export class ProposalReader {
  private epoch: number | undefined;
  private invited: Promise<[Id, Id][]> | undefined;
  private resetUsers: Promise<Id[]> | undefined;

  constructor(
    private readonly requester: Requester,
    private readonly now = Date.now(),
  ) {}

  /** The oldest first. */
  async open(): Promise<VisibleProposal[]> {
    const { store, live, rights } = this.requester;
    if (!rights.user) return [];
    const seen: VisibleProposal[] = [];
    // Most people could approve nothing, and need not wait for the proposals of others to be evaluated.
    const own = rights.overseesAny ? undefined : rights.user.id;
    for (const version of await store.proposals.open(live.metalakeId, own)) {
      const opened = this.withPart(await this.evaluate(version));
      if (opened) seen.push(opened);
    }
    return seen;
  }

  /** The proposals that the requester sent or decided, the latest first. */
  async closed(range: { skip?: number; take?: number }): Promise<{ heads: Proposal[]; total: number }> {
    const { store, live, rights } = this.requester;
    return rights.user ? store.proposals.closed(live.metalakeId, rights.user.id, range) : { heads: [], total: 0 };
  }

  /** The requests that the requester sent, the latest first. */
  async requests(): Promise<Proposal[]> {
    const { store, live, rights } = this.requester;
    return rights.user ? store.proposals.requestsOf(live.metalakeId, rights.user.id) : [];
  }

  /** A proposal in which the requester has no part is refused as one that does not exist. */
  async one(id: number): Promise<VisibleProposal> {
    const proposal = await this.requester.store.proposals.head(this.requester.metalakeId, id);
    if (!proposal) throw missing(id);
    const opened = this.withPart(proposal.outcome ? { proposal } : await this.evaluate(versionOf(proposal)));
    if (!opened) throw missing(id);
    return opened;
  }

  /** The users who cannot approve for now, because the administrator has replaced their password or identity. */
  async reset(): Promise<Id[]> {
    const { store, live } = this.requester;
    return live.state.fourEyes ? (this.resetUsers ??= store.proposals.resetUsers(live.metalakeId, this.now)) : [];
  }

  /** Each unconfirmed user, with their inviter. */
  inviters(): Promise<[Id, Id][]> {
    return (this.invited ??= this.requester.store.inviters.pairs(this.requester.metalakeId));
  }

  private withPart({ proposal, evaluation }: Omit<VisibleProposal, 'part'>): VisibleProposal | undefined {
    const part = roleIn(this.requester.rights, proposal, evaluation);
    return part && { proposal, evaluation, part };
  }

  /** Applies an open proposal to the live state, once for all who ask, until the state changes or a date passes. */
  private async evaluate({ id, approvals, until }: ProposalVersion): Promise<Evaluated> {
    const { store, live } = this.requester;
    const [now, reset, inviters] = [this.now, await this.reset(), await this.inviters()];
    const known = remember(evaluations, live.state, () => new Map<string, Promise<Evaluated>>());
    const key = [id, approvals, (this.epoch ??= epochOf(live.state, now)), until && until <= now, reset, inviters].join(
      ' ',
    );
    const work = async (): Promise<Evaluated> => {
      const stored = await store.proposals.withChanges(id);
      if (!stored) throw missing(id);
      const { proposal, changes } = stored;
      await loadSqlParser();
      const evaluation = await runInSlices(
        evaluateProposal(live.state, { ...proposal, changes, reset, inviters }, now),
      );
      return { proposal, evaluation };
    };
    return remember(known, key, () =>
      work().catch((error: unknown) => {
        known.delete(key);
        throw error;
      }),
    );
  }
}
