import { z } from 'zod';
import type { Draft } from '../../changes/draft';
import { epochOf } from '../../engine';
import { listDrafts } from '../drafts';
import { targetsStamp } from '../rollout';
import { type Abilities, abilitiesOf } from './abilities';
import { type Context, view, type Viewer } from '../view';

export interface Pulse {
  readonly revision: number;
  /** When this changes, what a tab shows is out of date. */
  readonly stamp: string;
  readonly viewer: Viewer;
  readonly abilities: Abilities;
  /** The draft that was asked about; `null` if it is no longer open. */
  readonly draft?: (Pick<Draft, 'id' | 'name'> & { readonly steps: number; readonly stale: number }) | null;
}

export async function pulseOf(context: Context, id?: number): Promise<Pulse> {
  const { requester, live, now, viewer } = context;
  const { revision } = requester.live;
  const drafts = await listDrafts(requester);
  const open = id !== undefined && drafts.some((each) => each.id === id) ? await context.draft(id) : undefined;
  const versions = drafts.reduce((sum, { version }) => sum + version, 0);
  const targets = viewer.overseesAny || viewer.isAdministrator ? await targetsStamp(requester) : '';
  const stamp = [revision, epochOf(live, now), drafts.length, versions, drafts[0]?.updatedAt, targets].join();
  const draft = open ? { id: open.id, name: open.name, steps: open.steps.length, stale: open.stale.size } : null;
  return {
    revision,
    stamp,
    viewer,
    abilities: await abilitiesOf(context),
    draft: id === undefined ? undefined : draft,
  };
}

export const pulse = view('members', z.object({ draft: z.int32().optional() }), (context, { draft }) =>
  pulseOf(context, draft),
);
