import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { ControlProps } from '@/components/form/form';
import { count, number } from '@/components/ui/format';
import { Textarea } from '@/components/ui/inputs';
import { LIMITS } from '@/lib/model/limits';
import type { Completion } from '@/lib/services/policies/completions';
import { type SqlWord, wordAt } from './sql-word';
import { useCompletions } from './use-sql';

interface SqlInputProps extends ControlProps {
  readonly value: string;
  readonly placeholder: string;
  readonly onChange: (value: string) => void;
}

/** No list opens after one of these, so that Enter starts a new line and does not turn NULL into nullif. */
const KEYWORD = /^(and|or|not|in|is|null|true|false|i?like|between|case|when|then|else|end|day|as)$/i;

/** SQL with completions. The focus stays in the text: the arrows choose, Enter takes, and Escape or Tab closes the list. */
export function SqlInput({ value, onChange, ...control }: SqlInputProps): ReactNode {
  const list = useId();
  const area = useRef<HTMLTextAreaElement>(null);
  const [word, setWord] = useState<SqlWord>();
  const [marked, mark] = useState(0);
  const found = useCompletions(word && { of: word.of, q: word.q.slice(0, LIMITS.searchLength) });
  const isWhole = !!word && found.items[0]?.sql === value.slice(word.from, word.to) && found.items.length === 1;
  const items = isWhole ? [] : found.items;
  const active = Math.min(marked, items.length - 1);

  const offer = ({ value: text, selectionEnd }: HTMLTextAreaElement, isAsked = false): void => {
    const at = wordAt(text, selectionEnd);
    setWord(at && (isAsked || at.of !== 'word' || (at.q && !KEYWORD.test(at.q))) ? at : undefined);
    mark(0);
  };
  const take = ({ sql }: Completion): void => {
    const element = area.current;
    if (!word || !element) return;
    const isOpened = sql.endsWith('(') && value[word.to] === '(';
    flushSync(() => onChange(value.slice(0, word.from) + sql + value.slice(word.to + Number(isOpened))));
    element.setSelectionRange(word.from + sql.length, word.from + sql.length);
    if (sql.endsWith('(')) offer(element);
    else setWord(undefined);
  };
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    const { key } = event;
    const item = items[active];
    if (event.nativeEvent.isComposing) return;
    if (key === ' ' && event.ctrlKey) offer(event.currentTarget, true);
    else if (item && (key === 'ArrowDown' || key === 'ArrowUp'))
      mark((active + (key === 'ArrowDown' ? 1 : items.length - 1)) % items.length);
    else if (item && key === 'Enter') take(item);
    else return /^(Escape|Arrow|Home|End|Page)/.test(key) ? setWord(undefined) : undefined;
    event.preventDefault();
  };

  return (
    <div className="relative">
      <Textarea
        {...control}
        ref={area}
        className="name"
        autoCapitalize="off"
        aria-autocomplete="list"
        aria-haspopup="listbox"
        {...(items.length > 0 && { 'aria-controls': list, 'aria-activedescendant': `${list}-${active}` })}
        value={value}
        onChange={({ target }) => {
          offer(target);
          onChange(target.value);
        }}
        onKeyDown={onKeyDown}
        onClick={() => setWord(undefined)}
        onBlur={() => setWord(undefined)}
      />
      <span aria-live="polite" className="sr-only">
        {items.length > 0 && `${count(items.length, 'suggestion')}. Use the arrow keys, then Enter.`}
      </span>
      {items.length > 0 && (
        <div
          // The text keeps the focus when the list is clicked.
          onMouseDown={(event) => event.preventDefault()}
          className="absolute top-full z-10 mt-1 w-full rounded-lg border bg-surface shadow-xl"
        >
          <ul id={list} role="listbox" aria-label="Suggestions" className="p-1">
            {items.map((item, at) => (
              <li
                key={item.sql}
                id={`${list}-${at}`}
                role="option"
                aria-selected={at === active}
                onClick={() => take(item)}
                className="flex cursor-pointer flex-wrap items-baseline gap-x-3 rounded-md px-2 py-1 hover:bg-raised aria-selected:bg-raised"
              >
                <span className="name">{item.signature ?? item.name}</span>
                <span className="ml-auto text-xs wrap-anywhere text-muted">{item.note}</span>
              </li>
            ))}
          </ul>
          {found.more > 0 && (
            <p className="border-t px-3 py-1.5 text-xs text-muted">{number(found.more)} more. Type to narrow them.</p>
          )}
        </div>
      )}
    </div>
  );
}
