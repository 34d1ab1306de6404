import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { useView, type ViewQuery } from '@/components/console/use-view';
import { ChipsInput } from '@/components/ui/chips';
import { people } from '@/components/ui/format';
import { OfferingInput, type OfferingInputProps, Offers } from '@/components/ui/offering-input';
import { useDebounced } from '@/components/ui/use-debounced';
import { LIMITS } from '@/lib/model/limits';
import type { AnswerOf } from '@/lib/services/console';

const QUIETLY = { background: true, prefetch: false };

const noteOf = (size: number | undefined): string | undefined => (size === undefined ? undefined : people(size));

function useAttributes(name: string): ViewQuery<AnswerOf<'attributes'>> & { isSettled: boolean } {
  const q = useDebounced(name.trim().slice(0, LIMITS.searchLength));
  const query = useView('attributes', { q }, QUIETLY);
  return { ...query, isSettled: q === name.trim() && !query.isPlaceholderData };
}

export function AttributeInput(input: OfferingInputProps): ReactNode {
  const { items = [] } = useAttributes(input.value).data ?? {};
  const offers = items.map((each) => ({ value: each.name, note: noteOf(each.people) }));
  return <OfferingInput placeholder="Attribute" {...input} offers={offers} />;
}

/** Says so if nobody has an attribute, to those who may know that, and offers the names that may be meant. */
export function UnknownAttribute({ name, onPick }: { name: string; onPick: (name: string) => void }): ReactNode {
  const { knows } = useConsole().viewer;
  const { data, isSettled } = useAttributes(name);
  if (!name.trim() || !data || !isSettled || !knows.attributes || !knows.members || data.total > data.size) return null;
  const held = data.items.filter((each) => each.people).map((each) => each.name);
  if (held.includes(name.trim())) return null;
  return (
    <p role="status" className="basis-full text-xs wrap-anywhere text-warn">
      Nobody has the attribute <span className="name">{name}</span> yet. Give it to users or groups under People.
      {(data.nearest ?? held).slice(0, 3).map((other) => (
        <button key={other} type="button" onClick={() => onPick(other)} className="ml-2 text-accent underline">
          Use <span className="name">{other}</span>
        </button>
      ))}
    </p>
  );
}

export function AttributeValuesInput({
  attribute,
  ...input
}: ComponentProps<typeof ChipsInput> & { attribute: string }): ReactNode {
  const list = useId();
  const [text, setText] = useState('');
  const asked = useDebounced(attribute ? { attribute, q: text.slice(0, LIMITS.searchLength) } : undefined);
  const { items = [] } = useView('attributeValues', asked, QUIETLY).data ?? {};
  const offered = items.filter(({ value }) => !input.value.includes(value));
  return (
    <>
      <ChipsInput
        {...input}
        list={list}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
        onChange={(values) => {
          setText('');
          input.onChange(values);
        }}
      />
      <Offers id={list} of={offered.map((each) => ({ value: each.value, note: noteOf(each.people) }))} />
    </>
  );
}
