import { type ReactNode, useState } from 'react';
import { useView } from '@/components/console/use-view';
import { ChipsField, useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { Checkbox, toggled } from '@/components/ui/inputs';
import { SearchBox } from '@/components/ui/search-box';
import { SYSTEM_ALL } from '@/lib/model/state';

/** A tag's allowed values. Nothing if it takes any, or until they are known. */
export function useAllowedValues(tag: string): readonly string[] | undefined {
  const builtIn = tag === SYSTEM_ALL.name;
  const definition = useView('tag', tag && !builtIn ? { name: tag } : undefined).data?.definition;
  return builtIn ? SYSTEM_ALL.allowedValues : definition?.name === tag ? definition.allowedValues : undefined;
}

const REPLACES = 'They replace the values that an object has for this tag now.';

/** The values to give a tag: a choice among those that it allows, or free text. */
export function ValuesField({ name, tag }: { name: string; tag: string }): ReactNode {
  const allowed = useAllowedValues(tag);
  const [values, set] = useValue<string[]>(name);
  const [text, search] = useState('');
  if (!allowed)
    return <ChipsField name={name} label="Values" hint={`This tag takes any values, or none. ${REPLACES}`} />;
  if (allowed.length === 0) return <p className="text-xs text-muted">This tag takes no value.</p>;
  return (
    <Field path={name} label="Values" hint={REPLACES}>
      {() => (
        <div className="space-y-2">
          {allowed.length > 20 && <SearchBox label="Search values" of={{ text, search }} />}
          <div className="flex max-h-48 flex-wrap gap-x-5 gap-y-1.5 overflow-y-auto">
            {allowed
              .filter((value) => values.includes(value) || value.toLowerCase().includes(text.toLowerCase()))
              .map((value) => (
                <Checkbox
                  key={value}
                  checked={values.includes(value)}
                  onChange={(on) => set(toggled(values, value, on))}
                >
                  <span className="name">{value}</span>
                </Checkbox>
              ))}
          </div>
        </div>
      )}
    </Field>
  );
}
