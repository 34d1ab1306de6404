/*
 * A view keeps the letter case of its columns, though `information_schema` shows them in lower case. A column rule
 * must have the view's own spelling, or Trino ignores it. Only a query on the view tells what that is.
 */
import { groupBy } from '../../../model/maps';
import { quote } from '../../../model/values';
import type { Access } from '../../../targets/intended';
import { INEXPRESSIBLE, type FoundDrift } from '../../../targets/causes';
import { inTurns, trinoErrorOf, trinoName, type TrinoSession } from '../session';
import { fold } from './catalog';
import type { Matching, Pair } from './match';

const hasColumnRules = ({ theirs, columns }: Pair, { read, filter, masks, hidden }: Access): boolean =>
  read && (filter !== null || masks.size + hidden.length > 0 || columns.size < theirs.columns.length);

/** A view whose spelling cannot be learnt is closed to those for whom it matters. `unspelled` counts them. */
export async function withSpellings(
  session: TrinoSession,
  catalog: string,
  matching: Matching,
  user: string | undefined,
): Promise<Matching & { unspelled: number }> {
  async function spell(pair: Pair): Promise<{ pair: Pair; report?: FoundDrift }> {
    const { ours, theirs } = pair;
    const sql = `SELECT * FROM ${trinoName(catalog, theirs.schema, theirs.name)} LIMIT 0`;
    const names = await session
      .columnsOf(sql, { user, readsRows: true })
      .catch((error) => trinoErrorOf(error) ?? Promise.reject(error));
    const spellings = groupBy(typeof names === 'string' ? [] : names, fold);
    if (theirs.columns.every(({ name }) => spellings.has(fold(name)))) return { pair: { ...pair, spellings } };
    const cause = typeof names === 'string' ? names : 'some of its columns are hidden';
    const message = `Tagwarden cannot query the view ${quote(ours.fullName)} for the names of its columns (${cause}), so those who have a filter, a mask or a hidden column on it cannot read it.`;
    const outcomes = ours.outcomes.filter((access) => !hasColumnRules(pair, access));
    return {
      pair: { ...pair, ours: { ...ours, outcomes } },
      report: { severity: 'error', object: ours.fullName, message, cause: INEXPRESSIBLE },
    };
  }

  const views = matching.pairs.filter(
    (pair) => pair.theirs.isView && pair.ours.outcomes.some((access) => hasColumnRules(pair, access)),
  );
  const results = await inTurns(views, spell);
  const spelled = new Map(results.map(({ pair }) => [pair.theirs, pair]));
  const reports = results.flatMap(({ report }) => report ?? []);
  return {
    ...matching,
    pairs: matching.pairs.map((pair) => spelled.get(pair.theirs) ?? pair),
    reports: [...matching.reports, ...reports],
    unspelled: reports.length,
  };
}
