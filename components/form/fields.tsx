import { type ChangeEvent, type ComponentProps, type ReactNode, use, useRef } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import type { NameSource } from '@/components/console/name-search';
import { NamePicker, NamesPicker } from '@/components/console/pickers';
import { ChipsInput } from '@/components/ui/chips';
import { Checkbox, Input, type Options, Select, Textarea } from '@/components/ui/inputs';
import { MomentInput } from '@/components/ui/moment-input';
import type { Kind } from '@/lib/model/change';
import { NODE_TYPES } from '@/lib/model/vocabulary';
import { Field, type FieldProps, InRowContext } from './form';

/** A form's value by its path, which is also the path of its faults. */
export function useValue<T>(name: string): [T, (value: T) => void] {
  const { setValue } = useFormContext();
  return [useWatch({ name }) as T, (value) => setValue(name, value, { shouldDirty: true })];
}

export interface NamedField extends FieldProps {
  readonly name: string;
}

interface TextFieldProps
  extends NamedField, Pick<ComponentProps<'input'>, 'type' | 'placeholder' | 'autoFocus' | 'autoComplete'> {
  /** Prose, not a name or code. */
  readonly prose?: boolean;
  readonly multiline?: boolean;
}

export function TextField({ name, label, hint, className, prose, multiline, ...input }: TextFieldProps): ReactNode {
  const [value, set] = useValue<string | undefined>(name);
  const typed = useRef(false);
  const type = (event: ChangeEvent<HTMLInputElement>): void => {
    typed.current = true;
    set(event.target.value);
  };
  // A stray space would become part of a name, unseen. One that was already there is left alone.
  const trim = (): void => {
    if (typed.current && input.type !== 'password' && value && value !== value.trim()) set(value.trim());
  };
  const shared = { value: value ?? '', className: prose ? undefined : 'name' };
  return (
    <Field path={name} {...{ label, hint, className }}>
      {(control) =>
        multiline ? (
          <Textarea
            {...control}
            {...shared}
            placeholder={input.placeholder}
            onChange={(event) => set(event.target.value)}
          />
        ) : (
          <Input {...control} {...shared} {...input} onChange={type} onBlur={trim} />
        )
      }
    </Field>
  );
}

export function CommentField({ name = 'comment', ...rest }: Partial<TextFieldProps>): ReactNode {
  const look = use(InRowContext) ? { placeholder: 'Comment' } : { placeholder: 'Optional', multiline: true };
  return <TextField name={name} label="Comment" prose {...look} {...rest} />;
}

export function SelectField({ name, options, ...field }: NamedField & { options: Options }): ReactNode {
  const [value, set] = useValue<string>(name);
  return (
    <Field path={name} {...field}>
      {(control) => <Select {...control} value={value} options={options} onChange={set} />}
    </Field>
  );
}

export function CheckField({ name, label, hint }: NamedField): ReactNode {
  const [value, set] = useValue<boolean | undefined>(name);
  return (
    <Field path={name} label="" unlabelled>
      {() => (
        <Checkbox checked={value ?? false} onChange={set}>
          <span>
            {label}
            {hint && <span className="block text-xs text-muted">{hint}</span>}
          </span>
        </Checkbox>
      )}
    </Field>
  );
}

export function MomentField({ name, ...field }: NamedField): ReactNode {
  const [value, set] = useValue<string>(name);
  return (
    <Field path={name} {...field}>
      {(control) => <MomentInput {...control} value={value} onChange={set} />}
    </Field>
  );
}

export function ChipsField({ name, ...field }: NamedField): ReactNode {
  const [value, set] = useValue<string[] | undefined>(name);
  return (
    <Field path={name} {...field}>
      {(control) => <ChipsInput {...control} value={value ?? []} onChange={set} />}
    </Field>
  );
}

interface NameFieldProps extends NamedField, NameSource {
  readonly placeholder?: string;
  readonly optional?: boolean;
}

export function NameField({ name, label, hint, className, optional, ...picker }: NameFieldProps): ReactNode {
  const [value, set] = useValue<string | undefined>(name);
  return (
    <Field path={name} blank={!value && 'Choose one.'} {...{ label, hint, className }}>
      {(control) => (
        <NamePicker
          {...control}
          {...picker}
          value={value}
          onPick={(ref) => set(ref.name)}
          onClear={optional ? () => set('') : undefined}
        />
      )}
    </Field>
  );
}

export function ScopeField(field: Pick<NamedField, 'name' | 'hint'>): ReactNode {
  const source = { kinds: ['object'], types: NODE_TYPES, orNew: 'Does not exist yet' } as const;
  return <NameField {...field} label="Scope" optional placeholder="The whole metalake" {...source} />;
}

/** A list of names of one kind. */
export function NamesField({ name, kind, ...field }: NamedField & { kind: Kind }): ReactNode {
  const [value, set] = useValue<string[] | undefined>(name);
  return (
    <Field path={name} {...field}>
      {(control) => (
        <NamesPicker
          {...control}
          kinds={[kind]}
          placeholder={`Add a ${kind}`}
          value={(value ?? []).map((each) => ({ kind, name: each }))}
          onChange={(refs) => set(refs.map((ref) => ref.name))}
        />
      )}
    </Field>
  );
}
