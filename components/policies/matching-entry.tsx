import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { NamesPicker } from '@/components/console/pickers';
import { NameField, useValue } from '@/components/form/fields';
import { Field, InRowContext } from '@/components/form/form';
import { Button, IconButton } from '@/components/ui/button';
import { Select } from '@/components/ui/inputs';
import type { AttributeConditionDef, MatchingDef } from '@/lib/model/definitions';
import { compact } from '@/lib/model/values';
import { AttributeInput, AttributeValuesInput, UnknownAttribute } from './attribute-inputs';

export const BLANK_CONDITION: AttributeConditionDef = { name: '', values: [] };

const TESTS = { values: 'is one of', tag: 'is the object’s tag' };
const LISTS = { role: 'With one of the roles', group: 'In one of the groups' };
const KINDS = ['role', 'group'] as const;

function ConditionEditor({ path, condition }: { path: string; condition: AttributeConditionDef }): ReactNode {
  const [, set] = useValue<AttributeConditionDef>(path);
  const { name, values, tag, comment } = condition;
  return (
    <>
      <span className="leading-8 text-muted">Whose</span>
      <Field path={`${path}.name`} label="Attribute" className="flex-1 basis-28" blank={!name && 'Name the attribute.'}>
        {(control) => (
          <AttributeInput {...control} value={name} onChange={(next) => set({ ...condition, name: next })} />
        )}
      </Field>
      <Select
        aria-label="Comparison"
        className="w-40"
        value={tag === undefined ? 'values' : 'tag'}
        options={TESTS}
        onChange={(test) => set(compact(test === 'tag' ? { name, comment, tag: '' } : { name, comment, values: [] }))}
      />
      {tag === undefined ? (
        <Field
          path={`${path}.values`}
          label="Values"
          className="flex-2 basis-40"
          blank={!values?.length && 'Add a value.'}
        >
          {(control) => (
            <AttributeValuesInput
              {...control}
              placeholder="Add a value"
              attribute={name}
              value={values ?? []}
              onChange={(next) => set({ ...condition, values: next })}
            />
          )}
        </Field>
      ) : (
        <NameField
          name={`${path}.tag`}
          label="Tag to compare with"
          className="flex-2 basis-28"
          kinds={['tag']}
          placeholder="Choose a tag"
        />
      )}
      {tag !== undefined && (
        <p className="basis-full text-xs text-muted">
          The tag needs a value that is spelt as theirs is, in the same letter case.
        </p>
      )}
      <UnknownAttribute name={name} onPick={(next) => set({ ...condition, name: next })} />
    </>
  );
}

function Part({ noun, onRemove, children }: { noun: string; onRemove?: () => void; children: ReactNode }): ReactNode {
  return (
    <div className="flex items-start gap-1">
      <div className="flex min-w-0 flex-1 flex-wrap items-start gap-1.5">{children}</div>
      <IconButton label={`Remove ${noun}`} icon={X} className="mt-0.5" disabled={!onRemove} onClick={onRemove} />
    </div>
  );
}

/** A list that is emptied stays, and is refused on saving: leaving it out would take in more people. */
export function MatchingEntry({
  path,
  entry,
  onRemove,
}: {
  path: string;
  entry: MatchingDef;
  onRemove: () => void;
}): ReactNode {
  const [, set] = useValue<MatchingDef>(path);
  const { attributes = [] } = entry;
  const change = (parts: MatchingDef): void => set(compact({ ...entry, ...parts }));
  const hasSeveral = attributes.length + KINDS.filter((kind) => entry[`${kind}s`]).length > 1;
  const removing = (parts: MatchingDef): (() => void) | undefined => (hasSeveral ? () => change(parts) : undefined);
  const adding = (label: string, parts: MatchingDef): ReactNode => (
    <Button key={label} look="quiet" small icon={Plus} className="gap-1! px-1.5!" onClick={() => change(parts)}>
      {label}
    </Button>
  );
  return (
    <div
      role="group"
      aria-label="People who meet all of these"
      className="space-y-1.5 rounded-md border border-l-2 border-l-accent/60 bg-canvas/70 p-2"
    >
      <div className="flex items-center">
        <span className="mr-auto text-xs font-medium">People who meet all of these</span>
        {adding('Attribute', { attributes: [...attributes, BLANK_CONDITION] })}
        {!entry.roles && adding('Role', { roles: [] })}
        {!entry.groups && adding('Group', { groups: [] })}
        <IconButton label="Remove these people" icon={X} onClick={onRemove} />
      </div>
      <InRowContext value>
        {attributes.map((condition, at) => (
          <Part key={at} noun="this attribute" onRemove={removing({ attributes: attributes.toSpliced(at, 1) })}>
            <ConditionEditor path={`${path}.attributes.${at}`} condition={condition} />
          </Part>
        ))}
        {KINDS.map((kind) => {
          const names = entry[`${kind}s`];
          return (
            names && (
              <Part key={kind} noun={`these ${kind}s`} onRemove={removing({ [`${kind}s`]: undefined })}>
                <span aria-hidden className="leading-8 text-muted">
                  {LISTS[kind]}
                </span>
                <Field path={`${path}.${kind}s`} label={LISTS[kind]} blank={names.length === 0 && `Choose a ${kind}.`}>
                  {(control) => (
                    <NamesPicker
                      {...control}
                      kinds={[kind]}
                      placeholder={`Add a ${kind}`}
                      value={names.map((name) => ({ kind, name }))}
                      onChange={(refs) => change({ [`${kind}s`]: refs.map(({ name }) => name) })}
                    />
                  )}
                </Field>
              </Part>
            )
          );
        })}
      </InRowContext>
    </div>
  );
}
