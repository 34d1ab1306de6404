import { isPartial, requireOversight } from '../../changes/visibility';
import type { Finding, Severity } from '../../engine';
import { timed } from '../../model/definitions';
import { LIMITS } from '../../model/limits';
import { findingJson, type FindingJson } from '../../reports/json';
import { problemsOf, redundanciesOf } from '../cache';
import { type PageFields, type PageQuery, Pager } from '../cursors/pager';
import type { Requester } from '../requester';

/** The findings on the objects that the caller oversees, in pages that a cursor ties together. */
export async function listFindings(
  requester: Requester,
  { limit = LIMITS.usualPageEntries, cursor, ...asked }: PageQuery & { severity?: Severity; at?: string },
): Promise<PageFields & { partial: boolean; findings: (FindingJson & { users: string[] })[] }> {
  const { rights } = requester;
  requireOversight(rights);
  const pager = new Pager(requester, ['findings', asked], cursor);
  const state = await pager.state();
  const { severity, at } = timed(asked, pager.position.started);
  const all: Finding[] = [
    ...(severity === 'info' ? [] : await problemsOf(rights, state, at)),
    ...(severity === 'info' || !severity ? await redundanciesOf(rights, state, at) : []),
  ].filter((finding) => !severity || finding.severity === severity);
  const { items, ...page } = pager.cut(all, limit, {
    idOf: ({ key, users, objects }) => `${key} ${users.size} ${objects.length}`,
    namesIn: ({ users, objects }) => users.size + objects.length,
  });
  const findings = items.map((finding) => ({ ...findingJson(finding), users: finding.users.names() }));
  return { findings, partial: isPartial(rights), ...page };
}
