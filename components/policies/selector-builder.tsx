import { ListPlus, Plus, Tag, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { NamePicker } from '@/components/console/pickers';
import { CommentField, NameField, SelectField, TextField, useValue } from '@/components/form/fields';
import { StayContext } from '@/components/form/change-dialog';
import { Opens } from '@/components/form/opens';
import { TagDialog } from '@/components/tags/tag-dialog';
import { Field } from '@/components/form/form';
import { RowsField } from '@/components/form/rows-field';
import { useAllowedValues } from '@/components/tags/values-field';
import { Button, IconButton } from '@/components/ui/button';
import { capital, lower } from '@/components/ui/format';
import { Select } from '@/components/ui/inputs';
import type { BindingDef, ConditionDef, MatchingDef, SelectorDef } from '@/lib/model/definitions';
import { tagOfAttribute } from '@/lib/model/sentence';
import { SYSTEM_ALL } from '@/lib/model/state';
import { OBJECT_TYPES } from '@/lib/model/vocabulary';
import { attributeOf, BLANK_BINDING } from './draft';

type Group = Extract<ConditionDef, { conditions: unknown }>;
type Leaf = Exclude<ConditionDef, Group>;

const TAGS = { kinds: ['tag'], builtIn: true } as const;

const SELECTORS = {
  ALL_VALUES: 'with any value',
  TAG_VALUE: 'with the value',
  OBJECT_TYPE: 'on one kind of object',
  EXPRESSION: 'under conditions',
};

const TYPES = OBJECT_TYPES.map((value) => ({ value, label: `${capital(lower(value))}s` }));

const TESTS = { CONTAINS: 'has value', NOT_CONTAINS: 'lacks value', EXISTS: 'is on it', NOT_EXISTS: 'is not on it' };

const JOINS = { ALL_OF: 'All of these', ANY_OF: 'Any of these' };

function leafOf(operator: Leaf['operator'], tag: string, value = ''): Leaf {
  if (operator === 'EXISTS' || operator === 'NOT_EXISTS') return { operator, attribute: attributeOf(tag, false) };
  return { operator, attribute: attributeOf(tag, true), value };
}

function blankSelector(type: SelectorDef['type'], first: Leaf): SelectorDef {
  if (type === 'EXPRESSION') return { type, expression: { operator: 'ALL_OF', conditions: [first] } };
  if (type === 'OBJECT_TYPE') return { type, value: 'TABLE' };
  return type === 'TAG_VALUE' ? { type, value: '' } : { type };
}

/** A choice among the tag's values, or free text if it takes any. */
function ValueField({ name, tag }: { name: string; tag: string }): ReactNode {
  const allowed = useAllowedValues(tag);
  const [value] = useValue<string>(name);
  const field = { name, label: 'Value', className: 'flex-1 basis-24' };
  if (!allowed?.length) return <TextField {...field} placeholder={allowed ? 'It takes no value' : 'Value'} />;
  return (
    <SelectField
      {...field}
      options={[...(allowed.includes(value) ? [] : [{ value, label: value || 'Choose…' }]), ...allowed]}
    />
  );
}

function LeafEditor({ path, leaf }: { path: string; leaf: Leaf }): ReactNode {
  const [, set] = useValue<Leaf>(path);
  const tag = tagOfAttribute(leaf);
  const change = (operator: Leaf['operator'], name: string): void =>
    set({ ...leafOf(operator, name, 'value' in leaf && name === tag ? leaf.value : ''), comment: leaf.comment });
  return (
    <div role="group" aria-label="Condition" className="flex min-w-0 flex-1 flex-wrap items-start gap-1.5">
      <Field path={path} label="Condition on tag" className="flex-1 basis-28">
        {(control) => (
          <NamePicker
            {...control}
            {...TAGS}
            placeholder="Tag"
            value={tag}
            onPick={({ name }) => change(leaf.operator, name)}
          />
        )}
      </Field>
      <Select
        aria-label="Test"
        className="w-30"
        value={leaf.operator}
        options={TESTS}
        onChange={(operator) => change(operator, tag)}
      />
      {'value' in leaf && <ValueField name={`${path}.value`} tag={tag} />}
    </div>
  );
}

function GroupEditor({ path, group, first }: { path: string; group: Group; first: Leaf }): ReactNode {
  const [, set] = useValue<Group>(path);
  const { conditions } = group;
  const add = (condition: ConditionDef): void => set({ ...group, conditions: [...conditions, condition] });
  return (
    <div
      role="group"
      aria-label="Conditions"
      className="min-w-0 flex-1 space-y-1.5 rounded-md border border-l-2 border-l-accent/60 bg-canvas/70 p-2"
    >
      <div className="flex flex-wrap items-center gap-1">
        <Select
          aria-label="Join"
          className="mr-auto w-32"
          value={group.operator}
          options={JOINS}
          onChange={(operator) => set({ ...group, operator })}
        />
        <Button look="quiet" small icon={Plus} onClick={() => add(first)}>
          Condition
        </Button>
        <Button
          look="quiet"
          small
          icon={ListPlus}
          onClick={() => add({ operator: group.operator === 'ALL_OF' ? 'ANY_OF' : 'ALL_OF', conditions: [first] })}
        >
          Group
        </Button>
      </div>
      {conditions.map((condition, at) => (
        <div key={at} className="flex items-start gap-1">
          {'conditions' in condition ? (
            <GroupEditor path={`${path}.conditions.${at}`} group={condition} first={first} />
          ) : (
            <LeafEditor path={`${path}.conditions.${at}`} leaf={condition} />
          )}
          <IconButton
            label="Remove this condition"
            icon={X}
            className="mt-0.5"
            disabled={conditions.length === 1}
            onClick={() => set({ ...group, conditions: conditions.toSpliced(at, 1) })}
          />
        </div>
      ))}
    </div>
  );
}

function BindingEditor({
  path,
  binding: { tag, selector = { type: 'ALL_VALUES' }, comment },
}: {
  path: string;
  binding: BindingDef;
}): ReactNode {
  const [, setSelector] = useValue<SelectorDef>(`${path}.selector`);
  const isEvery = tag === SYSTEM_ALL.name;
  const first = leafOf(useAllowedValues(tag)?.length ? 'CONTAINS' : 'EXISTS', isEvery ? '' : tag);
  const expression = selector.type === 'EXPRESSION' && selector.expression;
  const inner = `${path}.selector.expression`;
  return (
    <div className="min-w-0 flex-1 space-y-1.5">
      <div className="flex flex-wrap items-start gap-1.5">
        <NameField name={`${path}.tag`} label="Tag" className="flex-1 basis-32" {...TAGS} placeholder="Choose a tag" />
        <Select
          aria-label="Which of them"
          className="w-46"
          value={selector.type}
          options={isEvery ? { ...SELECTORS, ALL_VALUES: 'whatever its tags' } : SELECTORS}
          onChange={(type) => setSelector(blankSelector(type, first))}
        />
        {selector.type === 'TAG_VALUE' && <ValueField name={`${path}.selector.value`} tag={tag} />}
        {selector.type === 'OBJECT_TYPE' && (
          <SelectField
            name={`${path}.selector.value`}
            label="Object type"
            className="flex-1 basis-24"
            options={TYPES}
          />
        )}
        <CommentField name={`${path}.comment`} className={comment ? 'basis-full' : 'w-24'} />
      </div>
      {expression &&
        ('conditions' in expression ? (
          <GroupEditor path={inner} group={expression} first={first} />
        ) : (
          <LeafEditor path={inner} leaf={expression} />
        ))}
    </div>
  );
}

export function BindingsField(): ReactNode {
  const [bindings, set] = useValue<BindingDef[]>('bindings');
  const [matching, setMatching] = useValue<MatchingDef[] | undefined>('content.subjects.matching');
  const bind = (tag: string): void => {
    // "Whose department is the object's tag" waits for the same tag, which could not be chosen before it existed.
    if (matching)
      setMatching(
        matching.map((entry) => ({
          ...entry,
          attributes: entry.attributes?.map((each) => (each.tag === '' ? { ...each, tag } : each)),
        })),
      );
    const at = bindings.findIndex((binding) => !binding.tag);
    set(at < 0 ? [...bindings, { ...BLANK_BINDING, tag }] : bindings.with(at, { ...bindings[at], tag }));
  };
  return (
    <RowsField
      name="bindings"
      label="On what is tagged"
      noun="tag"
      blank={BLANK_BINDING}
      hint="Any one of these tags is enough. A tag on a catalog or a schema counts for everything in it."
      more={
        <StayContext value>
          <Opens intent={{ to: 'tag.create' }} label="Create a tag" icon={Tag} look="quiet" small>
            <TagDialog onSaved={bind} />
          </Opens>
        </StayContext>
      }
    >
      {(path, binding) => <BindingEditor path={path} binding={binding} />}
    </RowsField>
  );
}
