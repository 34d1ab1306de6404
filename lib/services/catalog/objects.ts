import { z } from 'zod';
import { requireOversight } from '../../changes/visibility';
import { seesGrant } from '../../changes/visible-definitions';
import {
  bearsOn,
  bearsOnColumn,
  bindingMatches,
  collectionsOf,
  engineOf,
  grantRef,
  columnClassesIn,
  type Matches,
  requireObject,
} from '../../engine';
import { isWithin } from '../../model/names';
import { ITSELF } from '../../model/origins';
import { type Assignment, type Column, nameOf, type Policy, type State, type SystemPolicy } from '../../model/state';
import type { TagValue } from '../../model/tagging';
import { type Found, fullNameOf } from '../../model/tree';
import { ADMIN_PRIVILEGES, isOneOf } from '../../model/vocabulary';
import { Origins, type ValueOrigin } from './origins';
import { byName, itsName, listParams, mapPage, pageNumber, paged, pageSize, searched } from '../paging';
import { policyRow } from './policies';
import { columnRef, objectRef, ownerRows, type Ref, refByName } from '../refs';
import { view } from '../view';

export interface SourcedTag extends TagValue {
  readonly origins: readonly ValueOrigin[];
}

export interface TagRow extends SourcedTag {
  readonly from: Ref;
  /** `overridden`: an ancestor's assignment, with a nearer one of the same tag. */
  readonly standing: 'own' | 'inherited' | 'overridden';
}

const tagValues = (state: State, tags: readonly Assignment[], origins: Origins, column?: string): SourcedTag[] =>
  tags.map((own) => ({ tag: nameOf(state.tags, own.tag), values: own.values, origins: origins.ofTag(own, column) }));

/** Its own tags first, then those of each ancestor. */
export function tagRows(state: State, located: Found): TagRow[] {
  const carriers = located.path
    .map((object) => ({ from: objectRef(object), tags: tagValues(state, object.tags, new Origins(object)) }))
    .reverse();
  const { object: leaf, column } = located;
  if (column)
    carriers.unshift({
      from: refByName(fullNameOf(located), state),
      tags: tagValues(state, column.tags, new Origins(leaf), column.name),
    });
  const seen = new Set<string>();
  return carriers.flatMap(({ from, tags }, distance) =>
    tags.map((assignment) => {
      const standing = seen.has(assignment.tag) ? 'overridden' : distance === 0 ? 'own' : 'inherited';
      seen.add(assignment.tag);
      return { ...assignment, from, standing };
    }),
  );
}

/** Tags as a search finds them: `pii`, and `pii=email` for each value. */
export const tagWords = (tags: readonly TagValue[]): string =>
  tags.flatMap(({ tag, values }) => [tag, ...values.map((value) => `${tag}=${value}`)]).join(' ');

export const byTagName = (state: State, tags: readonly Assignment[]): TagValue[] =>
  tags.map(({ tag, values }) => ({ tag: nameOf(state.tags, tag), values }));

const ofObject = z.object({ object: z.string() });

/** What lies directly below an object, or the catalogs. `around` turns to the page that leads to that full name. */
export const children = view(
  'members',
  z.object({ parent: z.string().optional(), around: z.string().optional(), size: pageSize(50), ...listParams }),
  ({ state }, { parent, around = '', size, q, page }) => {
    const below = parent === undefined ? state.catalogs : requireObject(engineOf(state), parent).object.children;
    const all = Array.from(below.values(), (object) => ({ name: object.fullName, object })).sort(byName);
    const wanted = Math.floor(all.findIndex(({ name }) => isWithin(around, name)) / size) + 1;
    const shown = ({ name, object: { type, comment, tags } }: (typeof all)[number]): string =>
      [name, type, comment, tagWords(byTagName(state, tags))].join(' ');
    return mapPage(searched(all, itsName, { q, page: wanted || page }, size, shown), ({ object }) => ({
      ...objectRef(object),
      comment: object.comment,
      children: object.children.size,
      tags: tagValues(state, object.tags, new Origins(object)),
    }));
  },
);

export const object = view('members', ofObject, ({ rights, state }, asked) => {
  const located = requireObject(engineOf(state), asked.object);
  const { object: own, column, path } = located;
  return {
    ref: refByName(fullNameOf(located), state),
    ancestors: (column ? path : path.slice(0, -1)).map(objectRef),
    comment: (column ?? own).comment,
    dataType: column?.dataType,
    platform: path.findLast((above) => above.platform)?.platform,
    /** Whether the caller may see other people's access to it. */
    overseen: rights.oversees(own.fullName),
    origin: new Origins(own).of(column ? { list: 'columns', ref: column.name } : ITSELF),
    tags: tagRows(state, located),
    owners: path.toReversed().flatMap((above) => {
      const origins = new Origins(above);
      return above.owners.flatMap((owner) =>
        ownerRows(state, [owner]).map((row) => ({
          ...row,
          of: above === own && !column ? undefined : objectRef(above),
          origin: origins.of({ list: 'owners', kind: owner.kind, ref: owner.id, detail: owner.type }),
        })),
      );
    }),
    collections: collectionsOf(path, state.collections)
      .map(({ name, type }): Ref => ({ kind: 'collection', name, type }))
      .sort(byName),
  };
});

export const columns = view('members', ofObject.extend(listParams), ({ state }, asked) => {
  const { object: leaf, context } = requireObject(engineOf(state), asked.object);
  const origins = new Origins(leaf);
  const masksOn = ({ tags }: Column): string[] => context.column(tags).matches.masks.map(({ policy }) => policy.name);
  const shown = (column: Column): string =>
    [column.name, column.dataType, column.comment, tagWords(byTagName(state, column.tags)), ...masksOn(column)].join(
      ' ',
    );
  return mapPage(searched<Column>(leaf.columns, itsName, asked, 25, shown), (column) => ({
    ...columnRef(leaf, column),
    dataType: column.dataType,
    comment: column.comment,
    tags: tagValues(state, column.tags, origins, column.name),
    masks: masksOn(column),
  }));
});

/** The enabled policies that match an object or any of its columns, custom ones included. */
export const policiesInForce = view('members', ofObject.extend({ page: pageNumber }), ({ state, now }, asked) => {
  const located = requireObject(engineOf(state), asked.object);
  const { context, column } = located;
  const own = column ? context.column(column.tags) : context;
  const isContainer = context.type === 'CATALOG' || context.type === 'SCHEMA';
  const policiesOn = ({ policyGroups }: { policyGroups: Matches }): SystemPolicy[] =>
    policyGroups.perPolicy().all.map(({ policy }) => policy);
  const kinds = column ? [context.columnClass(column.tags)] : columnClassesIn(context, [located.object]);
  const onObject: readonly Policy[] = policiesOn(context).filter(
    (policy) => isContainer || bearsOn(policy, context.type),
  );
  const matching = new Set([
    ...(column ? [] : onObject),
    ...kinds.flatMap(policiesOn).filter((policy) => bearsOnColumn(policy, context.type)),
  ]);
  const custom = [...state.policies.byId.values()].filter(
    ({ type, enabled, bindings }) =>
      type === 'custom' && enabled && bindings.some((binding) => bindingMatches(binding, own, 'allow')),
  );
  return mapPage(paged([...matching, ...custom].sort(byName), asked.page, 10), (policy) => ({
    ...policyRow(state, policy, now),
    onColumns: !onObject.includes(policy),
  }));
});

/** The grants on an object itself and above it. The administrative ones have no say there, so not everyone gets them. */
export const grantsOn = view('managers', ofObject.extend({ page: pageNumber }), ({ rights, state }, asked) => {
  requireOversight(rights, asked.object);
  const engine = engineOf(state);
  const { path } = requireObject(engine, asked.object);
  const places = [...path.map(({ fullName }) => fullName).reverse(), undefined];
  const seesAll = seesGrant(rights, { type: 'METALAKE' });
  const rules = places
    .flatMap((place) => engine.root.policyIndex.grantsOn.get(place) ?? [])
    .filter(({ privilege }) => seesAll || !isOneOf(ADMIN_PRIVILEGES, privilege));
  return mapPage(paged(rules, asked.page, 8), (rule) => grantRef(state, rule));
});
