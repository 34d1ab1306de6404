import { type ReactNode, useEffect, useState } from 'react';
import { useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { Segmented } from '@/components/ui/segmented';
import { gapIn, type RowConditions, sqlOfConditions } from '@/lib/model/row-conditions';
import { BLANK_ROWS, type Builder } from './draft';
import { FilterBuilder } from './filter-builder';
import { SqlInput } from './sql-input';
import { SqlHint, SqlNotes, UnknownAttributes } from './sql-notes';
import { useSqlCheck } from './use-sql';

const LABEL = 'Keep the rows where';
const MODES = { conditions: 'Conditions', sql: 'SQL' };

/** Switching between conditions and SQL never changes the filter's text. Only an edit does. */
export function FilterField(): ReactNode {
  const [filter, setFilter] = useValue<string>('content.filter');
  const [builder, setBuilder] = useValue<Builder>('builder');
  const [wantsConditions, want] = useState(false);
  const gap = builder.isOpen && builder.rows.conditions.map(gapIn).find(Boolean);
  const { check, isCurrent } = useSqlCheck(gap ? '' : filter);

  const isAsBuilt = filter.trim() === sqlOfConditions(builder.rows);
  const parsed = isCurrent ? check?.rows : undefined;
  const asConditions = isAsBuilt ? builder.rows : filter.trim() ? parsed : BLANK_ROWS;
  const build = (rows: RowConditions): void => {
    want(false);
    setBuilder({ isOpen: true, rows });
    setFilter(sqlOfConditions(rows));
  };
  const write = (sql: string): void => {
    want(false);
    setBuilder({ ...builder, isOpen: false });
    setFilter(sql);
  };
  // The switch can be pressed before the server has parsed the text.
  useEffect(() => {
    if (wantsConditions && !builder.isOpen && asConditions) setBuilder({ isOpen: true, rows: asConditions });
  });

  return (
    <div className="relative space-y-2 pt-2">
      <Segmented
        label="Write the filter as"
        className="absolute top-0 right-0 z-1 text-xs *:h-5!"
        value={builder.isOpen ? 'conditions' : 'sql'}
        options={MODES}
        onChange={(mode) => (mode === 'sql' ? write(filter) : want(true))}
      />
      <Field
        path="content.filter"
        label={LABEL}
        blank={gap && `${gap}.`}
        hint={
          builder.isOpen ? (
            builder.rows.conditions.some(({ test }) => test === 'attribute') &&
            'A person who has no value of the attribute meets that condition on no row.'
          ) : (
            <SqlHint check={check}>One SQL condition over the table’s columns.</SqlHint>
          )
        }
      >
        {(control) =>
          builder.isOpen ? (
            <div role="group" aria-label={LABEL} aria-describedby={control['aria-describedby']}>
              <FilterBuilder value={builder.rows} onChange={build} />
            </div>
          ) : (
            <SqlInput {...control} value={filter} placeholder="has_attribute('region', region)" onChange={write} />
          )
        }
      </Field>
      {wantsConditions && !builder.isOpen && isCurrent && !asConditions && (
        <Notice tone="neutral">
          <p>Conditions cannot say this filter, so it stays as SQL.</p>
          <Button small className="text-ink" onClick={() => build(builder.rows)}>
            Replace it by conditions
          </Button>
        </Notice>
      )}
      {!builder.isOpen && <UnknownAttributes check={check} sql={filter} onChange={write} />}
      <SqlNotes check={check} isCurrent={isCurrent} onRewrite={write} />
    </div>
  );
}
