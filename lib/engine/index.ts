export { type Outcome, outcomeOn, survey, whatCan, type WhatQuery, whoCan, type WhoQuery } from './access';
export { check, type TimedRequest } from './check';
export { kindsIn, kindsOf } from './cohort';
export { Comparison } from './comparison';
export { columnsBefore, renamesBetween, requestBefore } from './counterparts';
export { bearsOn, bearsOnColumn, coverageOf } from './coverage';
export { sameTraits } from './disturbance';
export { type Cohort, Engine, engineOf, type Located, type Target } from './engine';
export { epochOf } from './epoch';
export { explain } from './explain/explain';
export type * from './explain/explanation';
export { groundsOf } from './explain/grounds';
export { summarize } from './explain/summary';
export { allFindings } from './findings/all';
export { type Combination, combinationsIn } from './findings/combinations';
export {
  byIdentity,
  type Finding,
  FINDING_KINDS,
  type FindingKind,
  type GrantRef,
  grantRef,
  identitiesOf,
  isDisagreement,
  type Severity,
  SEVERITY_OF,
} from './findings/finding';
export { type ProblemFocus, problems, refusalsOn } from './findings/problems';
export { redundancies } from './findings/redundant';
export { findingShift, type FindingShift, shiftOf } from './findings/shift';
export { FINDING_TITLES, findingSentence } from './findings/wording';
export type { GrantRule } from './grants';
export { Judge, lists } from './judge';
export { readersBySource, viewsIn, viewsOver } from './lineage/graph';
export { restrictionsShown } from './lineage/restrictions';
export { sourcesOf, viewsReadBy } from './lineage/sources';
export { Match, Matches, partsOf, textOf } from './match';
export { effectiveTags, policyMatches, siteOf, startsAt, startsOf } from './matching';
export { isReviewed, ObjectJudge, type SourceRestriction } from './object-judge';
export { collectionsOf, ownersNamed } from './ownership';
export { type Crowd, NO_PARTY, type Party, partyOfOwners } from './party';
export { People } from './people';
export {
  CHANGE_KINDS,
  type ChangeKind,
  narrowPlan,
  plan,
  type Plan,
  planBetween,
  type PlanEntry,
  planSummary,
  type PlanSummary,
} from './plan';
export { runTest, type TestResult } from './policy-test';
export { type Focus, type Readers, readersOf } from './readers';
export { actionOn, fits, inScope, type Moment, requireObject, requirePerson } from './request';
export { type Broken, brokenChecks, brokenSentence, laterMoments } from './review/broken';
export { headlineOf } from './review/headline';
export { type NewColumn, newColumnsOf } from './review/new-columns';
export { Reader } from './review/reader';
export { review, type Review } from './review/review';
export { type Risk, RISK_KINDS, RISK_TITLES, type RiskKind, risksOf } from './review/risks';
export type { Side } from './review/side';
export { type Violation, violations, violationSentence } from './review/violations';
export {
  anyBindingMatches,
  bindingMatches,
  columnOf,
  readingOf,
  type Tagged,
  tagsOfBinding,
  type TagUse,
  tagUses,
} from './selector';
export { type ColumnKind, Place, Site, type Traits } from './site';
export { type LimitedColumn, type TableVerdict, tableVerdicts } from './table-verdicts';
export { finish, sortInSteps, type Task } from './task';
export {
  both,
  either,
  hashOf,
  type Keep,
  minus,
  NOBODY,
  numbersIn,
  Roster,
  setOfNumbers,
  sizeOf,
  UserList,
  type UserSet,
} from './user-set';
export { isInForce, missingColumns, reachOf } from './votes';
