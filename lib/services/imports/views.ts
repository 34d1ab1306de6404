import { z } from 'zod';
import { mayImport } from '../../changes/importer';
import type { Task } from '../../engine';
import { NOTE_KINDS } from '../../model/import-notes';
import { remember } from '../../model/maps';
import { describeOrigins } from '../../model/origins';
import type { State } from '../../model/state';
import { walk } from '../../model/tree';
import { byName, filtered, listParams, pageNumber, paged } from '../paging';
import { shared } from '../cache';
import { view } from '../view';
import { importableTargets, listConnections } from './connections';
import { importList, listImports, openImport } from './reports';

const id = z.int32();

export const importer = view('members', z.object({}), async ({ run, rights }) => ({
  may: await run(mayImport(rights)),
}));

export const imports = view('members', z.object({ page: pageNumber }), async ({ requester }, { page }) =>
  paged(await listImports(requester), page, 8),
);

export const importReport = view('members', z.object({ id }), ({ requester }, { id }) => openImport(requester, id));

export const importNotes = view(
  'members',
  z.object({ id, kind: z.enum(NOTE_KINDS), ...listParams }),
  async ({ requester }, asked) => {
    const notes = (await importList(requester, asked.id, 'notes')).filter(({ kind }) => kind === asked.kind);
    return filtered(notes, ({ place, reason }) => `${place} ${reason}`, asked, 8);
  },
);

export const importGone = view('members', z.object({ id, ...listParams }), async ({ requester }, asked) =>
  filtered(await importList(requester, asked.id, 'gone'), ({ fullName }) => fullName, asked, 8),
);

export const connections = view('members', z.object({}), async ({ requester }) => ({
  own: await listConnections(requester),
  targets: await importableTargets(requester),
}));

/** What one source gave that is still there. */
interface Given {
  readonly name: string;
  objects: number;
  tags: number;
  owners: number;
  /** Of users' and groups' attributes. */
  values: number;
}

function* sourcesIn(state: State): Task<Given[]> {
  const all = new Map<string, Given>();
  const givenBy = (name: string): Given =>
    remember(all, name, () => ({ name, objects: 0, tags: 0, owners: 0, values: 0 }));
  for (const object of walk(state.catalogs)) {
    const origins = describeOrigins(state, object) ?? [];
    for (const { source: name, itself, tags = [], columnTags = [], owners = [] } of origins) {
      if (name === undefined) continue;
      const given = givenBy(name);
      if (itself) given.objects++;
      given.tags += tags.length + columnTags.flatMap((column) => column.tags ?? []).length;
      given.owners += owners.length;
    }
    yield;
  }
  for (const holder of [...state.users.byId.values(), ...state.groups.byId.values()]) {
    for (const { source, attributes } of (holder.attributes && describeOrigins(state, holder)) ?? [])
      if (source !== undefined && attributes) givenBy(source).values += Object.values(attributes).flat().length;
    yield;
  }
  return [...all.values()].sort(byName);
}

const sourcesOf = shared(sourcesIn);

export const sources = view('members', z.object({ page: pageNumber }), async ({ state, now }, { page }) =>
  paged(await sourcesOf(state, now), page, 8),
);
