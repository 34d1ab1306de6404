'use client';

import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { NamePicker } from '@/components/console/pickers';
import { useView } from '@/components/console/use-view';
import { Input, Select } from '@/components/ui/inputs';
import type { Kind } from '@/lib/model/change';
import { OBJECT_TYPES } from '@/lib/model/vocabulary';
import { useFocus } from './use-focus';

function Labelled({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <span className="mb-1 block text-xs font-medium">{label}</span>
      <div className="flex gap-1.5">{children}</div>
    </div>
  );
}

function TagValue({
  tag,
  value,
  onChange,
}: {
  tag: string;
  value: string;
  onChange: (value: string) => void;
}): ReactNode {
  const values = useView('tag', { name: tag }).data?.definition.allowedValues;
  if (values?.length === 0) return null;
  const shared = { 'aria-label': 'Value', className: 'w-28! shrink-0', value };
  return values ? (
    <Select {...shared} options={[{ value: '', label: 'Any value' }, ...values]} onChange={onChange} />
  ) : (
    <Input {...shared} placeholder="Any value" onChange={({ target }) => onChange(target.value)} />
  );
}

export function FocusFields(): ReactNode {
  const { knows, overseesAny } = useConsole().viewer;
  const { focus, set } = useFocus();
  const [tag, ...value] = focus.tag?.split('=') ?? [];
  const picker = (
    key: keyof typeof focus,
    kind: Kind,
    label: string,
    placeholder: string,
    more?: ReactNode,
  ): ReactNode => (
    <Labelled label={label}>
      <NamePicker
        aria-label={label}
        className="flex-1"
        kinds={[kind]}
        types={kind === 'object' ? OBJECT_TYPES : undefined}
        placeholder={placeholder}
        value={key === 'tag' ? tag : focus[key]}
        onPick={({ name }) => set({ [key]: name })}
        onClear={() => set({ [key]: null })}
      />
      {more}
    </Labelled>
  );
  const tagValue = tag && (
    <TagValue tag={tag} value={value.join('=')} onChange={(next) => set({ tag: next ? `${tag}=${next}` : tag })} />
  );
  return (
    <div className="grid gap-3 sm:grid-cols-2 xl:grid-cols-[3fr_3fr_2fr_2fr]">
      {picker('scope', 'object', 'Scope', 'The whole metalake')}
      {picker('tag', 'tag', 'Tag', 'Any tag, or none', tagValue)}
      {knows.members && picker('group', 'group', 'Group', 'Any group, or none')}
      {overseesAny && picker('user', 'user', 'Person', 'Everyone')}
    </div>
  );
}
