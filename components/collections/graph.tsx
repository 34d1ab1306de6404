import { type ReactNode, useId, useMemo } from 'react';
import { useConsole } from '@/components/console/context';
import { KindIcon, kindLabel } from '@/components/console/name-link';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { Card } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import type { CollectionGraph } from '@/lib/services/catalog/collection-graph';
import { layOut, NODE } from './layout';

/** Scrolls the drawing, and never the page, to show the chosen collection. */
function reveal(node: HTMLElement | null): void {
  const frame = node?.closest('figure');
  if (!node || !frame) return;
  frame.scrollTo(node.offsetLeft + (NODE.width - frame.clientWidth) / 2, node.offsetTop - frame.clientHeight / 2);
}

function Drawn({ graph, chosen }: { graph: CollectionGraph; chosen: string }): ReactNode {
  const { pathOf } = useConsole();
  const arrow = useId();
  const { nodes, edges, omitted } = graph;
  const { width, height, centres, lines } = useMemo(() => layOut(graph), [graph]);
  const left = [
    omitted.nodes > 0 && count(omitted.nodes, 'other collection'),
    omitted.edges > 0 && count(omitted.edges, 'more link'),
  ].filter(Boolean);
  return (
    <>
      <figure className="max-h-[28rem] overflow-auto rounded-b-lg bg-canvas">
        <div className="relative mx-auto" style={{ width, height }}>
          <svg
            role="group"
            aria-label="Links"
            width={width}
            height={height}
            className="absolute fill-none stroke-faint"
          >
            <marker id={arrow} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
              <path d="M0 0 8 4 0 8z" className="fill-faint stroke-none" />
            </marker>
            {edges.map(([inner, outer], at) => (
              <polyline
                key={at}
                role="img"
                aria-label={`${nodes[inner]?.name} is in ${nodes[outer]?.name}`}
                points={lines[at]?.map(({ x, y }) => `${x},${y}`).join(' ')}
                strokeWidth={1.25}
                strokeLinejoin="round"
                markerEnd={`url(#${arrow})`}
              />
            ))}
          </svg>
          {nodes.map((node, at) => (
            <Link
              key={node.name}
              href={pathOf(node)}
              scroll={false}
              title={node.name}
              aria-current={node.name === chosen || undefined}
              ref={node.name === chosen ? reveal : undefined}
              style={{
                ...NODE,
                left: (centres[at]?.x ?? 0) - NODE.width / 2,
                top: (centres[at]?.y ?? 0) - NODE.height / 2,
              }}
              className="absolute flex items-center gap-2 rounded-md border bg-surface px-2.5 shadow-xs hover:border-line-strong aria-[current]:border-accent aria-[current]:text-accent"
            >
              <KindIcon of={node} />
              <span className="min-w-0">
                <span className="name block truncate leading-4">{node.name}</span>
                <span className="block text-[11px] leading-4 text-muted">{kindLabel(node)}</span>
              </span>
            </Link>
          ))}
        </div>
      </figure>
      {left.length > 0 && (
        <p className="border-t px-4 py-2 text-xs text-muted">
          Only what is nearest to this one is drawn. Left out: {left.join(' and ')}.
        </p>
      )}
    </>
  );
}

export function Graph({ around }: { around: string }): ReactNode {
  return (
    <Card
      title="Graph"
      hint="Each arrow points from a collection to one that it is part of. Its objects count as being in both."
    >
      <Loaded query={useView('collectionGraph', { around })}>
        {(graph) => <Drawn graph={graph} chosen={around} />}
      </Loaded>
    </Card>
  );
}
