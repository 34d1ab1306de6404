/** From a stored target and a state to the access that its engine should give. None of it calls the engine. */
import { runInSlices } from '../../changes/slices';
import { epochOf, type Task } from '../../engine';
import { IdentityCache, remember } from '../../model/maps';
import { isWithin } from '../../model/names';
import { loadSqlParser } from '../../model/sql';
import type { DataObject, State } from '../../model/state';
import type { TargetMapping, Report } from '../../model/targets';
import { walk } from '../../model/tree';
import { ADMINISTRATOR_NAME, type Basis, type Store, type StoredTarget } from '../../store';
import { digestOf } from '../../targets/digest';
import { hashOf } from '../../targets/hash';
import { type Granted, grantedOf } from '../../targets/granted';
import { type TargetAccess } from '../../targets/intended';
import { intendedAccess } from '../../targets/derive';
import type { Survey } from '../../model/engine-views';
import type { InTurn, Opened } from './opening';

/** The part of a survey that decides access. It is kept, so that a revision can be evaluated without the engine. */
interface KeptSurvey extends Pick<Survey, 'views' | 'relations'> {
  readonly digest?: string;
  readonly privileged: readonly string[];
}

export interface RolloutSource {
  readonly state: State;
  readonly mapping: TargetMapping;
  readonly survey: KeptSurvey;
}

const NO_SURVEY: KeptSurvey = { privileged: [], views: [] };
const surveys = new Map<number, KeptSurvey>();

async function keptSurvey(store: Store, { id, surveyDigest }: StoredTarget): Promise<KeptSurvey> {
  if (surveyDigest === undefined) return NO_SURVEY;
  const known = surveys.get(id);
  if (known?.digest === surveyDigest) return known;
  const survey = (await store.targets.large<KeptSurvey>(id, 'survey')) ?? NO_SURVEY;
  surveys.set(id, survey);
  return survey;
}

/** Keeps a new survey, and gives the target as it then is. */
export async function withSurvey(opened: InTurn, { privileged, views, relations }: Survey): Promise<InTurn> {
  const { store, target } = opened;
  const found = { privileged: [...privileged].sort(), views, relations };
  const digest = hashOf(found);
  if (digest === target.surveyDigest) return opened;
  const survey = { ...found, digest };
  await store.targets.noteSurvey(target.id, survey, digest);
  surveys.set(target.id, survey);
  return { ...opened, target: { ...target, surveyDigest: digest } };
}

/** With its users' names in that state. A pair goes with its user. */
export const mappingIn = ({ users }: State, stored: Basis['mapping']): TargetMapping => ({
  ...stored,
  users: stored.users.flatMap(({ id, login }) => {
    const user = users.byId.get(id);
    return user ? { user: user.name, login } : [];
  }),
});

export async function sourceIn(
  { store, target }: Pick<Opened, 'store' | 'target'>,
  state: State,
  mapping = target.settings.mapping,
): Promise<RolloutSource> {
  await loadSqlParser();
  return { state, mapping: mappingIn(state, mapping), survey: await keptSurvey(store, target) };
}

export const liveSource = (opened: Opened): Promise<RolloutSource> => sourceIn(opened, opened.live.state);

export const pastSource = async (opened: Opened, { revision, mapping }: Basis): Promise<RolloutSource> =>
  sourceIn(opened, (await opened.store.history.stateAt(opened.live, revision)).state, mapping);

export const latest = ({ live, target }: Opened): Basis => ({
  revision: live.revision,
  mapping: target.settings.mapping,
});

/** For every mapped login, whether or not the engine has it yet. */
function accessOf({ state, mapping, survey }: RolloutSource, at: number): Task<TargetAccess> {
  const privileged = new Set(survey.privileged);
  return intendedAccess(state, mapping, { ...survey, at, privileged, administrator: ADMINISTRATOR_NAME });
}

export const grantedAt = async (source: RolloutSource, at: number): Promise<Granted> =>
  runInSlices(grantedOf(await runInSlices(accessOf(source, at))));

const readsOutside = new WeakMap<DataObject, boolean>();

/** The catalogs on which the target's access depends. */
function catalogsOf({ state: { catalogs }, mapping, survey }: RolloutSource): object {
  const catalog = catalogs.get(mapping.catalog);
  if (!catalog || survey.views.some(({ reads }) => reads.some((source) => source.catalog !== undefined)))
    return catalogs;
  const isOutside = ({ reads }: DataObject): boolean =>
    reads?.some(({ object }) => !isWithin(object, mapping.catalog)) ?? false;
  return remember(readsOutside, catalog, () => [...walk(catalog.children)].some(isOutside)) ? catalogs : catalog;
}

interface Evaluation {
  readonly digest: string;
  readonly reports: readonly Report[];
  /** It is large, so it is shared only by those who ask at about the same time. */
  access?: TargetAccess;
}

const SHARED_MS = 5000;

const evaluations = new IdentityCache<Map<string, Promise<Evaluation>>>();

/** It is worked out once for all who ask, and for all states that differ only in other catalogs. */
function evaluate(source: RolloutSource, at: number): Promise<Evaluation> {
  function* work(): Task<Evaluation> {
    const access = yield* accessOf(source, at);
    const evaluation: Evaluation = { digest: yield* digestOf(access), reports: access.reports, access };
    setTimeout(() => delete evaluation.access, SHARED_MS).unref();
    return evaluation;
  }
  const { state, mapping, survey } = source;
  const { users, groups, roles, policies, collections, owners } = state;
  const parts = [catalogsOf(source), survey, users, groups, roles, policies, collections, owners];
  const known = evaluations.get(parts, () => new Map());
  return remember(known, JSON.stringify([mapping, epochOf(state, at)]), () => runInSlices(work()));
}

export const digestAt = async (source: RolloutSource, at: number): Promise<string> =>
  (await evaluate(source, at)).digest;

export const reportsAt = async (source: RolloutSource, at: number): Promise<readonly Report[]> =>
  (await evaluate(source, at)).reports;

export const accessAt = async (source: RolloutSource, at: number): Promise<TargetAccess> =>
  (await evaluate(source, at)).access ?? runInSlices(accessOf(source, at));
