import type { z } from 'zod';
import { parseOrRefuse } from '../model/definitions';
import { Refusal } from '../model/faults';
import { notFound } from '../model/nearest';
import { accessReview } from './access-review';
import { holders, lacks, verdict } from './authority';
import { credentials, securityLog } from './accounts';
import { children, columns, grantsOn, object, policiesInForce } from './catalog';
import { collectionGraph } from './collection-graph';
import {
  collection,
  dependents,
  grants,
  group,
  metalake,
  objectDefinition,
  policy,
  role,
  tag,
  user,
} from './definitions';
import { finding, findingCounts, findingHits, findings, findingSources } from './findings';
import { fixChanges, fixes, fixLeaves } from './fixes';
import { grid } from './grid';
import { myAccess } from './mine';
import { names } from './names';
import { expiring, exposures, tagCoverage, totals } from './overview';
import { catalogOwners, myOwnerships, ownerTypes, stewards } from './ownership';
import { policies } from './policies';
import { coverage, preview, previewBroken, previewFindings, previewNewColumns } from './preview';
import { counterexamples, guardrails, tests } from './checks';
import { draft, drafts } from './drafts';
import { future } from './future';
import { history, revision } from './history';
import { connections, importer, importGone, importNotes, importReport, imports, sources } from './imports';
import { planEdits } from './plan/edits';
import { planExplanations, planFacet, planPairs } from './plan/entries';
import { planBroken, planCounterexamples, planFindings, planNewColumns, planRisks, planSummary } from './plan/summary';
import { inbox, proposal, proposalProspect, proposals, requestProspect } from './proposals';
import { pulse } from './pulse';
import { related } from './related';

import { explanation, objectAccess, personAccess } from './simulator';
import { suggestions, tagPatterns } from './suggestions';
import * as TARGET_VIEWS from './targets';
import { admit, type Context, type View } from './view';
import { viewSources, viewsReading } from './view-sources';

/** Everything that the console reads. */
export const VIEWS = {
  ...{ pulse, names, related, dependents },
  ...{ lacks, holders, verdict },
  ...{ myAccess, myOwnerships, stewards, ownerTypes, catalogOwners, collectionGraph },
  ...{ credentials, securityLog },
  ...TARGET_VIEWS,
  ...{ totals, tagCoverage, expiring, exposures },
  ...{ drafts, draft, history, revision, future },
  ...{ importer, imports, importReport, importNotes, importGone, sources, connections },
  ...{ inbox, proposals, proposal, proposalProspect, requestProspect },
  ...{
    planSummary,
    planRisks,
    planNewColumns,
    planBroken,
    planCounterexamples,
    planFindings,
    planEdits,
    planFacet,
    planPairs,
    planExplanations,
  },
  ...{ suggestions, tagPatterns },
  ...{ tests, guardrails, counterexamples },
  ...{ grid, objectAccess, personAccess, explanation, accessReview },
  ...{ findingCounts, findings, finding, findingHits, findingSources, fixes, fixChanges, fixLeaves },
  ...{ preview, previewFindings, previewBroken, previewNewColumns, coverage },
  ...{ children, object, columns, policiesInForce, grantsOn, viewSources, viewsReading },
  ...{ policies, policy, tag, user, group, role, grants, collection, objectDefinition, metalake },
};

export type ViewName = keyof typeof VIEWS;
export type ParamsOf<Name extends ViewName> = z.input<(typeof VIEWS)[Name]['params']>;
export type AnswerOf<Name extends ViewName> = Awaited<ReturnType<(typeof VIEWS)[Name]['answer']>>;

export async function answer(context: Context, name: string, params: unknown): Promise<unknown> {
  const asked = new Map<string, View>(Object.entries(VIEWS)).get(name);
  if (!asked) throw new Refusal('missing', notFound('view', name, Object.keys(VIEWS)));
  admit(context, asked.audience);
  return asked.answer(context, parseOrRefuse(asked.params, params));
}
