import { z } from 'zod';
import { changesDraft, type Draft } from '../../changes/draft';
import { epochOf } from '../../engine';
import { listDrafts } from '../drafts';
import { targetsStamp } from '../rollout';
import { type Abilities, abilitiesOf } from './abilities';
import { type Context, view, type Viewer } from '../view';

interface DraftPulse extends Pick<Draft, 'id' | 'name'> {
  readonly steps: number;
  readonly stale: number;
  readonly mayChange: boolean;
  readonly proposal?: number;
}

export interface Pulse {
  readonly revision: number;
  /** When this changes, what a tab shows is out of date. */
  readonly stamp: string;
  readonly viewer: Viewer;
  readonly abilities: Abilities;
  /** Tells one sign-in from the next, so that a tab keeps nothing open from an earlier one. */
  readonly signIn?: string;
  /** The draft that was asked about; `null` if it is no longer open. */
  readonly draft?: DraftPulse | null;
}

export async function pulseOf(context: Context, id?: number): Promise<Pulse> {
  const { requester, live, now, viewer, rights } = context;
  const { revision } = requester.live;
  const drafts = await listDrafts(requester);
  const listed = drafts.find((each) => each.id === id);
  const open = listed && (await context.draft(listed.id));
  const versions = drafts.reduce((sum, { version, proposal = 0 }) => sum + version + proposal, 0);
  const targets = viewer.overseesAny || viewer.isAdministrator ? await targetsStamp(requester) : '';
  const stamp = [revision, epochOf(live, now), drafts.length, versions, drafts[0]?.updatedAt, targets].join();
  const draft = open && {
    ...{ id: open.id, name: open.name, steps: open.steps.length, stale: open.stale.size },
    mayChange: changesDraft(rights, open),
    proposal: listed.proposal,
  };
  const { signIn } = requester.actor;
  const abilities = await abilitiesOf(context);
  return { revision, stamp, viewer, abilities, signIn, draft: id === undefined ? undefined : (draft ?? null) };
}

export const pulse = view('members', z.object({ draft: z.int32().optional() }), (context, { draft }) =>
  pulseOf(context, draft),
);
