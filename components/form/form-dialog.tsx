import { type ComponentProps, type ReactNode, use } from 'react';
import {
  type DefaultValues,
  type FieldValues,
  useForm,
  type UseFormReturn,
  useFormState,
  useWatch,
} from 'react-hook-form';
import { useConsole } from '@/components/console/context';
import { Button } from '@/components/ui/button';
import { CancelButton, CloseContext, Dialog } from '@/components/ui/dialog';
import type { Result } from '@/lib/model/faults';
import { Form, FormFaults, useIsSubmitting } from './form';
import { useLeaveGuard } from './use-leave-guard';

export interface FormDialogProps<Values extends FieldValues, Answer = unknown> {
  readonly title: ReactNode;
  /** On the button that sends it. */
  readonly verb: string;
  readonly danger?: boolean;
  readonly disabled?: boolean;
  readonly wide?: boolean;
  readonly initial?: Values;
  /** In place of `initial`, for a caller who reads views by what is typed. */
  readonly form?: UseFormReturn<Values>;
  /** Makes a write, which can also go into a draft. */
  readonly writes?: boolean;
  readonly submit: (values: Values, toDraft: boolean) => Promise<Result<Answer>>;
  /** Called once the server has taken it. */
  readonly onDone?: (answer: Answer, values: Values) => void;
  /** Drawn beside the fields. */
  readonly aside?: (values: Values) => ReactNode;
  /** Drawn above the buttons. */
  readonly foot?: (values: Values) => ReactNode;
  readonly children?: ReactNode;
}

export function Submit({ verb, danger, disabled }: { verb: string; danger?: boolean; disabled?: boolean }): ReactNode {
  return (
    <Button type="submit" look={danger ? 'danger' : 'primary'} disabled={disabled} busy={useIsSubmitting()}>
      {verb}
    </Button>
  );
}

const DRAFT_HINT = 'A draft collects edits, to apply later.';

/** Apply now, or add to a draft. While a draft is shown the form was filled in on it, so only the latter makes sense. */
export function WriteButtons(props: ComponentProps<typeof Submit>): ReactNode {
  const busy = useIsSubmitting();
  if (useConsole().draft?.shown) return <Submit verb="Add to draft" disabled={props.disabled} />;
  // Enter presses the first submit button of a form, so that one stands first, and is drawn last.
  return (
    <span className="flex flex-row-reverse gap-2">
      <Submit {...props} />
      <Button type="submit" name="draft" title={DRAFT_HINT} disabled={props.disabled || busy}>
        Add to draft
      </Button>
    </span>
  );
}

function Aside<Values>({ draw }: { draw: (values: Values) => ReactNode }): ReactNode {
  return draw(useWatch() as Values);
}

/** Closes once the server has taken it. */
export function FormDialog<Values extends FieldValues, Answer>(props: FormDialogProps<Values, Answer>): ReactNode {
  const { title, initial = {}, submit, onDone, aside, foot, children } = props;
  const close = use(CloseContext);
  const own = useForm<Values>({ defaultValues: initial as DefaultValues<Values> });
  const { form = own } = props;
  const { isDirty, isSubmitting } = useFormState({ control: form.control });
  useLeaveGuard(isDirty && !isSubmitting);
  const send = async (values: Values, button?: string): Promise<Result<unknown>> => {
    const result = await submit(values, button === 'draft');
    if (result.failure) return result;
    onDone?.(result.value, values);
    close();
    return result;
  };
  return (
    <Dialog
      title={title}
      shape={props.wide || (aside && children) ? 'wide' : 'narrow'}
      sticky
      unsaved={isDirty}
      onClose={close}
    >
      <Form form={form} submit={send} className="flex min-h-0 flex-col">
        <div className="flex min-h-0 max-lg:flex-col max-lg:overflow-y-auto">
          {children && <div className="relative min-w-0 flex-1 space-y-4 p-5 lg:overflow-y-auto">{children}</div>}
          {aside && (
            <div
              className={`relative min-h-72 space-y-3 bg-canvas p-4 lg:overflow-y-auto ${children ? 'shrink-0 lg:w-[23rem] lg:border-l xl:w-[27rem]' : 'flex-1'}`}
            >
              <Aside draw={aside} />
            </div>
          )}
        </div>
        <footer className="space-y-3 border-t px-5 py-3">
          {foot && <Aside draw={foot} />}
          <FormFaults />
          <div className="flex items-center justify-end gap-2">
            {props.writes && <p className="min-w-0 flex-1 text-xs text-muted">{DRAFT_HINT}</p>}
            <CancelButton />
            {props.writes ? <WriteButtons {...props} /> : <Submit {...props} />}
          </div>
        </footer>
      </Form>
    </Dialog>
  );
}
