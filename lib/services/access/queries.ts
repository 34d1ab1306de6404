/**
 * Who-can and what-can: who may ask, the answer, and how much of it they get. The console and REST page these answers.
 * An object must be overseen under its names in the live state and in `namedIn`, by default the state that is asked.
 */
import type { Rights } from '../../changes/authority';
import { runInSlices } from '../../changes/slices';
import { isSelf, overseesAll, overseesIn, requireOversight, requireViewAccess } from '../../changes/visibility';
import {
  engineOf,
  epochOf,
  ObjectEvaluator,
  type Outcome,
  outcomeOn,
  requireObject,
  requirePerson,
  sortInSteps,
  survey,
  type WhatQuery,
  type WhoQuery,
} from '../../engine';
import { IdentityCache, remember } from '../../model/maps';
import { byText } from '../../model/names';
import type { State } from '../../model/state';
import { findObject, fullNameOf } from '../../model/tree';
import { visibilityKeyOf } from '../cache';
import { perStatus, type Status, statusOfOne, withStatus } from './status';

/** The names of users, or of objects, by the status of their decision. */
export class AccessAnswer {
  private readonly lists = new Map<string, Promise<string[]>>();

  constructor(readonly names: Record<Status, string[]>) {}

  /** Sorting can take longer than deciding, so only the lists that are asked for are sorted, and each once. */
  sorted(...statuses: Status[]): Promise<readonly string[]> {
    return remember(this.lists, statuses.join(), () => {
      const names = statuses.reduce<string[]>((all, status) => all.concat(this.names[status]), []);
      return runInSlices(sortInSteps(names, byText));
    });
  }

  /** Those that are allowed, with or without a filter or a mask. */
  allowed(): Promise<readonly string[]> {
    return this.sorted('allowed', 'limited');
  }
}

/** A draft that moves a table into a schema of the caller's does not show them who reads that table. */
export function requireWhoCan(rights: Rights, object: string, namedIn: State): void {
  requireOversight(rights, object);
  const found = findObject(namedIn, object);
  if (found && !overseesIn(rights, namedIn)(fullNameOf(found)))
    requireViewAccess(rights, "see other people's access to an object that this draft moves");
}

/** Everyone's decision on one object or column. */
export function askWhoCan(rights: Rights, state: State, query: WhoQuery, namedIn = state): AccessAnswer {
  const { object, action, at, activeRoles } = query;
  requireWhoCan(rights, object, namedIn);
  const engine = engineOf(state);
  const outcome = outcomeOn(engine.everyone(activeRoles), at, requireObject(engine, object), action);
  return new AccessAnswer(perStatus((status) => engine.people.userIndex.namesIn(withStatus(outcome, status))));
}

/** An answer names every leaf, so only a state's latest few are kept, for paging and searching. */
const KEPT = 16;
const answers = new IdentityCache<Map<string, Promise<AccessAnswer>>>();

/** One person's decision on every object that the action fits, or on those that `rights` oversee. It refuses nobody. */
export function accessOf(state: State, query: WhatQuery, rights?: Rights, namedIn = state): Promise<AccessAnswer> {
  const { user, action, under, at, activeRoles } = query;
  const engine = engineOf(state);
  const person = requirePerson(engine, user, activeRoles);
  const top = under === undefined ? undefined : requireObject(engine, under);
  const visibility = rights && visibilityKeyOf(rights);
  const kept = answers.get([state, namedIn, ...(visibility?.of ?? [])], () => new Map());
  for (const oldest of [...kept.keys()].slice(0, -KEPT)) kept.delete(oldest);
  const key = JSON.stringify([user, action, under, activeRoles, epochOf(state, at), visibility?.key ?? '']);
  return remember(kept, key, async () => {
    const names = perStatus((): string[] => []);
    const oversees = rights && overseesIn(rights, namedIn);
    const add = ({ fullName }: { fullName: string }, outcome: Outcome): void => {
      if (!oversees || oversees(fullName)) names[statusOfOne(outcome)].push(fullName);
    };
    if (top?.column) add({ fullName: fullNameOf(top) }, outcomeOn(person, at, top, action));
    else await runInSlices(survey(new ObjectEvaluator(engine, person, at), { action, top }, add));
    return new AccessAnswer(names);
  });
}

/**
 * Anyone may see all of their own access, and another user's on the objects that they oversee. `partial` tells whether
 * the answer may lack something.
 */
export async function askWhatCan(
  rights: Rights,
  state: State,
  query: WhatQuery,
  namedIn = state,
): Promise<{ answer: AccessAnswer; partial: boolean }> {
  if (isSelf(rights, query.user, state)) return { answer: await accessOf(state, query), partial: false };
  requireOversight(rights);
  return { answer: await accessOf(state, query, rights, namedIn), partial: !overseesAll(rights, query.under) };
}
