import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { NamePicker } from '@/components/console/pickers';
import { Button, IconButton } from '@/components/ui/button';
import { ChipsInput } from '@/components/ui/chips';
import { Input, Select } from '@/components/ui/inputs';
import { OfferingInput } from '@/components/ui/offering-input';
import {
  columnNamed,
  ROW_TESTS,
  type RowCondition,
  type RowConditions,
  type RowTest,
} from '@/lib/model/row-conditions';
import { AttributeInput, UnknownAttribute } from './attribute-inputs';
import { BLANK_ROW } from './draft';
import { useCompletions } from './use-sql';

const FOUND_BY = { name: 'The column', tag: 'The column tagged' };
const JOINS = { and: 'All of these hold', or: 'Any of these holds' };
const TESTS = (Object.keys(ROW_TESTS) as RowTest[]).map((value) => ({ value, label: ROW_TESTS[value].words }));

interface Editing<T> {
  readonly value: T;
  readonly onChange: (value: T) => void;
}

function ColumnInput(input: Editing<string>): ReactNode {
  const [isUsed, setUsed] = useState(false);
  const { items } = useCompletions(isUsed ? { of: 'column', q: input.value } : undefined);
  return (
    <OfferingInput
      {...input}
      aria-label="Column"
      placeholder="Column"
      className="flex-1 basis-28"
      onFocus={() => setUsed(true)}
      offers={items.map(({ name, note }) => ({ value: name, note }))}
    />
  );
}

function Given({
  value: { test, given },
  onChange,
}: {
  value: RowCondition;
  onChange: (given: string[]) => void;
}): ReactNode {
  const { takes } = ROW_TESTS[test];
  const [first = ''] = given;
  if (!takes) return null;
  if (takes === 'attribute')
    return (
      <>
        <AttributeInput
          aria-label="Person’s attribute"
          className="flex-1 basis-28"
          value={first}
          onChange={(name) => onChange([name])}
        />
        <UnknownAttribute name={first} onPick={(name) => onChange([name])} />
      </>
    );
  if (takes === 'values')
    return (
      <div className="min-w-0 flex-1 basis-44">
        <ChipsInput aria-label="Column’s values" value={given} onChange={onChange} />
      </div>
    );
  return (
    <span className="flex items-center gap-1.5 text-muted">
      <Input
        aria-label={takes === 'days' ? 'Days' : 'Number'}
        inputMode="decimal"
        className="name w-20! text-ink"
        value={first}
        onChange={({ target }) => onChange([target.value.trim()])}
      />
      {takes === 'days' && 'days'}
    </span>
  );
}

function ConditionEditor({ value, onChange }: Editing<RowCondition>): ReactNode {
  const { column, test, given } = value;
  return (
    <div className="min-w-0 flex-1 space-y-1.5">
      <div className="flex gap-1.5">
        <Select
          aria-label="Column found by"
          className="w-42 shrink-0"
          value={'tag' in column ? 'tag' : 'name'}
          options={FOUND_BY}
          onChange={(by) => onChange({ ...value, column: by === 'tag' ? { tag: '' } : columnNamed('') })}
        />
        {'tag' in column ? (
          <NamePicker
            aria-label="Column’s tag"
            className="flex-1"
            kinds={['tag']}
            placeholder="Choose a tag"
            value={column.tag}
            onPick={({ name }) => onChange({ ...value, column: { tag: name } })}
          />
        ) : (
          <ColumnInput value={column.name} onChange={(name) => onChange({ ...value, column: columnNamed(name) })} />
        )}
      </div>
      <div className="flex flex-wrap items-start gap-1.5">
        <Select
          aria-label="Row test"
          className="w-60"
          value={test}
          options={TESTS}
          onChange={(next) =>
            onChange({ column, test: next, given: ROW_TESTS[next].takes === ROW_TESTS[test].takes ? given : [] })
          }
        />
        <Given value={value} onChange={(next) => onChange({ ...value, given: next })} />
      </div>
    </div>
  );
}

/** A row filter as conditions, each of which tests one column. */
export function FilterBuilder({ value, onChange }: Editing<RowConditions>): ReactNode {
  const { join, conditions } = value;
  const set = (next: readonly RowCondition[]): void => onChange({ join, conditions: next });
  return (
    <div className="space-y-1.5">
      {conditions.length > 1 && (
        <Select
          aria-label="Join the conditions"
          className="w-44"
          value={join}
          options={JOINS}
          onChange={(next) => onChange({ join: next, conditions })}
        />
      )}
      {conditions.map((condition, at) => (
        <div
          key={at}
          role="group"
          aria-label={`Row condition ${at + 1}`}
          className="flex items-start gap-1 rounded-md border border-l-2 border-l-accent/60 bg-canvas/70 p-2"
        >
          <ConditionEditor value={condition} onChange={(next) => set(conditions.with(at, next))} />
          <IconButton
            label="Remove this condition"
            icon={X}
            className="mt-0.5"
            disabled={conditions.length === 1}
            onClick={() => set(conditions.toSpliced(at, 1))}
          />
        </div>
      ))}
      <Button small icon={Plus} onClick={() => set([...conditions, BLANK_ROW])}>
        Add condition
      </Button>
    </div>
  );
}
