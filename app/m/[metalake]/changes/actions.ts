'use server';

import type { Change } from '@/lib/model/change';
import { parseOrRefuse } from '@/lib/model/definitions';
import type { Result } from '@/lib/model/faults';
import { actionIn } from '@/lib/server/action';
import { asId, parseJson } from '@/lib/server/request';
import * as drafts from '@/lib/services/drafts';
import * as applying from '@/lib/services/drafts/apply';
import * as derived from '@/lib/services/drafts/derived';

/** Answers with the new draft's id. */
export async function startDraft(metalake: string, name: string): Promise<Result<number>> {
  return actionIn(metalake, (requester) => drafts.createDraft(requester, name));
}

/** Adds changes to a draft given by its id, or to a new one given by its name. Answers with its id and the step's message. */
export async function stage(
  metalake: string,
  draft: number | string,
  json: string,
  message?: string,
): Promise<Result<{ id: number; message?: string }>> {
  return actionIn(metalake, async (requester) => {
    const step = { message, changes: parseJson(json) as Change[] };
    const id = typeof draft === 'string' ? await drafts.createDraft(requester, draft, step) : asId(draft);
    if (typeof draft !== 'string') await drafts.addStep(requester, id, step);
    return { id, message: message ?? (await drafts.openDraft(requester, id)).steps.at(-1)?.message };
  });
}

export async function removeStep(metalake: string, draft: number, step: number): Promise<Result<void>> {
  return actionIn(metalake, (requester) => drafts.removeStep(requester, asId(draft), asId(step)));
}

export async function discardDraft(metalake: string, draft: number): Promise<Result<void>> {
  return actionIn(metalake, (requester) => drafts.discardDraft(requester, asId(draft)));
}

export async function applyDraft(metalake: string, asked: applying.Applying): Promise<Result<applying.Written>> {
  return actionIn(
    metalake,
    (requester) => applying.applyDraft(requester, parseOrRefuse(applying.Applying, asked)),
    'draft',
  );
}

/** Answers with the id of a draft that would revert or restore a revision. */
export async function draftUndo(metalake: string, how: derived.Undo, revision: number): Promise<Result<number>> {
  return actionIn(metalake, (requester) =>
    derived.draftUndo(requester, parseOrRefuse(derived.Undo, how), asId(revision)),
  );
}

/** Answers with the id of a draft that would make the metalake say what the file says. */
export async function draftUpload(metalake: string, upload: derived.Upload): Promise<Result<number>> {
  return actionIn(metalake, (requester) => derived.draftUpload(requester, parseOrRefuse(derived.Upload, upload)));
}
