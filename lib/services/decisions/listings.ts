/** Who-can, what-can, findings and the history, each cut to what its caller may see. */
import { isPartial, isSelf, overseesAll, requireOversight, requireViewAccess } from '../../changes/visibility';
import { engineOf, type Finding, type Severity, whatCan, type WhatQuery, whoCan } from '../../engine';
import { ApiRefusal } from '../../model/api-refusal';
import { notFound } from '../../model/nearest';
import { timed } from '../../model/definitions';
import type { HistoryEntry } from '../../model/history';
import { LIMITS } from '../../model/limits';
import { remember } from '../../model/maps';
import type { State } from '../../model/state';
import { objectNotFound } from '../../model/lookup';
import { formatTime } from '../../model/time';
import type { Action } from '../../model/vocabulary';
import { findingJson, type FindingJson } from '../../reports/json';
import { getStore } from '../../store';
import { filtersFor, type HistoryFilters } from '../history/views';
import { problemsOf, redundanciesOf } from '../cache';
import type { Asker } from './asker';
import { type PageFields, type PageQuery, Pager } from './pager';

type Asking<Fields> = PageQuery & Fields & { readonly at?: string };

/** It may lack what is on objects that the caller does not oversee. */
interface MaybePartial {
  readonly partial: boolean;
}

/** The engine would refuse these too, but not with the exceptions that Gravitino's clients know. */
function requireKnown(state: State, { user, object }: { user?: string; object?: string }): void {
  if (user !== undefined && !state.users.byName.has(user))
    throw new ApiRefusal('NoSuchUser', notFound('user', user, []));
  if (object !== undefined && !engineOf(state).locate(object)) {
    throw new ApiRefusal('NoSuchMetadataObject', objectNotFound(state, object));
  }
}

export async function listUsers(
  asker: Asker,
  { limit = LIMITS.usualPageNames, cursor, ...asked }: Asking<{ object: string; action?: Action }>,
): Promise<PageFields & { users: string[] }> {
  const { rights, actor } = asker;
  requireOversight(rights, asked.object);
  const pager = new Pager(asker, ['users', asked], cursor);
  const state = await pager.state();
  requireKnown(state, asked);
  const query = timed(asked, pager.position.started);
  const { activeRoles } = actor;
  const me = activeRoles && rights.user && state.users.byId.get(rights.user.id)?.name;
  const isLeftOut = (user: string): boolean =>
    user === me &&
    !whoCan(state, { ...query, activeRoles })
      .names()
      .includes(user);
  const all = whoCan(state, query).names();
  const { items, ...page } = pager.cut(
    all.filter((user) => !isLeftOut(user)),
    limit,
  );
  return { users: items, ...page };
}

const KEPT_LISTS = 8;
const lists = new WeakMap<State, Map<string, string[]>>();

/** The latest few answers are kept, so that each page does not walk the whole tree again. */
function rememberedWhatCan(state: State, query: WhatQuery): string[] {
  const kept = remember(lists, state, () => new Map<string, string[]>());
  const names = remember(kept, JSON.stringify(query), () => whatCan(state, query));
  for (const oldest of [...kept.keys()].slice(0, -KEPT_LISTS)) kept.delete(oldest);
  return names;
}

export async function listObjects(
  asker: Asker,
  { limit = LIMITS.usualPageNames, cursor, ...asked }: Asking<{ user: string; action?: Action; under?: string }>,
): Promise<PageFields & MaybePartial & { objects: string[] }> {
  const { rights } = asker;
  const pager = new Pager(asker, ['objects', asked], cursor);
  const state = await pager.state();
  const isOwn = isSelf(rights, asked.user, state);
  if (!isOwn) requireOversight(rights);
  requireKnown(state, { user: asked.user, object: asked.under });
  const all = rememberedWhatCan(state, asker.narrowed(timed(asked, pager.position.started), state));
  const partial = !isOwn && !overseesAll(rights, asked.under);
  const { items, ...page } = pager.cut(partial ? all.filter((name) => rights.oversees(name)) : all, limit);
  return { objects: items, partial, ...page };
}

export async function listFindings(
  asker: Asker,
  { limit = LIMITS.usualPageEntries, cursor, ...asked }: Asking<{ severity?: Severity }>,
): Promise<PageFields & MaybePartial & { findings: (FindingJson & { users: string[] })[] }> {
  const { rights } = asker;
  requireOversight(rights);
  const pager = new Pager(asker, ['findings', asked], cursor);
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

export async function listHistory(
  asker: Asker,
  { limit = LIMITS.usualPageEntries, cursor, ...asked }: PageQuery & HistoryFilters,
): Promise<PageFields & { entries: (Omit<HistoryEntry, 'at'> & { at: string })[] }> {
  requireViewAccess(asker.rights, 'read the history');
  const pager = new Pager(asker, ['history', asked], cursor);
  const { revision, offset } = pager.position;
  const query = { filters: filtersFor(await pager.state(), asked), skip: offset, take: limit };
  const { entries, total } = await getStore().history.entries({ ...asker.live, revision }, query);
  return {
    entries: entries.map((entry) => ({ ...entry, at: formatTime(entry.at) })),
    ...pager.fields(entries.length, total),
  };
}
