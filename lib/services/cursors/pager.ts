import { digest } from '../../auth/hash';
import { signInSetup } from '../../auth/setup';
import { LIMITS } from '../../model/limits';
import type { State } from '../../model/state';
import type { Requester } from '../requester';
import { Cursors, type Position, startAgain } from './cursor';

export interface PageQuery {
  readonly limit?: number;
  readonly cursor?: string;
}

export interface PageFields {
  readonly total: number;
  readonly revision: number;
  readonly next?: string;
}

/** One page of a listing that stays on the revision and the moment of its first page. */
export class Pager {
  readonly position: Position;
  private readonly cursors: Cursors;

  /** `question` is all that the listing depends on, beside its caller. */
  constructor(
    private readonly requester: Requester,
    question: unknown,
    cursor: string | undefined,
  ) {
    const { actor, live, rights, now } = requester;
    // Loading a bundle can give the administrator a new user.
    const caller = actor.isAdministrator ? actor.name : rights.user?.id;
    this.cursors = new Cursors(signInSetup().secret, [live.metalakeId, caller, actor.activeRoles, question]);
    this.position =
      cursor === undefined ? { revision: live.revision, started: now, offset: 0 } : this.cursors.read(cursor, now);
  }

  state(): Promise<State> {
    return this.requester.stateAt(this.position.revision);
  }

  /** The fields of a reply whose page holds `count` items. */
  fields(count: number, total: number, seen?: string): PageFields {
    const { revision, started } = this.position;
    const offset = this.position.offset + count;
    const next = offset < total ? this.cursors.write({ revision, started, offset, seen }) : undefined;
    return { total, revision, next };
  }

  /**
   * `all` must be what the caller may see now. If that is not what they saw at first, the pages would not add up to
   * any one answer, so the listing is refused. Items that hold many names end a page early.
   */
  cut<T>(
    all: readonly T[],
    limit: number,
    { idOf = String, namesIn = () => 1 }: { idOf?: (item: T) => string; namesIn?: (item: T) => number } = {},
  ): PageFields & { readonly items: T[] } {
    const { offset, seen: before } = this.position;
    const seen = digest(all.map((item) => idOf(item)).join('\0'));
    if (before !== undefined && before !== seen) throw startAgain('What you may see of this listing has changed.');
    const items: T[] = [];
    let names = 0;
    for (const item of all.slice(offset, offset + limit)) {
      items.push(item);
      if ((names += namesIn(item)) >= LIMITS.namesInFindings) break;
    }
    return { items, ...this.fields(items.length, all.length, seen) };
  }
}
