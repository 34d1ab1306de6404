import { Plus, Users, X } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { NamesPicker } from '@/components/console/pickers';
import { StayContext } from '@/components/form/change-dialog';
import { type NamedField, useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { Opens } from '@/components/form/opens';
import { OwnerTypeOptions } from '@/components/form/owners-field';
import { GroupDialog } from '@/components/people/dialogs';
import { Button, IconButton } from '@/components/ui/button';
import { ChipsInput } from '@/components/ui/chips';
import { Checkbox, Select } from '@/components/ui/inputs';
import type { SubjectsDef } from '@/lib/model/definitions';
import { OWNED_WORDS, ownerTypeLabel } from '@/lib/model/labels';
import { OWNED_THINGS } from '@/lib/model/vocabulary';
import type { Ref } from '@/lib/services/refs';
import { BLANK_CONDITION, MatchingEntry } from './matching-entry';

const KINDS = ['role', 'group', 'user'] as const;
const THINGS = { ...OWNED_WORDS, CATALOG: 'the platform instance (catalog)' };
const OWNED = OWNED_THINGS.map((value) => ({ value, label: `Owners of ${THINGS[value]}` }));

/** Adds a group that does not exist yet to the subjects, so that nobody has to leave a half-filled form for it. */
export function NewGroupButton({ name }: { name: string }): ReactNode {
  const [subjects, set] = useValue<SubjectsDef>(name);
  return (
    <StayContext value>
      <Opens intent={{ to: 'group.create' }} label="Create a group" icon={Users} look="quiet" small>
        <GroupDialog onSaved={(group) => set({ ...subjects, groups: [...(subjects.groups ?? []), group] })} />
      </Opens>
    </StayContext>
  );
}

export function SubjectsField({ name, ...field }: NamedField): ReactNode {
  const [subjects, set] = useValue<SubjectsDef>(name);
  const { owners = [], matching = [] } = subjects;
  const typesList = useId();
  const refs = KINDS.flatMap((kind) => (subjects[`${kind}s`] ?? []).map((each): Ref => ({ kind, name: each })));
  const choose = (chosen: Ref[]): void => {
    const namesOf = (kind: Ref['kind']): string[] => chosen.filter((ref) => ref.kind === kind).map((ref) => ref.name);
    set({ ...subjects, roles: namesOf('role'), groups: namesOf('group'), users: namesOf('user') });
  };
  return (
    <Field path={name} {...field}>
      {(control) => (
        <div role="group" aria-label={field.label} className="space-y-1.5">
          <div className="flex flex-wrap items-start gap-x-3 gap-y-1">
            <NamesPicker
              {...control}
              kinds={KINDS}
              className="flex-1 basis-full xl:basis-56"
              placeholder="Add a role, group or user"
              value={refs}
              onChange={choose}
            />
            <Checkbox
              className="mt-1.5"
              checked={subjects.everyone ?? false}
              onChange={(everyone) => set({ ...subjects, everyone })}
            >
              Everyone
            </Checkbox>
            <Button
              look="quiet"
              icon={Plus}
              className="-ml-1 px-2!"
              onClick={() => set({ ...subjects, owners: [...owners, { of: 'SELF' }] })}
            >
              Owners
            </Button>
            <Button
              look="quiet"
              icon={Plus}
              className="-ml-2 px-2!"
              onClick={() => set({ ...subjects, matching: [...matching, { attributes: [BLANK_CONDITION] }] })}
            >
              By attribute
            </Button>
          </div>
          {matching.map((entry, at) => (
            <MatchingEntry
              key={at}
              path={`${name}.matching.${at}`}
              entry={entry}
              onRemove={() => set({ ...subjects, matching: matching.toSpliced(at, 1) })}
            />
          ))}
          {subjects.everyone && matching.length > 0 && (
            <p className="text-xs text-warn">Everyone is ticked, so these conditions narrow nothing.</p>
          )}
          {owners.map((entry, at) => (
            <div
              key={at}
              className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-1.5 2xl:grid-cols-[18rem_minmax(0,1fr)_auto]"
            >
              <Select
                aria-label="Owners of"
                className="max-2xl:col-span-full"
                value={entry.of}
                options={OWNED}
                onChange={(of) => set({ ...subjects, owners: owners.with(at, { ...entry, of }) })}
              />
              <ChipsInput
                aria-label="Ownership types"
                list={typesList}
                labelOf={ownerTypeLabel}
                placeholder={entry.types ? 'Another type' : 'Of any type, or name some'}
                value={entry.types ?? []}
                onChange={(types) =>
                  set({
                    ...subjects,
                    owners: owners.with(at, { ...entry, types: types.length > 0 ? types : undefined }),
                  })
                }
              />
              <IconButton
                label="Remove these owners"
                icon={X}
                className="mt-0.5"
                onClick={() => set({ ...subjects, owners: owners.toSpliced(at, 1) })}
              />
            </div>
          ))}
          {owners.length > 0 && <OwnerTypeOptions id={typesList} />}
        </div>
      )}
    </Field>
  );
}
