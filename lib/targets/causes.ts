/** The causes of drift that every engine shares, and the grouping of findings by their cause. */
import { groupBy } from '../model/maps';
import { byText } from '../model/names';
import type { Drift, DriftCause } from '../model/targets';
import { compact, counted, distinct } from '../model/values';

/** Findings whose causes have the same title and cure are one group. */
export interface Cause {
  readonly title: string;
  /** The title goes on with the tables of the group, as in "on 61 tables". */
  readonly countsTables?: boolean;
  readonly cure: string;
}

/** Drift as a driver finds it. */
export interface FoundDrift extends Omit<Drift, 'cause'> {
  readonly cause: Cause;
}

export const STALE_CATALOG: Cause = {
  title: 'The catalog and the database disagree',
  countsTables: true,
  cure: 'Import the database again, so that the catalog lists the tables and columns that are really there. Then roll out.',
};

export const AMBIGUOUS_NAMES: Cause = {
  title: 'The database cannot tell two names apart',
  countsTables: true,
  cure: 'Rename one of the two, or delete the one that is not real from the catalog. Then roll out.',
};

export const INEXPRESSIBLE: Cause = {
  title: 'The database cannot enforce a rule exactly, so it gives less',
  countsTables: true,
  cure: 'Nobody gets too much. If people need what they lack, change the filter, mask or login that each finding names, and roll out.',
};

export const UNCHECKED: Cause = {
  title: 'Some access could not be tried',
  countsTables: true,
  cure: 'Each finding says what was in the way. Clear that, and verify again.',
};

export const REFUSED_PART: Cause = {
  title: 'The database refuses a part of the rollout',
  countsTables: true,
  cure: 'Each finding gives the database’s reason. Fix that, and roll out again.',
};

function summaryOf(cause: Cause, findings: readonly FoundDrift[]): Omit<DriftCause, 'id'> {
  const tables = distinct(findings.flatMap(({ object }) => object ?? []));
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const place = tables.length > 1 ? counted(tables.length, 'table') : tables[0];
  return compact({
    severity: errors > 0 ? 'error' : 'warning',
    title: cause.countsTables && place ? `${cause.title} on ${place}` : cause.title,
    cure: cause.cure,
    errors,
    warnings: findings.length - errors,
    givesMore: findings.some(({ givesMore }) => givesMore) || undefined,
  });
}

const worstFirst = (a: Omit<DriftCause, 'id'>, b: Omit<DriftCause, 'id'>): number =>
  Number(b.givesMore ?? false) - Number(a.givesMore ?? false) ||
  b.errors - a.errors ||
  b.warnings - a.warnings ||
  byText(a.title, b.title);

/** Every finding is in exactly one cause, so the causes' counts add up to the whole. The findings keep their order. */
export function byCause(found: readonly FoundDrift[]): { causes: DriftCause[]; drift: Drift[] } {
  const groups = [...groupBy(found, ({ cause }) => `${cause.title}\0${cause.cure}`).values()]
    .flatMap((findings) => (findings[0] ? { findings, summary: summaryOf(findings[0].cause, findings) } : []))
    .sort((a, b) => worstFirst(a.summary, b.summary));
  const ids = new Map(groups.flatMap(({ findings }, at) => findings.map((one) => [one, at + 1] as const)));
  return {
    causes: groups.map(({ summary }, at) => ({ id: at + 1, ...summary })),
    drift: found.map((one) => ({ ...one, cause: ids.get(one) })),
  };
}
