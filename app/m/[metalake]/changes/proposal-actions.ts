'use server';

import type { Change } from '@/lib/model/change';
import { parseOrRefuse } from '@/lib/model/definitions';
import type { Result } from '@/lib/model/faults';
import { actionIn } from '@/lib/server/action';
import { asId, parseJson } from '@/lib/server/request';
import * as drafts from '@/lib/services/drafts/apply';
import * as proposals from '@/lib/services/proposals';

/** Answers with the proposal's id, as the next two do. The changes come as JSON text, as a write's do. */
export async function propose(
  metalake: string,
  json: string,
  message: string | undefined,
  reason: string,
  breakReason = '',
): Promise<Result<number>> {
  return actionIn(metalake, (requester) =>
    proposals.sendProposal(requester, { changes: parseJson(json) as Change[], message, reason, breakReason }),
  );
}

export async function proposeDraft(metalake: string, asked: drafts.Proposing): Promise<Result<number>> {
  return actionIn(metalake, (requester) => drafts.proposeDraft(requester, parseOrRefuse(drafts.Proposing, asked)));
}

export async function requestAccess(metalake: string, request: proposals.NewRequest): Promise<Result<number>> {
  return actionIn(metalake, (requester) =>
    proposals.requestAccess(requester, parseOrRefuse(proposals.NewRequest.strip(), request)),
  );
}

/** Answers with nothing if it takes a second approver. */
export async function approveProposal(
  metalake: string,
  approval: proposals.Approval,
): Promise<Result<drafts.Written | undefined>> {
  return actionIn(
    metalake,
    async (requester) => {
      const written = await proposals.approve(requester, parseOrRefuse(proposals.Approval, approval));
      return written && { metalake: written.state.name, revision: written.revision };
    },
    'approval',
  );
}

export async function rejectProposal(metalake: string, id: number, comment: string): Promise<Result<void>> {
  return actionIn(metalake, (requester) => proposals.reject(requester, asId(id), comment));
}

export async function withdrawProposal(metalake: string, id: number): Promise<Result<void>> {
  return actionIn(metalake, (requester) => proposals.withdraw(requester, asId(id)));
}
