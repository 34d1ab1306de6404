import type { Change } from '../model/change';
import { isRefusal } from '../model/faults';
import type { Id, State } from '../model/state';
import { apply } from './apply';
import type { Rights } from './authority';

export interface DraftStep {
  readonly id: number;
  readonly author: string;
  readonly message: string;
  readonly changes: readonly Change[];
}

export interface Rebased {
  /** The live state after every step that still applies. */
  readonly state: State;
  /** Why each other step no longer applies, by the step's id. */
  readonly stale: ReadonlyMap<number, string>;
}

export interface DraftHead {
  readonly id: number;
  readonly name: string;
  readonly author: string;
  readonly authorId?: Id;
  readonly updatedAt: number;
  readonly version: number;
  /** The revision that it became. */
  readonly appliedAs?: number;
}

/** A draft, rebased on the live state. An applied draft adds nothing to that state. */
export interface Draft extends DraftHead, Rebased {
  readonly steps: readonly DraftStep[];
}

type Authored = Pick<DraftHead, 'authorId'>;

const isAuthor = ({ user }: Rights, { authorId }: Authored): boolean => user !== undefined && user.id === authorId;

export const seesDraft = (rights: Rights, draft: Authored): boolean => rights.seesEveryone || isAuthor(rights, draft);

/** Whoever applies a draft answers for all its steps, so nobody but an owner may slip one into another's. */
export const changesDraft = (rights: Rights, draft: Authored): boolean => rights.isOwner || isAuthor(rights, draft);

const MOVED = 'What it edits is no longer as it was then: it has changed live, or an earlier step was taken out.';

/** Applies a draft's steps to a state. Needs `loadSqlParser()`. */
export function rebase(live: State, steps: readonly DraftStep[]): Rebased {
  const stale = new Map<number, string>();
  let state = live;
  for (const { id, changes } of steps) {
    try {
      state = apply(state, changes);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      stale.set(id, error.kind === 'stale' ? MOVED : error.message);
    }
  }
  return { state, stale };
}
