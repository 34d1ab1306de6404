import { z } from 'zod';
import { LIMITS } from '../../model/limits';
import { append, reachable } from '../../model/maps';
import type { Collection, Id } from '../../model/state';
import { byName } from '../paging';
import { named, type Ref } from '../refs';
import { view } from '../view';

export interface CollectionGraph {
  readonly nodes: readonly Ref[];
  /** By place in `nodes`: the first is in the second. */
  readonly edges: readonly (readonly [number, number])[];
  /** The collections that are not drawn, and the links between those that are. */
  readonly omitted: { readonly nodes: number; readonly edges: number };
}

/** Which collection is in which. If there are too many to draw, those nearest to `around`, along links either way. */
export const collectionGraph = view(
  'members',
  z.object({ around: z.string() }),
  ({ state }, asked): CollectionGraph => {
    const { byId } = state.collections;
    const neighbours = new Map<Id, Id[]>();
    for (const { id, in: within } of byId.values()) {
      for (const outer of within) {
        append(neighbours, id, outer);
        append(neighbours, outer, id);
      }
    }
    const near = reachable([named(state.collections, 'collection', asked.around).id], (id) => neighbours.get(id) ?? []);
    const ids = byId.size <= LIMITS.graphNodes ? [...byId.keys()] : [...near.keys()].slice(0, LIMITS.graphNodes);
    const drawn = ids.map((id) => byId.get(id) as Collection).sort(byName);
    const places = new Map(drawn.map(({ id }, place) => [id, place]));
    const links = drawn.flatMap(({ id, in: within }) =>
      within.filter((outer) => places.has(outer)).map((outer) => [id, outer] as const),
    );
    if (links.length > LIMITS.graphEdges) {
      // The links by which a collection was reached come first, so that none is left hanging.
      const reaches = ([a, b]: readonly [Id, Id]): number => Number(near.get(a) === b || near.get(b) === a);
      links.sort((a, b) => reaches(b) - reaches(a));
    }
    const edges = links.slice(0, LIMITS.graphEdges).map((link) => link.map((id) => places.get(id)) as [number, number]);
    return {
      nodes: drawn.map(({ name, type }) => ({ kind: 'collection', name, type })),
      edges,
      omitted: { nodes: byId.size - drawn.length, edges: links.length - edges.length },
    };
  },
);
