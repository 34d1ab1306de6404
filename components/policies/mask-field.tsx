import type { ReactNode } from 'react';
import { useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { Select } from '@/components/ui/inputs';
import type { MaskDef } from '@/lib/model/definitions';
import { EMAIL_DOMAIN } from '@/lib/model/sentence';
import type { NamedMask } from '@/lib/model/vocabulary';
import { SqlInput } from './sql-input';
import { SqlHint, SqlNotes, UnknownAttributes } from './sql-notes';
import { useSqlCheck } from './use-sql';

const LABELS: Readonly<Record<NamedMask | 'DOMAIN' | 'EXPRESSION', string>> = {
  HASH: 'Hash: a code that hides the value, and still joins',
  REDACT: 'Redact: show ****',
  LAST_4: 'Keep the last four characters',
  YEAR: 'Keep the year of a date',
  DOMAIN: 'Keep the domain of an e-mail address',
  NULLIFY: 'Empty it: show NULL',
  EXPRESSION: 'Replace it by an SQL expression',
};

function ExpressionField({ value, onChange }: { value: string; onChange: (sql: string) => void }): ReactNode {
  const { check, isCurrent } = useSqlCheck(value);
  return (
    <>
      <Field
        path="content.mask.expression"
        label="Expression"
        hint={<SqlHint check={check}>The column’s value is called value.</SqlHint>}
      >
        {(control) => <SqlInput {...control} {...{ value, onChange }} placeholder="upper(substr(value, 1, 1))" />}
      </Field>
      <UnknownAttributes check={check} sql={value} onChange={onChange} />
      <SqlNotes check={check} isCurrent={isCurrent} onRewrite={onChange} />
    </>
  );
}

export function MaskField(): ReactNode {
  const [mask, set] = useValue<MaskDef>('content.mask');
  const isNamed = typeof mask === 'string';
  return (
    <>
      <Field
        path="content.mask"
        label="Mask"
        hint={isNamed && 'Where it does not fit a column’s type, such as a hash of a number, the column shows NULL.'}
      >
        {(control) => (
          <Select
            {...control}
            value={isNamed ? mask : mask.expression === EMAIL_DOMAIN ? 'DOMAIN' : 'EXPRESSION'}
            options={LABELS}
            onChange={(next) =>
              set(next === 'EXPRESSION' ? { expression: '' } : next === 'DOMAIN' ? { expression: EMAIL_DOMAIN } : next)
            }
          />
        )}
      </Field>
      {!isNamed && <ExpressionField value={mask.expression} onChange={(expression) => set({ ...mask, expression })} />}
    </>
  );
}
