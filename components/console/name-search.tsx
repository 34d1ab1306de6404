import { Command } from 'cmdk';
import { Plus, Search } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { number } from '@/components/ui/format';
import { useDebounced } from '@/components/ui/use-debounced';
import type { Kind } from '@/lib/model/change';
import { EVERY_OBJECT, isBuiltIn } from '@/lib/model/tagging';
import type { Ref } from '@/lib/services/refs';
import { choicesFor } from './name-choices';
import { KindIcon, kindLabel, Name } from './name-link';
import { useView } from './use-view';

export interface NameSource {
  readonly kinds: readonly Kind[];
  /** Of objects. Columns are offered only when listed. */
  readonly types?: readonly string[];
  /** Offer `system_all` among the tags. */
  readonly builtIn?: boolean;
  /** Accept a name that does not exist, and say this of it. */
  readonly orNew?: string | ((name: string) => string);
}

interface NameSearchProps extends NameSource {
  readonly placeholder: string;
  readonly hidden?: (ref: Ref) => boolean;
  readonly onPick: (ref: Ref) => void;
}

const ITEM = 'flex min-h-8 cursor-pointer items-center gap-2 rounded-md px-2 py-1 data-[selected=true]:bg-raised';
const ASIDE = 'ml-auto shrink-0 pl-2 text-xs text-faint';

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
  const settled = q === text && !isPlaceholderData;
  const { choices, exact } = choicesFor(data, { hidden, takesNew: orNew !== undefined && settled });
  // A mark belongs to one answer. The next answer marks its own first row.
  const answer = JSON.stringify([data?.q, choices.map(({ key }) => key)]);
  const [mark, setMark] = useState({ answer, key: '' });
  // Enter that comes before the answer waits for it. Nobody has seen that answer, so only the very name is taken.
  const entered = useRef(false);
  useEffect(() => {
    if (!entered.current || !settled || !data) return;
    entered.current = false;
    if (exact) onPick(exact);
  });
  const pickNew = (name: string): void => onPick({ kind: (kinds.length === 1 && kinds[0]) || 'object', name });

  return (
    <Command
      shouldFilter={false}
      label={placeholder}
      value={(mark.answer === answer && mark.key) || (choices[0]?.key ?? '')}
      onValueChange={(key) => setMark({ answer, key })}
      onKeyDown={(event) => {
        entered.current = event.key === 'Enter' && !settled && !event.nativeEvent.isComposing;
        if (entered.current) event.preventDefault();
      }}
    >
      <div className="flex items-center gap-2 border-b px-3">
        <Search className="size-3.5 text-faint" />
        <Command.Input
          autoFocus
          value={text}
          onValueChange={(typed) => {
            entered.current = false;
            setText(typed);
          }}
          placeholder={placeholder}
          className="h-10 min-w-0 flex-1 outline-none placeholder:text-faint"
        />
      </div>
      <div aria-live="polite" className="*:px-3 *:pt-3 *:pb-1">
        {error && <p className="text-bad">{error.message}</p>}
        {data && choices.length === 0 && (
          <p className="text-muted">
            {data.q ? 'Nothing has such a name.' : `Nothing to choose from yet.${orNew ? ' Type a new name.' : ''}`}
          </p>
        )}
      </div>
      <Command.List aria-busy={!settled} className="max-h-[min(18rem,36vh)] overflow-y-auto p-1">
        {choices.map(({ key, ref, newName, caveat }) =>
          ref ? (
            <Command.Item key={key} value={key} onSelect={() => onPick(ref)} className={ITEM}>
              <KindIcon of={ref} />
              {isBuiltIn(ref) ? EVERY_OBJECT : <Name>{ref.name}</Name>}
              {isBuiltIn(ref) && <span className={ASIDE}>{ref.name}</span>}
              {(kinds.length > 1 || ref.type) && <span className={ASIDE}>{kindLabel(ref)}</span>}
            </Command.Item>
          ) : newName ? (
            <Command.Item key={key} value={key} onSelect={() => pickNew(newName)} className={ITEM}>
              <Plus className="size-3.5 shrink-0 text-faint" />
              <Name>{newName}</Name>
              <span className={ASIDE}>{typeof orNew === 'function' ? orNew(newName) : orNew}</span>
            </Command.Item>
          ) : (
            // The library always marks a row. While it is this one, Enter does nothing.
            <Command.Item key={key} value={key} className="px-2 py-1.5 text-xs wrap-anywhere text-muted">
              {caveat}
            </Command.Item>
          ),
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
