import type { ReactNode } from 'react';
import { useView } from '@/components/console/use-view';
import { Select } from '@/components/ui/inputs';
import { distinct } from '@/lib/model/values';

interface ValueFilterProps {
  readonly tag: string;
  readonly value: string | undefined;
  readonly onChange: (value: string | null) => void;
}

/** Narrows a list to one value of a tag. There is nothing to show for a tag that is used without values. */
export function ValueFilter({ tag, value, onChange }: ValueFilterProps): ReactNode {
  const { values = [], more = 0 } = useView('tagValues', { tag }).data ?? {};
  const offered = distinct([...values, ...(value ? [value] : [])]);
  if (offered.length === 0) return null;
  const any = more > 0 ? `Any value (the ${values.length} most used are listed; search for others)` : 'Any value';
  return (
    <Select
      aria-label="Filter by value"
      className="w-32"
      value={value ?? ''}
      options={[{ value: '', label: any }, ...offered]}
      onChange={(next) => onChange(next || null)}
    />
  );
}
