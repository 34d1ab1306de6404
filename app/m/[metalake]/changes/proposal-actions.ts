'use server';

import { z } from 'zod';
import { asId, asText, parseJson } from '@/lib/server/request';
import * as drafts from '@/lib/services/drafts';
import { attempt } from '@/lib/server/failure';
import { type Actor, requireActor } from '@/lib/auth';
import type { Change } from '@/lib/model/change';
import { parseOrRefuse } from '@/lib/model/definitions';
import type { Result } from '@/lib/model/faults';
import { type Approval, getStore, type NewRequest, type Store } from '@/lib/store';

const onProposals = <T>(work: (all: Store['proposals'], actor: Actor) => Promise<T>): Promise<Result<T>> =>
  attempt(async () => {
    const actor = await requireActor();
    return work((await getStore()).proposals, actor);
  });

/** Answers with the proposal's id, as the next two do. The changes come as JSON text, as a write's do. */
export async function propose(
  metalake: string,
  json: string,
  message: string,
  reason: string,
): Promise<Result<number>> {
  return onProposals((all, actor) =>
    all.send(actor, asText(metalake), { changes: parseJson(json) as Change[], message, reason }),
  );
}

export async function proposeDraft(metalake: string, proposing: drafts.Applying): Promise<Result<number>> {
  return onProposals((_, actor) =>
    drafts.proposeDraft(actor, asText(metalake), parseOrRefuse(drafts.Applying, proposing)),
  );
}

const Requesting = z.object({ object: z.string(), until: z.string(), reason: z.string() });

export async function requestAccess(metalake: string, request: NewRequest): Promise<Result<number>> {
  return onProposals((all, actor) => all.request(actor, asText(metalake), parseOrRefuse(Requesting, request)));
}

const Approving = z.object({ id: z.int32(), token: z.string(), comment: z.string() });

/** Answers with nothing if it takes a second approver. */
export async function approveProposal(
  metalake: string,
  approval: Approval,
): Promise<Result<{ metalake: string; revision: number } | undefined>> {
  return onProposals(async (all, actor) => {
    const { securityLog } = await getStore();
    const written = await securityLog.watch(actor, asText(metalake), 'approval', () =>
      all.approve(actor, metalake, parseOrRefuse(Approving, approval)),
    );
    return written && { metalake: written.state.name, revision: written.revision };
  });
}

export async function rejectProposal(metalake: string, id: number, comment: string): Promise<Result<void>> {
  return onProposals((all, actor) => all.reject(actor, asText(metalake), asId(id), comment));
}

export async function withdrawProposal(metalake: string, id: number): Promise<Result<void>> {
  return onProposals((all, actor) => all.withdraw(actor, asText(metalake), asId(id)));
}
