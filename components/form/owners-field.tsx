import { type ReactNode, useState } from 'react';
import { NameLink } from '@/components/console/name-link';
import { NamePicker } from '@/components/console/pickers';
import { useView } from '@/components/console/use-view';
import { Badge } from '@/components/ui/badge';
import { Nothing } from '@/components/ui/card';
import { capital } from '@/components/ui/format';
import { Input, Select } from '@/components/ui/inputs';
import type { OwnerDef } from '@/lib/model/definitions';
import { ownerTypeLabel } from '@/lib/model/labels';
import { COMMON_OWNER_TYPES, isOneOf, OWNER } from '@/lib/model/vocabulary';
import { CommentField, useValue } from './fields';
import { Field } from './form';
import { RowsField } from './rows-field';

/** A custom type stays as it was typed. */
export const ownerTypeTitle = (type: string): string =>
  isOneOf(COMMON_OWNER_TYPES, type) ? capital(ownerTypeLabel(type)) : type;

const useOwnerTypes = (): readonly string[] => useView('ownerTypes', {}).data ?? COMMON_OWNER_TYPES;

export function OwnerTypeOptions({ id }: { id: string }): ReactNode {
  return (
    <datalist id={id}>
      {useOwnerTypes().map((type) => (
        <option key={type} value={type} label={ownerTypeTitle(type)} />
      ))}
    </datalist>
  );
}

/** An empty name asks for a custom type, and is refused until it is filled in. */
function TypeField({ name }: { name: string }): ReactNode {
  const [type = OWNER, set] = useValue<string | undefined>(name);
  const types = useOwnerTypes();
  const [isTyping, setTyping] = useState(false);
  const isCustom = isTyping || !types.includes(type);
  const meant = COMMON_OWNER_TYPES.find((each) => each !== type && each === type.toUpperCase().replaceAll(' ', '_'));
  const options = [
    ...types.map((value) => ({ value, label: ownerTypeTitle(value) })),
    { value: '', label: 'Another type…' },
  ];
  return (
    <Field
      path={name}
      label="Ownership type"
      hint={meant && `A custom type. Did you mean to choose ${ownerTypeTitle(meant)}?`}
      className="flex-3"
    >
      {(control) => (
        <div className="space-y-1.5">
          <Select {...control} value={isCustom ? '' : type} options={options} onChange={set} />
          {isCustom && (
            <Input
              aria-label="Name of the type"
              placeholder="Name of the type"
              value={type}
              onChange={(event) => set(event.target.value)}
              onFocus={() => setTyping(true)}
              onBlur={() => setTyping(false)}
            />
          )}
        </div>
      )}
    </Field>
  );
}

function OwnerRow({ path }: { path: string }): ReactNode {
  const [owner, set] = useValue<OwnerDef | undefined>(path);
  const { user, group, ...rest } = owner ?? {};
  return (
    <>
      <Field path={path} blank={!user && !group && 'Choose a user or a group.'} label="Owner" className="flex-3">
        {(control) => (
          <NamePicker
            {...control}
            kinds={['user', 'group']}
            placeholder="A user or group"
            value={user ?? group}
            onPick={({ kind, name }) => set({ ...rest, [kind]: name })}
          />
        )}
      </Field>
      <TypeField name={`${path}.type`} />
      <CommentField name={`${path}.comment`} className="flex-2" />
    </>
  );
}

export function OwnersField({ hint }: { hint: string }): ReactNode {
  return (
    <RowsField<OwnerDef> name="owners" label="Owners" noun="owner" blank={{}} hint={hint}>
      {(path) => <OwnerRow path={path} />}
    </RowsField>
  );
}

export function OwnerList({ owners }: { owners: readonly OwnerDef[] }): ReactNode {
  if (owners.length === 0) return <Nothing />;
  return owners.map(({ user, group = '', type, comment }) => (
    <span key={JSON.stringify([user, group, type])} title={comment} className="inline-flex items-center gap-1.5">
      <NameLink to={user === undefined ? { kind: 'group', name: group } : { kind: 'user', name: user }} />
      <Badge>{ownerTypeTitle(type ?? OWNER)}</Badge>
    </span>
  ));
}
