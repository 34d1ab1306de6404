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
  /** With every step that fits. */
  readonly state: State;
  /** Why each of the others no longer does, by its id. */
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

/** A draft, made anew on the live state. Once applied, it adds nothing to it. */
export interface Draft extends DraftHead, Rebased {
  readonly steps: readonly DraftStep[];
}

type Authored = Pick<DraftHead, 'authorId'>;

const isAuthor = ({ user }: Rights, { authorId }: Authored): boolean => user !== undefined && user.id === authorId;

export const seesDraft = (rights: Rights, draft: Authored): boolean => rights.seesEveryone || isAuthor(rights, draft);

/** Whoever applies a draft answers for all its steps, so nobody but an owner may slip one into another's. */
export const changesDraft = (rights: Rights, draft: Authored): boolean => rights.isOwner || isAuthor(rights, draft);

const MOVED = 'What it edits is no longer as it was then: it has changed live, or an earlier step was taken out.';

/** Makes a draft anew on a state. Needs `loadSqlParser()`. */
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
