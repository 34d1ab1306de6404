import { rightsOf, type Rights } from '../../changes';
import { isSelf } from '../../changes/visibility';
import type { Moment } from '../../engine';
import type { State } from '../../model/state';
import type { Actor, Snapshot } from '../../store';
import { callerOf } from '../../store/actor';

/** Who is asking. Their rights are those of now, whatever revision or moment they ask about. */
export class Asker {
  readonly now = Date.now();
  readonly rights: Rights;
  private readonly named: ReadonlySet<string>;

  constructor(
    readonly actor: Actor,
    readonly live: Snapshot,
  ) {
    this.rights = rightsOf(live.state, callerOf(actor, live), this.now);
    this.named = new Set(actor.activeRoles);
  }

  /** A question about the caller has only those roles active that their header names too. */
  narrowed<Question extends Moment & { readonly user: string }>(question: Question, state: State): Question {
    const mine = this.actor.activeRoles;
    if (!mine || !isSelf(this.rights, question.user, state)) return question;
    return { ...question, activeRoles: question.activeRoles?.filter((role) => this.named.has(role)) ?? mine };
  }
}
