export { type Outcome, outcomeOn, survey, whatCan, type WhatQuery, type WhoQuery, whoCan } from './access';
export { ChangedPolicies } from './changed-policies';
export { check, type TimedRequest } from './check';
export { columnClassesIn, columnClassesOf } from './resource-class';
export { Comparison } from './comparison';
export { renamesBetween, requestBefore, withUserNames } from './counterparts';
export { bearsOnColumn, coverageOf, type Covered, coveredBy, namesCovered } from './coverage';
export { Level, sameAttributes } from './level';
export { Engine, engineOf, type Located } from './engine';
export { epochOf } from './epoch';
export { explain } from './explain/explain';
export type * from '../model/answers';
export { explainBriefly } from './explain/brief';
export { summarize } from './explain/summary';
export { allFindings } from './findings/all';
export {
  byIdentity,
  type Finding,
  FINDING_KINDS,
  type GrantRef,
  grantRef,
  identitiesOf,
  isDisagreement,
  isInText,
  redundantBeyond,
  type Severity,
  SEVERITY_OF,
  withDeadPoliciesOnce,
} from './findings/finding';
export { type ProblemFocus, problems, refusalsOn } from './findings/problems';
export { suspectIn } from './findings/suspect-sql';
export { unknownAttributes } from './findings/unknown-attributes';
export { redundancies } from './findings/redundant';
export { findingsDiff, type FindingsDiff, diffFindings } from './findings/diff';
export { FINDING_ADVICE, FINDING_TITLES, findingEffect, findingSentence } from './findings/wording';
export type { GrantRule } from './grants';
export { Evaluator, impliedBy, lists } from './evaluator';
export { readersBySource, viewsIn, viewsOver } from './lineage/graph';
export { restrictionsShown } from './lineage/restrictions';
export { sourcesOf, viewsBehind, viewsFrom, viewsReadBy } from './lineage/sources';
export { variesByObject } from './policy-index';
export { Match, Matches, partsOf } from './match';
export { effectiveTags, policyMatches, contextOf, startsAt, startsOf } from './matching';
export { isReviewed, ObjectEvaluator, type SourceRestriction } from './object-evaluator';
export { collectionsOf, ownersNamed } from './ownership';
export type { Principals } from './principals';
export {
  NO_SUBJECTS,
  type ResolvedSubjects,
  sidesEverywhere,
  subjectsEverywhere,
  withTagValues,
  subjectsOfOwners,
  varyByObject,
} from './subjects';
export { People } from './people';
export { CHANGE_KINDS, type ChangeKind } from './difference';
export { narrowPlan, plan, type Plan, planBetween, type PlanEntry, planSummary } from './plan';
export { runTest } from './policy-test';
export { bySubjects, countsOf, type Reach, reaches, reachOfPart, reachOver } from './reach';
export { type Focus, type Readers, readersOf } from './readers';
export type { Person } from './person';
export { actionOn, fits, inScope, type Moment, requireObject, requirePerson } from './request';
export { type Broken, brokenChecks, brokenSentence, laterMoments } from './review/broken';
export { type Disclosure, disclosuresOf } from './review/disclosures';
export { headlineOf } from './review/headline';
export { differencesOf } from './review/differences';
export { type Move, movesOf } from './review/moves';
export { type NewColumn, newColumnsOf } from './review/new-columns';
export { review, type Review } from './review/review';
export { type Risk, RISK_KINDS, RISK_TITLES, risksOf } from './review/risks';
export { sharedEvaluator, type StateAt } from './review/state-at';
export { missingScope, type Violation, violations, violationSentence } from './review/violations';
export {
  anyBindingMatches,
  bindingMatches,
  columnOf,
  type Tagged,
  tagsOfBinding,
  tagsOfPolicy,
  type TagUse,
  tagUses,
} from './selector';
export { movedUsers, valueChange } from './moved-users';
export { bearsOn, canWiden, dimensionOf, readingOf, type Rewrite, textOf } from './policy-types';
export {
  type ColumnClass,
  ContextNode,
  type ResourceAttributes,
  type ResourceClass,
  ResourceContext,
} from './resource-context';
export { type TableVerdict, tableVerdicts } from './table-verdicts';
export { finish, sortInSteps, type Task } from './task';
export {
  both,
  either,
  hashOf,
  type UserFilter,
  minus,
  NOBODY,
  numbersIn,
  UserIndex,
  setOfNumbers,
  sizeOf,
  UserList,
  type UserSet,
} from './user-set';
export { datesAfter, isInForce, reachOf, wideningReachOf } from './policy-result';
export { refusedFor } from './verdict';
