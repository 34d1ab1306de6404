import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import type { CollectionGraph } from '@/lib/services/catalog/collection-graph';

export const NODE = { width: 168, height: 44 };

export interface Drawing {
  readonly width: number;
  readonly height: number;
  /** The centre of each node. */
  readonly centres: readonly Point[];
  /** The points of each edge, from the inner collection to the outer. */
  readonly lines: readonly (readonly Point[])[];
}

/** Outer collections stand to the left. Nodes go by number, as the library keys plain objects by their names. */
export function layOut({ nodes, edges }: Pick<CollectionGraph, 'nodes' | 'edges'>): Drawing {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: 'RL', nodesep: 10, ranksep: 56, marginx: 16, marginy: 16 });
  nodes.forEach((_, at) => graph.setNode(String(at), { ...NODE }));
  for (const [inner, outer] of edges) graph.setEdge(String(inner), String(outer), {});
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    centres: nodes.map((_, at) => graph.node(String(at)) as Point),
    lines: edges.map(([inner, outer]) => graph.edge(String(inner), String(outer)).points ?? []),
  };
}
