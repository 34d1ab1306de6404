import { z } from 'zod';
import { cachedSearch } from '../../model/tree';
import { hasColumns, isLeafType, LEAF_TYPES } from '../../model/vocabulary';
import { view } from '../view';

const otherLeavesIn = cachedSearch(({ type }) => isLeafType(type) && !hasColumns(type));

/** The types of leaf that Read and Write stand for: tables and views, and the others once there is one. */
export const leafTypes = view('members', z.object({}), ({ state }) =>
  LEAF_TYPES.filter((type) => hasColumns(type) || otherLeavesIn(state.catalogs).some((leaf) => leaf.type === type)),
);
