import { z } from 'zod';
import { remember } from '../../model/maps';
import type { Objects } from '../../model/state';
import { hasColumns, isLeafType, LEAF_TYPES, type LeafType } from '../../model/vocabulary';
import { view } from '../view';

const typesBelow = new WeakMap<Objects, Set<LeafType>>();

const typesIn = (objects: Objects): Set<LeafType> =>
  remember(typesBelow, objects, () => {
    const types = new Set<LeafType>();
    for (const { type, children } of objects.values()) {
      if (isLeafType(type)) types.add(type);
      else for (const below of typesIn(children)) types.add(below);
    }
    return types;
  });

/** The types of leaf that Read and Write stand for: tables and views, and the others once there is one. */
export const leafTypes = view('members', z.object({}), ({ state }) =>
  LEAF_TYPES.filter((type) => hasColumns(type) || typesIn(state.catalogs).has(type)),
);
