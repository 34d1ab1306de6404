/** Everything that the console reads. Each name is that of a view, in `useView` and in the route. */
export { holders, lacks, verdict } from '../access/authority';
export { grid } from '../access/grid';
export { myAccess } from '../access/mine';
export { sampleRows } from '../access/sample';
export { accessReview } from '../access/review';
export { explanation, objectAccess, personAccess } from '../access/simulator';
export { credentials, securityLog } from '../accounts/views';
export { collectionGraph } from '../catalog/collection-graph';
export {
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
export { names } from '../catalog/names';
export { children, columns, grantsOn, object, policiesInForce } from '../catalog/objects';
export { catalogOwners, myOwnerships, ownerTypes, stewards } from '../catalog/ownership';
export { leafTypes } from '../policies/leaf-types';
export { policies, policyReaches } from '../policies/listing';
export { coverage, policyPeople, policyReach } from '../policies/reach';
export { sqlCompletions } from '../policies/completions';
export { sqlCheck } from '../policies/sql-check';
export { dimensions, templateNames } from '../policies/starts';
export { entryOffer } from '../policies/entry';
export { related } from '../catalog/related';
export { catalogMatches, catalogSearch } from '../catalog/search';
export { tagging, tagValues } from '../catalog/tagging';
export { viewSources, viewsReading } from '../catalog/view-sources';
export { draft, drafts } from '../drafts/views';
export { counterexamples, guardrails, tests } from '../findings/checks';
export { fixChanges, fixes, fixLeaves } from '../findings/fixes';
export { finding, findingCounts, findingHits, findings, findingSources } from '../findings/views';
export { history, revision } from '../history/views';
export { connections, importer, importGone, importNotes, importReport, imports, sources } from '../imports/views';
export { attention } from '../overview/attention';
export { exposures } from '../overview/exposures';
export { firstSteps } from '../overview/first-steps';
export { tagCoverage, totals } from '../overview/totals';
export { trends } from '../overview/trends';
export { attribute, attributeHolders, attributes, attributeValues } from '../people/attributes';
export { heldAttributes } from '../people/held-attributes';
export { planEdits } from '../plans/edits';
export { planExplanations, planFacet, planPairs } from '../plans/entries';
export { future } from '../plans/future';
export { preview, previewBroken, previewFindings, previewNewColumns } from '../plans/preview';
export {
  planBroken,
  planCounterexamples,
  planFindings,
  planNewColumns,
  planRisks,
  planMoves,
  planSummary,
} from '../plans/summary';
export {
  inbox,
  myRequests,
  proposal,
  proposalProspect,
  proposals,
  requestProspect,
  waitingRequests,
} from '../proposals/views';
export * from '../rollout/views';
export { suggestions, tagPatterns } from '../suggestions/views';
export { pulse } from './pulse';
