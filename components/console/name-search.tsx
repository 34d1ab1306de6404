import { Command } from 'cmdk';
import { Plus, Search } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { number } from '@/components/ui/format';
import { useDebounced } from '@/components/ui/use-debounced';
import type { Kind } from '@/lib/model/change';
import type { Ref } from '@/lib/services/refs';
import { KindIcon, kindLabel, Name } from './name-link';
import { useView } from './use-view';

export interface NameSource {
  readonly kinds: readonly Kind[];
  /** Of objects. Columns are offered only when listed. */
  readonly types?: readonly string[];
  /** Offer `system_all` among the tags. */
  readonly builtIn?: boolean;
  /** Accept a name that does not exist, and say this of it. */
  readonly orNew?: string;
}

interface NameSearchProps extends NameSource {
  readonly placeholder: string;
  readonly hidden?: (ref: Ref) => boolean;
  readonly onPick: (ref: Ref) => void;
}

const ITEM = 'flex min-h-8 cursor-pointer items-center gap-2 rounded-md px-2 py-1 data-[selected=true]:bg-raised';

/** A search over names on the server, worked by keyboard or mouse. */
export function NameSearch({ kinds, types, builtIn, orNew, placeholder, hidden, onPick }: NameSearchProps): ReactNode {
  const [text, setText] = useState('');
  const q = useDebounced(text, 100);
  const { data, error, isPlaceholderData } = useView('names', {
    kinds: [...kinds],
    types: types && [...types],
    builtIn,
    q,
  });
  const items = data?.items.filter((ref) => !hidden?.(ref)) ?? [];
  const settled = q === text && !isPlaceholderData;
  const isNew = orNew !== undefined && settled && text.trim() !== '' && !items.some(({ name }) => name === text.trim());
  const keys = items.map(({ kind, name }) => JSON.stringify([kind, name]));
  // A mark belongs to one answer. The next answer marks its own best match.
  const answer = keys.join();
  const [mark, setMark] = useState({ answer, key: '' });
  const marked = mark.answer === answer ? mark.key : '';
  // Enter that comes before the answer to what was typed waits for it, and then takes a name that really matches.
  const entered = useRef(false);
  useEffect(() => {
    if (!entered.current || !settled || !data) return;
    entered.current = false;
    if (items[0] && !data.similar) onPick(items[0]);
  });

  return (
    <Command
      shouldFilter={false}
      label={placeholder}
      value={keys.includes(marked) || (isNew && marked === 'new') ? marked : (keys[0] ?? 'new')}
      onValueChange={(key) => setMark({ answer, key })}
    >
      <div className="flex items-center gap-2 border-b px-3">
        <Search className="size-3.5 text-faint" />
        <Command.Input
          autoFocus
          value={text}
          onValueChange={setText}
          placeholder={placeholder}
          onKeyDown={(event) => {
            entered.current = event.key === 'Enter' && !settled;
            if (entered.current) event.preventDefault();
          }}
          className="h-10 min-w-0 flex-1 outline-none placeholder:text-faint"
        />
      </div>
      <div aria-live="polite" className="*:px-3 *:pt-3 *:pb-1">
        {error && <p className="text-bad">{error.message}</p>}
        {data && items.length === 0 && !isNew && (
          <p className="text-muted">{q ? 'Nothing has such a name.' : 'Nothing to choose from yet.'}</p>
        )}
        {data?.similar && items.length > 0 && <p className="text-xs text-muted">No such name. Did you mean:</p>}
      </div>
      <Command.List aria-busy={!settled} className="max-h-[min(18rem,36vh)] overflow-y-auto p-1">
        {items.map((ref, at) => (
          <Command.Item key={keys[at]} value={keys[at]} onSelect={() => onPick(ref)} className={ITEM}>
            <KindIcon of={ref} />
            <Name>{ref.name}</Name>
            {(kinds.length > 1 || ref.type) && (
              <span className="ml-auto shrink-0 pl-2 text-xs text-faint">{kindLabel(ref)}</span>
            )}
          </Command.Item>
        ))}
        {isNew && (
          <Command.Item value="new" onSelect={() => onPick({ kind: 'object', name: text.trim() })} className={ITEM}>
            <Plus className="size-3.5 shrink-0 text-faint" />
            <Name>{text.trim()}</Name>
            <span className="ml-auto shrink-0 pl-2 text-xs text-faint">{orNew}</span>
          </Command.Item>
        )}
      </Command.List>
      {data && data.total > data.size && (
        <p className="border-t px-3 py-1.5 text-xs text-muted">
          The first {data.size} of {number(data.total)}. Type more to narrow them.
        </p>
      )}
    </Command>
  );
}
