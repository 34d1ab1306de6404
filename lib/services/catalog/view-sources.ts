/** What a view reads, and which views read a leaf. */
import { z } from 'zod';
import { engineOf, requireObject, viewsIn } from '../../engine';
import { isWithin } from '../../model/names';
import { nameOf } from '../../model/state';
import { findObject } from '../../model/tree';
import { byName, itsName, listParams, searched } from '../paging';
import { objectRef, refByName } from '../refs';
import { view } from '../view';

const ofObject = z.object({ object: z.string(), ...listParams });

export const viewSources = view('members', ofObject, ({ state }, asked) => {
  const { reads = [], reviewed = [] } = requireObject(engineOf(state), asked.object).object;
  const rows = reads.map(({ object, columns }) => ({
    ...refByName(object, state),
    exists: findObject(state, object) !== undefined,
    columns,
    reviewed: reviewed
      .filter(({ source }) => isWithin(source, object))
      .map(({ policy, source }) => ({
        policy: nameOf(state.policies, policy),
        column: source === object ? undefined : source,
      })),
  }));
  return searched(rows, itsName, asked, 10);
});

export const viewsReading = view('members', ofObject, ({ state }, asked) => {
  const { fullName } = requireObject(engineOf(state), asked.object).object;
  const rows = [];
  for (const object of viewsIn(state.catalogs)) {
    const source = object.reads?.find((each) => each.object === fullName);
    if (source) rows.push({ ...objectRef(object), columns: source.columns });
  }
  return searched(rows.sort(byName), itsName, asked, 10);
});
