import { Pencil, Tag, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useForm, useWatch } from 'react-hook-form';
import { useView } from '@/components/console/use-view';
import { ChangeDialog } from '@/components/form/change-dialog';
import { ConfirmButton } from '@/components/form/confirm';
import { Opens } from '@/components/form/opens';
import type { ButtonProps } from '@/components/ui/button';
import type { Change } from '@/lib/model/change';
import type { Fault } from '@/lib/model/faults';
import { assigning, unassigning } from '@/lib/model/tagging';
import type { Ref } from '@/lib/services/refs';
import { type Standing, type Tagging, TaggingFields } from './tagging-fields';

interface UntagProps {
  readonly label: string;
  readonly object: string;
  readonly tag: string;
  readonly note?: ReactNode;
}

/** Takes a tag off the one object or column that has it. */
export function UntagButton({ label, object, tag, note }: UntagProps): ReactNode {
  return (
    <ConfirmButton
      intent={{ to: 'tag.assign', name: object, tag }}
      iconOnly
      icon={X}
      label={label}
      title={`Remove ${tag} from ${object}?`}
      verb="Remove tag"
      note={note}
      changes={[{ op: 'tag.unassign', object, tag }]}
    />
  );
}

function changesOf(values: Tagging, { tag, exists, holders, ancestors }: Standing): Change[] {
  if (values.mode === 'unassign') return unassigning(tag, values.alsoAbove ? [...holders, ...ancestors] : holders);
  const creation: Change[] = exists ? [] : [{ op: 'tag.create', value: { name: tag } }];
  return [...creation, ...assigning(tag, holders, values)];
}

function objectionsTo(values: Tagging, changes: readonly Change[]): Fault[] {
  const { mode, objects, tag } = values;
  const unfilled = [
    ...(objects.length === 0 ? [{ path: ['object'], message: 'Choose an object or a column.' }] : []),
    ...(tag === '' ? [{ path: ['tag'], message: 'Choose a tag.' }] : []),
  ];
  if (unfilled.length > 0 || changes.length > 0) return unfilled;
  const why = mode === 'assign' ? `${tag} is there already` : `${tag} was not put on what you chose`;
  return [{ path: [], message: `This would change nothing: ${why}.` }];
}

interface TaggingProps {
  readonly objects?: readonly Ref[];
  readonly tag?: string;
  /** Ticked at first, beside those that are there. */
  readonly values?: readonly string[];
  readonly mode?: Tagging['mode'];
  readonly onDone?: () => void;
}

function TaggingDialog({
  objects: first = [],
  tag: given = '',
  values: add = [],
  mode = 'assign',
  onDone,
}: TaggingProps): ReactNode {
  const form = useForm<Tagging>({
    defaultValues: { mode, objects: [...first], tag: given, add: [...add], drop: [], alsoAbove: false },
  });
  const [tag, objects] = useWatch({ control: form.control, name: ['tag', 'objects'] });
  const asked = tag ? { tag, objects: objects.map(({ name }) => name) } : undefined;
  const { data, error, isPlaceholderData } = useView('tagging', asked, { fresh: true });
  const standing = data?.tag === tag && !error ? data : undefined;
  const known = isPlaceholderData ? undefined : standing;
  const changes = (values: Tagging): Change[] => (known ? changesOf(values, known) : []);
  return (
    <ChangeDialog<Tagging>
      form={form}
      title="Add or remove a tag"
      verb="Save"
      disabled={tag !== '' && !known}
      changes={changes}
      objections={(values) => objectionsTo(values, changes(values))}
      ready={(values) => known !== undefined && values.objects.length > 0}
      onDone={onDone}
    >
      <TaggingFields standing={standing} error={error} />
    </ChangeDialog>
  );
}

interface TagObjectsProps extends TaggingProps, Pick<ButtonProps, 'look' | 'small'> {
  readonly label: string;
  readonly iconOnly?: boolean;
  /** It changes the values of a tag that is there. */
  readonly edits?: boolean;
}

/** Tags or untags one object, a column or many, and shows who gains and loses first. */
export function TagObjectsButton({ objects, tag, values, mode, onDone, edits, ...button }: TagObjectsProps): ReactNode {
  return (
    <Opens
      intent={{ to: 'tag.assign', name: objects?.length === 1 ? objects[0]?.name : undefined, tag }}
      icon={mode === 'unassign' ? X : edits ? Pencil : Tag}
      {...button}
    >
      <TaggingDialog {...{ objects, tag, values, mode, onDone }} />
    </Opens>
  );
}
