import { useRouter } from 'next/navigation';
import { createContext, type ReactNode, use, useState } from 'react';
import type { FieldValues } from 'react-hook-form';
import { TypedPermission } from '@/components/authority/permission';
import { useConsole } from '@/components/console/context';
import { EntryPreview } from '@/components/policies/entry-preview';
import { useEntry } from '@/components/policies/use-entry';
import { Notice } from '@/components/ui/notice';
import type { Change, Kind } from '@/lib/model/change';
import type { Fault, Result } from '@/lib/model/faults';
import { isMapping, patchFor } from '@/lib/model/values';
import type { Editable } from '@/lib/services/catalog/definitions';
import { FormDialog, type FormDialogProps } from './form-dialog';

export interface ChangeDialogProps<Values extends FieldValues> extends Omit<
  FormDialogProps<Values>,
  'submit' | 'aside' | 'foot'
> {
  readonly changes: (values: Values) => Change[];
  /** What was done, in the past tense. For tags, members and roles the server says that. */
  readonly message?: (values: Values) => string;
  /** Faults in the filling in of the form, which the changes that it makes would no longer show. */
  readonly objections?: (values: Values) => Fault[];
  /** Whether enough is filled in to preview. By default, always. */
  readonly ready?: (values: Values) => boolean;
  /** For what cannot change anyone's access. */
  readonly noPreview?: boolean;
  /** Drawn above the preview. */
  readonly note?: ReactNode;
  /** Where to go afterwards. */
  readonly destination?: (values: Values, metalake: string) => string | undefined;
}

/** True on a screen that its dialogs must not leave for their `destination`. */
export const StayContext = createContext(false);

/** A form that makes a write, beside what that write would do. */
export function ChangeDialog<Values extends FieldValues>(props: ChangeDialogProps<Values>): ReactNode {
  const { changes, message, objections, ready, noPreview, destination } = props;
  const entry = useEntry();
  const router = useRouter();
  const stays = use(StayContext);
  const submit = async (values: Values, toDraft: boolean): Promise<Result<unknown>> => {
    const faults = objections?.(values) ?? [];
    if (faults.length > 0) return { failure: { kind: 'invalid', faults } };
    const result = await entry.write(changes(values), message?.(values), toDraft);
    const path = !result.failure && !result.proposed && destination?.(values, result.value);
    if (path && !stays) router.push(path);
    return result;
  };
  const typed = (values: Values): Change[] | undefined => ((ready?.(values) ?? true) ? changes(values) : undefined);
  const aside = (values: Values): ReactNode => (
    <>
      {props.note && <Notice tone="neutral">{props.note}</Notice>}
      <EntryPreview changes={typed(values)} entry={entry} />
    </>
  );
  const foot = (values: Values): ReactNode => <TypedPermission changes={typed(values)} />;
  return <FormDialog {...props} writes submit={submit} foot={foot} aside={noPreview ? undefined : aside} />;
}

const OPTIONAL_TEXT = new Set(['comment', 'platform', 'dataType']);

/** A form's values as a definition: optional text that was left empty is left out, and a name loses stray spaces. */
export function tidy<T>(value: T, trimName = false): T {
  if (Array.isArray(value)) return value.map((item: unknown) => tidy(item)) as T;
  if (!isMapping(value)) return value;
  const entries = Object.entries(value).filter(
    ([key, field]) => field !== undefined && !(field === '' && OPTIONAL_TEXT.has(key)),
  );
  const tidied = (key: string, field: unknown): unknown =>
    trimName && key === 'name' && typeof field === 'string' ? field.trim() : tidy(field);
  return Object.fromEntries(entries.map(([key, field]) => [key, tidied(key, field)])) as T;
}

/** Creates what a form describes, or else updates what the form started from. */
export function changeTo(
  kind: Kind | 'test' | 'guardrail',
  value: object,
  editing?: Editable<{ name: string }>,
): Change {
  if (!editing) return { op: `${kind}.create`, value } as Change;
  const { definition, seen } = editing;
  return { op: `${kind}.update`, name: definition.name, value: patchFor(definition, value), seen } as Change;
}

/** For the log. */
export const doneTo = (kind: string, was: string | undefined, is: string): string =>
  was === undefined
    ? `Created ${kind} ${is}`
    : was === is
      ? `Changed ${kind} ${is}`
      : `Renamed ${kind} ${was} to ${is}`;

interface EntityDialogProps<Definition, Values> extends Pick<ChangeDialogProps<FieldValues>, 'noPreview' | 'children'> {
  readonly kind: Exclude<Kind, 'object' | 'policy'>;
  /** Absent: a new one. */
  readonly editing?: Editable<Definition>;
  readonly initial: Values;
  readonly objections?: (values: Values) => Fault[];
  /** By default the values are the definition. */
  readonly definition?: (values: Values) => Definition;
  readonly onSaved?: (name: string) => void;
  /** More changes for the same write. */
  readonly also?: (values: Values, name: string) => Change[];
}

/** Creates or changes a user, group, role, tag or collection, and then shows it. */
export function EntityDialog<Definition extends { name: string }, Values extends FieldValues & { name: string }>(
  props: EntityDialogProps<Definition, Values>,
): ReactNode {
  const { kind, definition, also } = props;
  // What was on screen when the dialog opened, not what live updates bring later.
  const [editing] = useState(props.editing);
  const { pathOf } = useConsole();
  const described = (values: Values): { name: string } =>
    tidy(definition?.(values) ?? values, values.name !== editing?.definition.name);
  const changes = (values: Values): Change[] => {
    const value = described(values);
    return [changeTo(kind, value, editing), ...(value.name ? (also?.(values, value.name) ?? []) : [])];
  };
  return (
    <ChangeDialog
      {...props}
      title={editing ? `Edit ${kind} ${editing.definition.name}` : `New ${kind}`}
      verb={editing ? 'Save' : `Create ${kind}`}
      changes={changes}
      onDone={(_, values) => props.onSaved?.(described(values).name)}
      ready={({ name }) => name.trim() !== ''}
      message={(values) => doneTo(kind, editing?.definition.name, described(values).name)}
      destination={(values) =>
        values.name === editing?.definition.name ? undefined : pathOf({ kind, name: described(values).name })
      }
    />
  );
}
