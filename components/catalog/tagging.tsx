import { Pencil, Tag } from 'lucide-react';
import type { ReactNode } from 'react';
import { NamePicker, NamesPicker } from '@/components/console/pickers';
import { ChangeDialog } from '@/components/form/change-dialog';
import type { Confirmation } from '@/components/form/confirm';
import { useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { Opens } from '@/components/form/opens';
import { ValuesField } from '@/components/tags/values-field';
import type { ButtonProps } from '@/components/ui/button';
import { Segmented } from '@/components/ui/segmented';
import type { Change } from '@/lib/model/change';
import { OBJECT_TYPES } from '@/lib/model/vocabulary';
import type { Ref } from '@/lib/services/refs';

export const untagging = (object: string, tag: string): Confirmation => ({
  title: `Remove ${tag} from ${object}?`,
  verb: 'Remove tag',
  changes: [{ op: 'tag.unassign', object, tag }],
});

interface Tagging {
  mode: 'assign' | 'unassign';
  objects: Ref[];
  tag: string;
  values: string[];
}

const MODES = { assign: 'Add or change a tag', unassign: 'Remove a tag' };

function TaggingFields(): ReactNode {
  const [mode, setMode] = useValue<Tagging['mode']>('mode');
  const [objects, setObjects] = useValue<Ref[]>('objects');
  const [tag, setTag] = useValue<string>('tag');
  const [, setValues] = useValue<string[]>('values');
  const pick = ({ name }: Ref): void => {
    setTag(name);
    setValues([]);
  };
  return (
    <>
      <Segmented label="What to do" value={mode} options={MODES} onChange={setMode} />
      <Field
        path="object"
        blank={objects.length === 0 && 'Choose what to tag.'}
        label="Objects"
        hint="Everything below them inherits the tag."
      >
        {(control) => (
          <NamesPicker
            {...control}
            kinds={['object']}
            types={OBJECT_TYPES}
            placeholder="Add an object or column"
            value={objects}
            onChange={setObjects}
          />
        )}
      </Field>
      <Field path="tag" blank={!tag && 'Choose a tag.'} label="Tag">
        {(control) => <NamePicker {...control} kinds={['tag']} placeholder="Choose a tag" value={tag} onPick={pick} />}
      </Field>
      {tag && mode === 'assign' && <ValuesField name="values" tag={tag} />}
    </>
  );
}

const changesOf = ({ mode, objects, tag, values }: Tagging): Change[] =>
  (objects.length > 0 ? objects : [{ name: '' }]).map(({ name: object }) =>
    mode === 'assign' ? { op: 'tag.assign', object, tag, values } : { op: 'tag.unassign', object, tag },
  );

interface TagObjectsProps extends Pick<ButtonProps, 'look' | 'small'> {
  readonly label: string;
  readonly iconOnly?: boolean;
  readonly objects?: readonly Ref[];
  readonly tag?: string;
  readonly values?: readonly string[];
  readonly onDone?: () => void;
}

/** Tags or untags one object, a column or many, and shows who gains and loses first. */
export function TagObjectsButton({
  objects = [],
  tag = '',
  values = [],
  onDone,
  ...button
}: TagObjectsProps): ReactNode {
  return (
    <Opens
      intent={{ to: 'tag.assign', name: objects.length === 1 ? objects[0]?.name : undefined, tag: tag || undefined }}
      icon={values.length > 0 ? Pencil : Tag}
      {...button}
    >
      <ChangeDialog<Tagging>
        title="Tag objects"
        verb="Save"
        initial={{ mode: 'assign', objects: [...objects], tag, values: [...values] }}
        changes={changesOf}
        ready={(tagging) => tagging.tag !== '' && tagging.objects.length > 0}
        onDone={onDone}
      >
        <TaggingFields />
      </ChangeDialog>
    </Opens>
  );
}
