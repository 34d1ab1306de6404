import {
  type Broken,
  type Finding,
  findingSentence,
  type GrantRef,
  type Move,
  type NewColumn,
  type PlanEntry,
  type PlanSummary,
  type Review,
  type Risk,
  type UserList,
  type Violation,
} from '../engine';

/** A `UserList` until it has been through JSON, and a list of names after. */
export type Users = UserList | readonly string[];

export const namesIn = (users: Users): readonly string[] => ('names' in users ? users.names() : users);

type Sent<T> = Omit<T, 'users'> & { readonly users: Users };

export interface FindingJson extends Sent<Pick<Finding, 'kind' | 'severity' | 'policies' | 'actions' | 'objects'>> {
  readonly message: string;
  readonly grants: readonly Pick<GrantRef, 'role' | 'fullName' | 'privilege'>[];
}

/** A review as the command prints it and the server sends it. Reports are made from this, so they work on either side. */
export interface ReviewJson {
  readonly summary: PlanSummary;
  readonly headline: string;
  readonly broken: readonly (Omit<Broken, 'violations'> & { readonly violations: readonly Sent<Violation>[] })[];
  readonly risks: readonly Sent<Risk>[];
  readonly moves: readonly (Omit<Move, 'reads'> & { readonly reads: readonly Sent<Move['reads'][number]>[] })[];
  readonly newColumns: readonly Sent<NewColumn>[];
  readonly findings: { readonly appear: readonly FindingJson[]; readonly go: readonly FindingJson[] };
  readonly changes: readonly Sent<PlanEntry>[];
}

export function findingJson(finding: Finding): FindingJson {
  const { kind, severity, policies, users, objects, actions } = finding;
  const grants = finding.grants.map(({ role, fullName, privilege }) => ({ role, fullName, privilege }));
  return { kind, severity, message: findingSentence(finding), policies, grants, actions, users, objects };
}

export const reviewJson = ({ plan, headline, broken, risks, moves, newColumns, findings }: Review): ReviewJson => ({
  summary: plan.summary,
  headline,
  broken,
  risks,
  moves,
  newColumns,
  findings: { appear: findings.appear.map(findingJson), go: findings.go.map(findingJson) },
  changes: plan.changes,
});
