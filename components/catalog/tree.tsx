import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { SideLink } from '@/components/console/lists';
import { KindIcon } from '@/components/console/name-link';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { number } from '@/components/ui/format';
import { Pager } from '@/components/ui/pager';
import { isWithin, shortName } from '@/lib/model/names';
import type { AnswerOf } from '@/lib/services/console';

function Branch({ node, chosen }: { node: AnswerOf<'children'>['items'][number]; chosen: string }): ReactNode {
  const { pathOf } = useConsole();
  const leadsToChosen = isWithin(chosen, node.name);
  // A click on the arrow holds until the choice moves into this branch.
  const [toggle, setToggle] = useState<{ open: boolean; chosen: string }>();
  const open = toggle && (toggle.chosen === chosen || !leadsToChosen) ? toggle.open : leadsToChosen;
  const label = shortName(node.name);
  return (
    <li>
      <div className="flex items-center">
        <button
          type="button"
          aria-label={`${open ? 'Collapse' : 'Expand'} ${label}`}
          aria-expanded={open}
          onClick={() => setToggle({ open: !open, chosen })}
          className={clsx('rounded p-1 text-faint hover:text-ink', node.children === 0 && 'invisible')}
        >
          <ChevronRight className={clsx('size-3.5 transition-transform', open && 'rotate-90')} />
        </button>
        <SideLink href={pathOf(node)} current={node.name === chosen}>
          <KindIcon of={node} />
          <span title={node.name} className="name flex-1 truncate">
            {label}
          </span>
          {node.children > 0 && <span className="text-xs text-faint tabular-nums">{number(node.children)}</span>}
        </SideLink>
      </div>
      {open && node.children > 0 && (
        <div className="ml-2.5 border-l">
          <Level parent={node.name} chosen={chosen} />
        </div>
      )}
    </li>
  );
}

function Level({ parent, chosen }: { parent?: string; chosen: string }): ReactNode {
  const [page, turn] = useState<number>();
  // Until a page is asked for, it is the one that holds the chosen object.
  const around = page === undefined && (parent === undefined || isWithin(chosen, parent)) ? chosen : undefined;
  return (
    <Loaded query={useView('children', { parent, page, around })}>
      {(children) => (
        <>
          {children.total === 0 && <p className="p-2.5 text-muted">No catalogs yet.</p>}
          <ul>
            {children.items.map((node) => (
              <Branch key={node.name} node={node} chosen={chosen} />
            ))}
          </ul>
          <Pager of={children} onPage={turn} className="" />
        </>
      )}
    </Loaded>
  );
}

export function Tree({ chosen = '' }: { chosen?: string }): ReactNode {
  return (
    <nav aria-label="Catalog tree" className="overflow-y-auto p-1.5">
      <Level chosen={chosen} />
    </nav>
  );
}
