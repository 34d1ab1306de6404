import type { z } from 'zod';
import type { Rights } from '../changes/authority';
import type { Draft } from '../changes/draft';
import { hasOnMetalake, isPartial, requireOversight, requireViewAccess } from '../changes/visibility';
import { knows, type PeopleFact } from '../changes/visible-definitions';
import type { Task } from '../engine';
import type { InvitationStatus } from '../model/accounts';
import type { Change } from '../model/change';
import type { Refusal } from '../model/faults';
import type { Id, State } from '../model/state';
import type { StoredPatterns } from '../model/tag-patterns';
import type { ProposalReader } from './proposals/reader';
import type { Requester } from './requester';

/** What the browser is told of its own user, to choose what to draw. The views decide for themselves, by `rights`. */
export interface Viewer {
  readonly name: string;
  readonly isAdministrator: boolean;
  /** An `OWNER` of the metalake, who lacks no privilege. */
  readonly isOwner: boolean;
  /** Whether a write of theirs can be refused, or need approval. */
  readonly isChecked: boolean;
  /** May give roles, and see and change every grant. */
  readonly managesGrants: boolean;
  /** May see the history and the bundle, and everyone's access to everything. */
  readonly seesEveryone: boolean;
  /** May see other people's access to something. */
  readonly overseesAny: boolean;
  /** Lists, counts and plans hold only what they may see. */
  readonly partial: boolean;
  readonly knows: Readonly<Record<PeopleFact, boolean>>;
}

export const viewerOf = (rights: Rights, actor: Pick<Viewer, 'name' | 'isAdministrator'>): Viewer => ({
  name: rights.user?.name ?? actor.name,
  isAdministrator: actor.isAdministrator,
  isOwner: rights.isOwner,
  isChecked: !rights.isOwner || !!rights.state.fourEyes,
  managesGrants: hasOnMetalake(rights, 'MANAGE_GRANTS'),
  seesEveryone: rights.seesEveryone,
  overseesAny: rights.overseesAny,
  partial: isPartial(rights),
  knows: {
    // The administrator sets passwords, so must find users even where they are no owner.
    user: actor.isAdministrator || knows(rights, 'user'),
    group: knows(rights, 'group'),
    role: knows(rights, 'role'),
    members: knows(rights, 'members'),
    holders: knows(rights, 'holders'),
    attributes: knows(rights, 'attributes'),
  },
});

/** What a view reads from. The state stays on the server: a view answers with one page. */
export interface Context {
  /** The caller at the live revision, for the store's records and for other services. */
  readonly requester: Requester;
  /** The live state, or else that of the draft or the past revision that was asked for. */
  readonly state: State;
  readonly live: State;
  /** The present, or for a past revision the moment at which it was made. */
  readonly now: number;
  readonly viewer: Viewer;
  /** The caller's rights in `live`, never those that a draft or a past revision would give them. */
  readonly rights: Rights;
  /** Runs long work in slices, and gives up when nobody waits for the answer any more. */
  run<T>(task: Task<T>): Promise<T>;
  /** The write path, stopped before it commits. With a `refusal`, the write could only be proposed. */
  preview(changes: readonly Change[]): Promise<{ before: State; after: State; refusal?: Refusal }>;
  /** Only a draft that the caller may see. */
  draft(id: number): Promise<Draft>;
  readonly proposals: ProposalReader;
  tagPatterns(): Promise<StoredPatterns>;
  hasPassword(user: Id): Promise<boolean>;
  invitation(user: Id): Promise<InvitationStatus>;
}

/**
 * - `members`: any enabled user of the metalake.
 * - `managers`: users who oversee some object. Like members, they must get only what `rights` may see.
 * - `overseers`: users who may see everyone's access.
 */
export type Audience = 'members' | 'managers' | 'overseers';

export interface View<Params extends z.ZodType = z.ZodType, Result = unknown> {
  readonly audience: Audience;
  readonly params: Params;
  answer(context: Context, params: z.output<Params>): Result | Promise<Result>;
}

export const view = <Params extends z.ZodType, Result>(
  audience: Audience,
  params: Params,
  answer: (context: Context, params: z.output<Params>) => Result | Promise<Result>,
): View<Params, Result> => ({ audience, params, answer });

export function admit({ rights }: Context, audience: Audience): void {
  if (audience === 'overseers') requireViewAccess(rights, 'see this');
  if (audience === 'managers') requireOversight(rights);
}

/** Answers one view from within another, so that the two cannot count differently. */
export async function ask<Params extends z.ZodType, Result>(
  context: Context,
  asked: View<Params, Result>,
  params: z.input<Params>,
): Promise<Result> {
  admit(context, asked.audience);
  return asked.answer(context, asked.params.parse(params));
}
