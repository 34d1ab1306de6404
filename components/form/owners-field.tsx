import { type ReactNode, useId } from 'react';
import { NameLink } from '@/components/console/name-link';
import { NamePicker } from '@/components/console/pickers';
import { useView } from '@/components/console/use-view';
import { Badge } from '@/components/ui/badge';
import { Nothing } from '@/components/ui/card';
import { Input } from '@/components/ui/inputs';
import type { OwnerDef } from '@/lib/model/definitions';
import { COMMON_OWNER_TYPES, OWNER } from '@/lib/model/vocabulary';
import { CommentField, useValue } from './fields';
import { Field } from './form';
import { RowsField } from './rows-field';

export function OwnerTypeOptions({ id }: { id: string }): ReactNode {
  const types: readonly string[] = useView('ownerTypes', {}).data ?? COMMON_OWNER_TYPES;
  return (
    <datalist id={id}>
      {types.map((type) => (
        <option key={type} value={type} />
      ))}
    </datalist>
  );
}

function OwnerRow({ path }: { path: string }): ReactNode {
  const [owner, set] = useValue<OwnerDef | undefined>(path);
  const { user, group, ...rest } = owner ?? {};
  const types = useId();
  const meant = COMMON_OWNER_TYPES.find((type) => type !== rest.type && type === rest.type?.toUpperCase());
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
      <Field
        path={`${path}.type`}
        label="Ownership type"
        hint={meant && `A custom type. Did you mean ${meant}?`}
        className="flex-3"
      >
        {(control) => (
          <Input
            {...control}
            list={types}
            className="name"
            placeholder={OWNER}
            value={rest.type ?? ''}
            onChange={(event) => set({ ...owner, type: event.target.value || undefined })}
          />
        )}
      </Field>
      <OwnerTypeOptions id={types} />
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
      <Badge>{type}</Badge>
    </span>
  ));
}
