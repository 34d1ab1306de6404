'use server';

import { z } from 'zod';
import { asId, asText, parseJson } from '@/lib/server/request';
import * as drafts from '@/lib/services/drafts';
import { attempt } from '@/lib/server/failure';
import { type Actor, requireActor } from '@/lib/auth';
import type { Change } from '@/lib/model/change';
import { parseOrRefuse } from '@/lib/model/definitions';
import type { Result } from '@/lib/model/faults';
import { getStore, type Snapshot, type Store } from '@/lib/store';

const onDrafts = <T>(
  metalake: string,
  work: (all: Store['drafts'], actor: Actor, live: Snapshot) => Promise<T>,
): Promise<Result<T>> =>
  attempt(async () => {
    const actor = await requireActor();
    const store = await getStore();
    return work(store.drafts, actor, await store.open(actor, asText(metalake)));
  });

/** Answers with the new draft's id. */
export async function startDraft(metalake: string, name: string): Promise<Result<number>> {
  return onDrafts(metalake, (all, actor, live) => all.create(actor, live, name));
}

/** Adds changes to a draft given by its id, or to a new one given by its name. Answers with its id. */
export async function stage(
  metalake: string,
  draft: number | string,
  json: string,
  message: string,
): Promise<Result<number>> {
  return onDrafts(metalake, async (all, actor, live) => {
    const step = { message, changes: parseJson(json) as Change[] };
    if (typeof draft === 'string') return all.create(actor, live, draft, step);
    await all.addStep(actor, live, asId(draft), step);
    return draft;
  });
}

export async function removeStep(metalake: string, draft: number, step: number): Promise<Result<void>> {
  return onDrafts(metalake, (all, actor, live) => all.removeStep(actor, live, asId(draft), asId(step)));
}

export async function discardDraft(metalake: string, draft: number): Promise<Result<void>> {
  return onDrafts(metalake, (all, actor, live) => all.discard(actor, live, asId(draft)));
}

export async function applyDraft(
  metalake: string,
  applying: drafts.Applying,
): Promise<Result<{ metalake: string; revision: number }>> {
  return attempt(async () => {
    const { state, revision } = await drafts.applyDraft(
      await requireActor(),
      asText(metalake),
      parseOrRefuse(drafts.Applying, applying),
    );
    return { metalake: state.name, revision };
  });
}

/** Answers with the id of a draft that would revert or restore a revision. */
export async function draftUndo(
  metalake: string,
  how: 'revert' | 'restore',
  revision: number,
): Promise<Result<number>> {
  return attempt(async () =>
    drafts.draftUndo(
      await requireActor(),
      asText(metalake),
      parseOrRefuse(z.enum(['revert', 'restore']), how),
      asId(revision),
    ),
  );
}

const Upload = z.object({ file: z.string(), text: z.string(), force: z.boolean() });

/** Answers with the id of a draft that would make the metalake say what the file says. */
export async function draftUpload(metalake: string, upload: drafts.Upload): Promise<Result<number>> {
  return attempt(async () => drafts.draftUpload(await requireActor(), asText(metalake), parseOrRefuse(Upload, upload)));
}
