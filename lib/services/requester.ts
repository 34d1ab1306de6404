import { type Rights, rightsOf } from '../changes';
import { isSelf } from '../changes/visibility';
import type { Moment } from '../engine';
import { isEnabledAt } from '../model/enabled';
import { Refusal } from '../model/faults';
import type { HistoryEntry } from '../model/history';
import type { State, User } from '../model/state';
import { type Actor, getStore, type Snapshot } from '../store';
import { callerOf, notAMember } from '../store/actor';

/** An actor who has been let into a metalake, and its revision at that moment. Most services take one first. */
export class Requester {
  readonly now = Date.now();
  /** Their rights are those of `now`, whatever revision or moment they ask about. */
  readonly rights: Rights;
  private readonly activeRoles: ReadonlySet<string>;

  /** The store must have admitted this actor to `live`. */
  constructor(
    readonly actor: Actor,
    readonly live: Snapshot,
    readonly store = getStore(),
  ) {
    this.rights = rightsOf(live.state, callerOf(actor, live), this.now);
    this.activeRoles = new Set(actor.activeRoles);
  }

  /** Refuses anyone but the administrator and the metalake's enabled users. */
  static async open(actor: Actor, metalake: string, store = getStore()): Promise<Requester> {
    return new Requester(actor, await store.open(actor, metalake), store);
  }

  get state(): State {
    return this.live.state;
  }

  get metalakeId(): number {
    return this.live.metalakeId;
  }

  get metalake(): string {
    return this.state.name;
  }

  /** Even the administrator takes part in a draft or a proposal only as an enabled user. */
  requireUser(): User {
    const { user, at } = this.rights;
    if (!user || !isEnabledAt(user, at)) throw notAMember(this.metalake);
    return user;
  }

  async stateAt(revision: number): Promise<State> {
    return (await this.store.history.stateAt(this.live, revision)).state;
  }

  async entryAt(revision: number): Promise<HistoryEntry> {
    const [entry] = (await this.store.history.entries(this.live, { revision, take: 1 })).entries;
    if (!entry) throw new Refusal('missing', `There is no revision ${revision}. The latest is ${this.live.revision}.`);
    return entry;
  }

  /** A question about the caller has only those roles active that their header names too. */
  narrowed<Question extends Moment & { readonly user: string }>(question: Question, state: State): Question {
    const mine = this.actor.activeRoles;
    if (!mine || !isSelf(this.rights, question.user, state)) return question;
    return { ...question, activeRoles: question.activeRoles?.filter((role) => this.activeRoles.has(role)) ?? mine };
  }

  /** The same actor at the current revision, for work that may have been overtaken by a write. */
  reopen(): Promise<Requester> {
    return Requester.open(this.actor, this.metalake, this.store);
  }

  /** Records in the security log that the actor took a file off the server. */
  recordExport(detail: string): Promise<void> {
    const { store, metalakeId, actor } = this;
    return store.securityLog.record({ kind: 'EXPORTED', metalakeId, actor, detail });
  }
}
