import { z } from 'zod';
import { parseOrRefuse } from '../model/definitions';
import { Refusal } from '../model/faults';
import { notFound } from '../model/nearest';
import { children, columns, grantsOn, object, policiesInForce } from './catalog';
import {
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
} from './definitions';
import { finding, findingCounts, findingHits, findings, fixes } from './findings';
import { grid } from './grid';
import { names } from './names';
import { expiring, exposures, recentRevisions, tagCoverage, totals } from './overview';
import { policies } from './policies';
import { coverage, preview, previewFindings } from './preview';
import { related } from './related';
import { epochOf } from './shared-work';
import { explanation, objectAccess, personAccess } from './simulator';
import { type Context, requireOverseer, view, type View, type Viewer } from './view';

export interface Pulse {
  readonly revision: number;
  readonly epoch: number;
  readonly viewer: Viewer;
}

/** Polled by every open tab. When its answer changes, what the tab shows is out of date. */
export const pulseOf = ({ state, revision, now, viewer }: Context): Pulse => ({
  revision,
  epoch: epochOf(state, now),
  viewer,
});

const pulse = view('members', z.object({}), pulseOf);

/** Everything that the console reads. */
export const VIEWS = {
  ...{ pulse, names, related, dependents },
  ...{ totals, tagCoverage, expiring, exposures, recentRevisions },
  ...{ grid, objectAccess, personAccess, explanation },
  ...{ findingCounts, findings, finding, findingHits, fixes },
  ...{ preview, previewFindings, coverage },
  ...{ children, object, columns, policiesInForce, grantsOn },
  ...{ policies, policy, tag, user, group, role, grants, collection, objectDefinition, metalake },
};

export type ViewName = keyof typeof VIEWS;
export type ParamsOf<Name extends ViewName> = z.input<(typeof VIEWS)[Name]['params']>;
export type AnswerOf<Name extends ViewName> = Awaited<ReturnType<(typeof VIEWS)[Name]['answer']>>;

export async function answer(context: Context, name: string, params: unknown): Promise<unknown> {
  const asked = new Map<string, View>(Object.entries(VIEWS)).get(name);
  if (!asked) throw new Refusal('missing', notFound('view', name, Object.keys(VIEWS)));
  if (asked.audience === 'overseers') requireOverseer(context.viewer);
  return asked.answer(context, parseOrRefuse(asked.params, params));
}
