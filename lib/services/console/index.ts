import type { z } from 'zod';
import { parseOrRefuse } from '../../model/definitions';
import { Refusal } from '../../model/faults';
import { notFound } from '../../model/nearest';
import { accessReview } from '../access/review';
import { holders, lacks, verdict } from '../access/authority';
import { credentials, securityLog } from '../accounts/views';
import { children, columns, grantsOn, object, policiesInForce } from '../catalog/objects';
import { collectionGraph } from '../catalog/collection-graph';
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
} from '../catalog/definitions';
import { finding, findingCounts, findingHits, findings, findingSources } from '../findings/views';
import { fixChanges, fixes, fixLeaves } from '../findings/fixes';
import { grid } from '../access/grid';
import { myAccess } from '../access/mine';
import { names } from '../catalog/names';
import { expiring, exposures, tagCoverage, totals } from './overview';
import { catalogOwners, myOwnerships, ownerTypes, stewards } from '../catalog/ownership';
import { policies } from '../catalog/policies';
import { coverage, preview, previewBroken, previewFindings, previewNewColumns } from '../plans/preview';
import { counterexamples, guardrails, tests } from '../findings/checks';
import { draft, drafts } from '../drafts/views';
import { future } from '../plans/future';
import { history, revision } from '../history/views';
import { connections, importer, importGone, importNotes, importReport, imports, sources } from '../imports/views';
import { planEdits } from '../plans/edits';
import { planExplanations, planFacet, planPairs } from '../plans/entries';
import {
  planBroken,
  planCounterexamples,
  planFindings,
  planNewColumns,
  planRisks,
  planSummary,
} from '../plans/summary';
import { inbox, proposal, proposalProspect, proposals, requestProspect } from '../proposals/views';
import { pulse } from './pulse';
import { related } from '../catalog/related';

import { explanation, objectAccess, personAccess } from '../access/simulator';
import { suggestions, tagPatterns } from '../suggestions/views';
import * as TARGET_VIEWS from '../rollout/views';
import { admit, type Context, type View } from '../view';
import { viewSources, viewsReading } from '../catalog/view-sources';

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
