import type { Rights } from '../changes';
import { type Actor, getStore, type Live, rightsIn } from '../store';

/** An actor who has been let into a metalake, and its revision at that moment. Most services take one first. */
export class Requester {
  readonly rights: Rights;

  /** `live` must come from `store.open` for this actor. */
  constructor(
    readonly actor: Actor,
    readonly live: Live,
    readonly store = getStore(),
  ) {
    this.rights = rightsIn(actor, live);
  }

  /** Refuses anyone but the administrator and the metalake's enabled users. */
  static async open(actor: Actor, metalake: string, store = getStore()): Promise<Requester> {
    return new Requester(actor, await store.open(actor, metalake), store);
  }

  get metalake(): string {
    return this.live.state.name;
  }

  /** The same actor at the current revision, for work that may have been overtaken by a write. */
  reopen(): Promise<Requester> {
    return Requester.open(this.actor, this.metalake, this.store);
  }

  /** Does `work`. If it is forbidden, the security log records that under the name `route`. */
  watch<T>(route: string, work: () => Promise<T>): Promise<T> {
    return this.store.securityLog.watch(this.actor, this.metalake, route, work);
  }

  /** Records in the security log that the actor took a file off the server. */
  recordExport(detail: string): Promise<void> {
    return this.store.securityLog.record({
      kind: 'EXPORTED',
      metalakeId: this.live.metalakeId,
      actor: this.actor,
      detail,
    });
  }
}
