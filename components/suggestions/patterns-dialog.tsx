import { RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { UnreadDialog } from '@/components/console/unread-dialog';
import { useView } from '@/components/console/use-view';
import { ChipsField, TextField, useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { FormDialog } from '@/components/form/form-dialog';
import { RowsField } from '@/components/form/rows-field';
import { Button } from '@/components/ui/button';
import { Code } from '@/components/ui/card';
import { capital } from '@/components/ui/format';
import { Checkbox, toggled } from '@/components/ui/inputs';
import type { Result } from '@/lib/model/faults';
import {
  type StoredPatterns,
  type TagPattern,
  TYPE_CLASSES,
  type TypeClass,
  USUAL_PATTERNS,
} from '@/lib/model/tag-patterns';

const BLANK: TagPattern = { label: '', value: '', names: [], except: [], types: ['text'] };

function TypesField({ name }: { name: string }): ReactNode {
  const [types = [], set] = useValue<TypeClass[] | undefined>(name);
  return (
    <Field path={name} label="Column types" unlabelled>
      {({ id }) => (
        <div id={id} className="flex gap-3">
          {TYPE_CLASSES.map((type) => (
            <Checkbox key={type} checked={types.includes(type)} onChange={(on) => set(toggled(types, type, on))}>
              {capital(type)}
            </Checkbox>
          ))}
        </div>
      )}
    </Field>
  );
}

function Fields(): ReactNode {
  const [, set] = useValue<readonly TagPattern[]>('patterns');
  return (
    <>
      <div className="flex items-start gap-6">
        <p className="flex-1 text-muted">
          A column is suggested when its name ends in one of a pattern’s names, and holds none of its exceptions. Letter
          case and separators do not matter: <Code>birth date</Code> finds <Code>customerBirthDate</Code>. A{' '}
          <Code>*</Code> stands for any letters.
        </p>
        <Button small icon={RotateCcw} onClick={() => set(structuredClone(USUAL_PATTERNS))}>
          Use the built-in patterns
        </Button>
      </div>
      <RowsField name="patterns" label="Patterns" noun="pattern" blank={BLANK} labelled>
        {(path) => (
          <div className="grid min-w-0 flex-1 gap-3 rounded-lg border p-3 md:grid-cols-[13.5rem_3fr_2fr]">
            <div className="space-y-2">
              <TextField name={`${path}.label`} label="What it finds" prose />
              <TextField name={`${path}.value`} label="Tag value" />
              <TypesField name={`${path}.types`} />
            </div>
            <ChipsField name={`${path}.names`} label="Names" />
            <ChipsField name={`${path}.except`} label="Exceptions" />
          </div>
        )}
      </RowsField>
    </>
  );
}

function Editor({ opened }: { opened: StoredPatterns }): ReactNode {
  const { metalake, actions, refresh } = useConsole();
  const [{ patterns, version }] = useState(opened);
  const submit = async (values: { patterns: readonly TagPattern[] }): Promise<Result<void>> => {
    const { failure } = await actions.savePatterns(metalake, values.patterns, version);
    if (!failure) return { value: await refresh() };
    const faults = failure.faults.map((fault) =>
      fault.path.length > 0 ? { ...fault, path: ['patterns', ...fault.path] } : fault,
    );
    return { failure: { ...failure, faults } };
  };
  return (
    <FormDialog title="Patterns for suggested tags" verb="Save" wide initial={{ patterns }} submit={submit}>
      <Fields />
    </FormDialog>
  );
}

export function PatternsDialog(): ReactNode {
  const { data, error } = useView('tagPatterns', {}, { fresh: true });
  return data ? <Editor opened={data} /> : <UnreadDialog error={error} />;
}
