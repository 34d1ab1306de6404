import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { NamePicker } from '@/components/console/pickers';
import { number } from '@/components/ui/format';
import { Select } from '@/components/ui/inputs';
import { POLICY_TYPES, type PolicyType } from '@/lib/model/vocabulary';
import type { PolicyQuery } from '@/lib/services/policies/listing';

type Choices<Value> = Readonly<Record<string, { readonly label: string; readonly value: Value }>>;

const atLeast = (of: 'objects' | 'people', least: number): Choices<PolicyQuery['reach']> => ({
  [`${least}-${of}`]: { label: `${number(least)} ${of} or more`, value: { of, atLeast: least } },
});

const OBJECT_REACHES: Choices<PolicyQuery['reach']> = {
  none: { label: 'Reaches nothing', value: 'none' },
  ...atLeast('objects', 10),
  ...atLeast('objects', 100),
  ...atLeast('objects', 1000),
};
const REACHES = { ...OBJECT_REACHES, ...atLeast('people', 10), ...atLeast('people', 100), ...atLeast('people', 1000) };

const PERIODS: Choices<PolicyQuery['changed']> = {
  day: { label: 'Changed in the last day', value: { days: 1, within: true } },
  week: { label: 'Changed in 7 days', value: { days: 7, within: true } },
  month: { label: 'Changed in 30 days', value: { days: 30, within: true } },
  earlier: { label: 'Unchanged for 90 days', value: { days: 90, within: false } },
};

const SUBJECT_KINDS = ['role', 'group', 'user'] as const;

const PARSERS = {
  type: parseAsStringLiteral(POLICY_TYPES),
  tag: parseAsString,
  role: parseAsString,
  group: parseAsString,
  user: parseAsString,
  reach: parseAsStringLiteral(Object.keys(REACHES)),
  changed: parseAsStringLiteral(Object.keys(PERIODS)),
  by: parseAsString,
  page: parseAsString,
};

type Chosen = Record<Exclude<keyof typeof PARSERS, 'page' | 'type'>, string | null> & { type: PolicyType | null };

export interface Filters {
  readonly chosen: Chosen;
  /** For the view. */
  readonly params: Pick<PolicyQuery, 'type' | 'tag' | 'subject' | 'reach' | 'changed' | 'changedBy'>;
  readonly isFiltered: boolean;
  set(values: Partial<Chosen>): void;
  clear(): void;
}

const useReaches = (): typeof REACHES => (useConsole().viewer.knows.holders ? REACHES : OBJECT_REACHES);

/** The filters of the list of policies, kept in its URL. A new filter starts at page 1. */
export function useFilters(): Filters {
  const [chosen, set] = useQueryStates(PARSERS);
  const kind = SUBJECT_KINDS.find((each) => chosen[each] !== null);
  const params = {
    type: chosen.type ?? undefined,
    tag: chosen.tag ?? undefined,
    subject: kind && { kind, name: chosen[kind] ?? '' },
    reach: useReaches()[chosen.reach ?? '']?.value,
    changed: PERIODS[chosen.changed ?? '']?.value,
    changedBy: chosen.by ?? undefined,
  };
  return {
    chosen,
    params,
    isFiltered: Object.values(params).some((value) => value !== undefined),
    set: (values) => void set({ ...values, page: null }),
    clear: () => void set(null),
  };
}

const optionsOf = (any: string, choices: Choices<unknown>): { value: string; label: string }[] => [
  { value: '', label: any },
  ...Object.entries(choices).map(([value, { label }]) => ({ value, label })),
];

export function FilterFields({ of: filters }: { of: Filters }): ReactNode {
  const { chosen, params } = filters;
  const noSubject = { role: null, group: null, user: null };
  return (
    <div role="group" aria-label="Filters" className="grid max-w-5xl flex-1 grid-cols-2 gap-2 md:grid-cols-5">
      <NamePicker
        aria-label="Filter by tag"
        placeholder="Any tag"
        kinds={['tag']}
        builtIn
        value={params.tag}
        onPick={({ name }) => filters.set({ tag: name })}
        onClear={() => filters.set({ tag: null })}
      />
      <NamePicker
        aria-label="Filter by role, group or user"
        placeholder="For anyone"
        kinds={SUBJECT_KINDS}
        value={params.subject?.name}
        onPick={({ kind, name }) => filters.set({ ...noSubject, [kind]: name })}
        onClear={() => filters.set(noSubject)}
      />
      <Select
        aria-label="Filter by reach"
        value={chosen.reach ?? ''}
        options={optionsOf('Any reach', useReaches())}
        onChange={(reach) => filters.set({ reach: reach || null })}
      />
      <Select
        aria-label="Filter by last change"
        value={chosen.changed ?? ''}
        options={optionsOf('Any date', PERIODS)}
        onChange={(changed) => filters.set({ changed: changed || null })}
      />
      <NamePicker
        aria-label="Filter by who changed it last"
        placeholder="Any author"
        kinds={['user']}
        value={params.changedBy}
        onPick={({ name }) => filters.set({ by: name })}
        onClear={() => filters.set({ by: null })}
      />
    </div>
  );
}
