import { type ReactNode, useState } from 'react';
import { useView } from '@/components/console/use-view';
import { useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { ChipsInput } from '@/components/ui/chips';
import { number } from '@/components/ui/format';
import { Checkbox, toggled } from '@/components/ui/inputs';
import { SearchBox } from '@/components/ui/search-box';
import { groupBy } from '@/lib/model/maps';
import { folded } from '@/lib/model/names';
import { SYSTEM_ALL } from '@/lib/model/state';
import type { Holder } from '@/lib/model/tagging';

/** A tag's allowed values. Nothing if it takes any, or until they are known. */
export function useAllowedValues(tag: string): readonly string[] | undefined {
  const builtIn = tag === SYSTEM_ALL.name;
  const definition = useView('tag', tag && !builtIn ? { name: tag } : undefined).data?.definition;
  return builtIn ? SYSTEM_ALL.allowedValues : definition?.name === tag ? definition.allowedValues : undefined;
}

interface ValuesProps {
  /** Absent: any. */
  readonly allowedValues?: readonly string[];
  readonly holders: readonly Holder[];
}

/** Shows the values that the holders have, and keeps what is done to them in the form's `add` and `drop`. */
export function ValuesField({ allowedValues, holders }: ValuesProps): ReactNode {
  const [add, setAdd] = useValue<string[]>('add');
  const [drop, setDrop] = useValue<string[]>('drop');
  const [text, search] = useState('');
  if (allowedValues?.length === 0 && add.length === 0)
    return <p className="text-xs text-muted">This tag takes no value.</p>;

  const uses = groupBy(
    holders.flatMap(({ values = [] }) => values),
    String,
  );
  const usesOf = (value: string): number => uses.get(value)?.length ?? 0;
  const isOnSome = (value: string): boolean => usesOf(value) > 0 && usesOf(value) < holders.length;
  const offered = new Set(allowedValues ? [...allowedValues, ...add] : uses.keys());

  const tickFor = (value: string): ReactNode => {
    const [isAdded, isDropped] = [add.includes(value), drop.includes(value)];
    const mixed = isOnSome(value) && !isAdded && !isDropped;
    const change = (on: boolean): void => {
      // Ticking a dropped value puts it back as it was, which may be on only some.
      setAdd(toggled(add, value, on && !isDropped));
      setDrop(toggled(drop, value, !on && usesOf(value) > 0));
    };
    return (
      <Checkbox
        key={value}
        checked={isAdded || (usesOf(value) > 0 && !isDropped && !mixed)}
        mixed={mixed}
        onChange={change}
      >
        <span className="name">{value}</span>
        {isOnSome(value) && (
          <span className="text-xs leading-5 text-faint">
            now on {number(usesOf(value))} of {number(holders.length)}
          </span>
        )}
      </Checkbox>
    );
  };
  const type = (typed: string[]): void => {
    setAdd([...add.filter((value) => offered.has(value) && !typed.includes(value)), ...typed]);
    setDrop(drop.filter((value) => !typed.includes(value)));
  };
  const hint = [...uses.keys()].some(isOnSome)
    ? 'A tick gives a value to all, an empty box takes it from all, and a dash leaves it where it is.'
    : !allowedValues && 'Optional. A policy can apply to just one value, such as email.';
  return (
    <Field path="values" label="Values" hint={hint}>
      {(control) => (
        <div className="space-y-2">
          {offered.size > 20 && <SearchBox label="Search values" of={{ text, search }} />}
          {offered.size > 0 && (
            <div className="flex max-h-48 flex-wrap gap-x-5 gap-y-1.5 overflow-y-auto">
              {[...offered].filter((value) => add.includes(value) || folded(value).includes(folded(text))).map(tickFor)}
            </div>
          )}
          {!allowedValues && (
            <ChipsInput {...control} value={add.filter((value) => !offered.has(value))} onChange={type} />
          )}
        </div>
      )}
    </Field>
  );
}
