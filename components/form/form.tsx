import { createContext, type ReactNode, use, useEffect, useId, useState } from 'react';
import { type FieldValues, FormProvider, useFormState, type UseFormReturn } from 'react-hook-form';
import { Notice } from '@/components/ui/notice';
import { type Fault, formatFault, type Result } from '@/lib/model/faults';

interface Faults {
  /** The fields on screen, by the path of the faults that they take. */
  readonly fields: Set<string>;
  readonly messages: ReadonlyMap<string, readonly string[]>;
}

const FaultContext = createContext<Faults>({ fields: new Set(), messages: new Map() });

/** A fault's path without its change's index and `value`: what is left names a field, as the definition spells it. */
const fieldPath = ({ path }: Fault): (string | number)[] => {
  const inChange = typeof path[0] === 'number' ? path.slice(1) : [...path];
  return inChange[0] === 'value' ? inChange.slice(1) : inChange;
};

/** Gives each fault to the nearest field at or above its path. The rest go under ''. */
function placeFaults(faults: readonly Fault[], fields: ReadonlySet<string>): Map<string, string[]> {
  const messages = new Map<string, string[]>();
  for (const fault of faults) {
    const path = fault.line === undefined ? fieldPath(fault) : [];
    while (path.length > 0 && !fields.has(path.join('.'))) path.pop();
    messages.set(path.join('.'), [...new Set([...(messages.get(path.join('.')) ?? []), formatFault(fault)])]);
  }
  return messages;
}

/** What a form answers when it finds a fault in one field by itself. */
export const invalidAt = (field: string, message: string): Result<never> => ({
  failure: { kind: 'invalid', faults: [{ path: [field], message }] },
});

interface FormProps<Values extends FieldValues> {
  readonly form: UseFormReturn<Values>;
  /** `button` is the name of the button that sent it. */
  readonly submit: (values: Values, button?: string) => Promise<Result<unknown>>;
  readonly className?: string;
  readonly children: ReactNode;
}

/** The server judges the input. When it refuses, what was typed stays, and each fault shows at its field. */
export function Form<Values extends FieldValues>({ form, submit, className, children }: FormProps<Values>): ReactNode {
  const [faults, setFaults] = useState<Faults>(() => ({ fields: new Set(), messages: new Map() }));
  const send = form.handleSubmit(async (values, event) => {
    const { submitter } = event?.nativeEvent as SubmitEvent;
    const { failure } = await submit(values, submitter?.getAttribute('name') ?? undefined);
    setFaults({ ...faults, messages: placeFaults(failure?.faults ?? [], faults.fields) });
  });
  // A fault is about what was sent. Once that field, or the list around it, is edited, it no longer holds.
  useEffect(
    () =>
      form.subscribe({
        formState: { values: true },
        callback: ({ name }) =>
          setFaults((last) => {
            const kept = [...last.messages].filter(
              ([path]) => name && !`${path}.`.startsWith(`${name}.`) && !name.startsWith(`${path}.`),
            );
            return !name || kept.length === last.messages.size ? last : { ...last, messages: new Map(kept) };
          }),
      }),
    [form],
  );
  return (
    <FormProvider {...form}>
      <FaultContext value={faults}>
        <form
          noValidate
          className={className}
          onSubmit={async (event) => {
            // A dialog's form can lie inside another in React's tree.
            event.stopPropagation();
            const element = event.currentTarget;
            await send(event);
            requestAnimationFrame(() => element.querySelector('[role=alert]')?.scrollIntoView({ block: 'nearest' }));
          }}
        >
          {children}
        </form>
      </FaultContext>
    </FormProvider>
  );
}

/** The faults that belong to no field. */
export function FormFaults(): ReactNode {
  const messages = use(FaultContext).messages.get('');
  return messages && <Notice>{messages.join('\n')}</Notice>;
}

export const useIsSubmitting = (): boolean => useFormState().isSubmitting;

export interface FieldProps {
  readonly label: string;
  readonly hint?: ReactNode;
  readonly className?: string;
}

export interface ControlProps {
  readonly id: string;
  readonly 'aria-invalid': boolean;
  readonly 'aria-describedby': string;
}

interface LabelledProps extends FieldProps {
  /** The path of the faults that show here. */
  readonly path: string;
  /** Only a screen reader is given the label. In a row, that is the default. */
  readonly unlabelled?: boolean;
  /** Given while nothing is chosen in a picker: what to say in place of any fault. */
  readonly blank?: string | false;
  readonly children: (control: ControlProps) => ReactNode;
}

/** True inside one of many like rows, whose fields share its width and whose labels would only repeat. */
export const InRowContext = createContext(false);

export function Field(props: LabelledProps): ReactNode {
  const inRow = use(InRowContext);
  const { path, label, hint, unlabelled = inRow, blank, className = inRow ? 'flex-1' : '', children } = props;
  const id = useId();
  const { fields, messages } = use(FaultContext);
  useEffect(() => {
    fields.add(path);
    return () => void fields.delete(path);
  }, [fields, path]);
  const faults = blank && messages.has(path) ? [blank] : messages.get(path);
  return (
    <div className={`min-w-0 ${className}`}>
      <label htmlFor={id} className={unlabelled ? 'sr-only' : 'mb-1 block text-xs font-medium'}>
        {label}
      </label>
      {children({ id, 'aria-invalid': faults !== undefined, 'aria-describedby': `${id}-note` })}
      {(faults ?? hint) && (
        <p
          id={`${id}-note`}
          role={faults && 'alert'}
          className={`mt-1 text-xs wrap-anywhere whitespace-pre-line ${faults ? 'text-bad' : 'text-muted'}`}
        >
          {faults?.join('\n') ?? hint}
        </p>
      )}
    </div>
  );
}
