import { z } from 'zod';
import { epochOf } from '../../engine';
import { type Context, view, type Viewer } from '../view';

export interface Pulse {
  readonly revision: number;
  /** When this changes, what a tab shows is out of date. */
  readonly stamp: string;
  readonly viewer: Viewer;
  /** The draft that was asked about; `null` if it is no longer open. */
  readonly draft?: {
    readonly id: number;
    readonly name: string;
    readonly steps: number;
    readonly stale: number;
  } | null;
}

export async function pulseOf(context: Context, id?: number): Promise<Pulse> {
  const { live, revision, now, viewer } = context;
  const drafts = await context.drafts();
  const open = id !== undefined && drafts.some((each) => each.id === id) ? await context.draft(id) : undefined;
  const versions = drafts.reduce((sum, { version }) => sum + version, 0);
  const targets = viewer.overseesAny || viewer.isAdministrator ? await context.targets.stamp() : '';
  return {
    revision,
    stamp: [revision, epochOf(live, now), drafts.length, versions, drafts[0]?.updatedAt, targets].join(),
    viewer,
    draft: open
      ? { id: open.id, name: open.name, steps: open.steps.length, stale: open.stale.size }
      : id === undefined
        ? undefined
        : null,
  };
}

export const pulse = view('members', z.object({ draft: z.int32().optional() }), (context, { draft }) =>
  pulseOf(context, draft),
);
