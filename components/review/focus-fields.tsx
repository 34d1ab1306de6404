import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { NamePicker } from '@/components/console/pickers';
import { useAllowedValues } from '@/components/tags/values-field';
import { Input, Select } from '@/components/ui/inputs';
import { OBJECT_TYPES } from '@/lib/model/vocabulary';
import { useFocus } from './use-focus';

interface TagValueProps {
  readonly tag: string;
  readonly value: string;
  readonly onChange: (value: string) => void;
}

function TagValue({ tag, value, onChange }: TagValueProps): ReactNode {
  const values = useAllowedValues(tag);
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
  const picker = (key: keyof typeof focus, label: string, placeholder: string, more?: ReactNode): ReactNode => (
    <div className="min-w-0">
      <span className="mb-1 block text-xs font-medium">{label}</span>
      <div className="flex gap-1.5">
        <NamePicker
          aria-label={label}
          className="flex-1"
          kinds={[key === 'scope' ? 'object' : key]}
          types={key === 'scope' ? OBJECT_TYPES : undefined}
          placeholder={placeholder}
          value={key === 'tag' ? tag : focus[key]}
          onPick={({ name }) => set({ [key]: name })}
          onClear={() => set({ [key]: null })}
        />
        {more}
      </div>
    </div>
  );
  const tagValue = tag && (
    <TagValue tag={tag} value={value.join('=')} onChange={(next) => set({ tag: next ? `${tag}=${next}` : tag })} />
  );
  return (
    <div className="grid gap-3 sm:grid-cols-2 xl:grid-cols-[3fr_3fr_2fr_2fr]">
      {picker('scope', 'Where', 'Every catalog')}
      {picker('tag', 'Tag', 'Any tag, or none', tagValue)}
      {knows.members && picker('group', 'Group', 'Any group, or none')}
      {overseesAny && picker('user', 'Person', 'Everyone')}
    </div>
  );
}
