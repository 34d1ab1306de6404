'use client';

import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { useConsole } from '@/components/console/context';
import { reaching } from '@/components/console/read';
import { EntityDialog } from '@/components/form/change-dialog';
import { CheckField, CommentField, NamesField, TextField } from '@/components/form/fields';
import { FormDialog } from '@/components/form/form-dialog';
import type { GroupDef, RoleDef, UserDef } from '@/lib/model/definitions';
import { LIMITS } from '@/lib/model/limits';
import type { Editable } from '@/lib/views/definitions';

interface DialogProps<Definition> {
  readonly editing?: Editable<Definition>;
  readonly onClose: () => void;
}

function Identity(): ReactNode {
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <TextField name="name" label="Name" />
      <CommentField />
    </div>
  );
}

export function UserDialog({ editing, onClose }: DialogProps<UserDef>): ReactNode {
  const { managesGrants, knows } = useConsole().viewer;
  return (
    <EntityDialog<UserDef, UserDef & { groups?: string[] }>
      kind="user"
      editing={editing}
      initial={editing?.definition ?? { name: '', enabled: true }}
      definition={({ groups, ...user }) => user}
      also={({ groups = [] }, name) => groups.map((group) => ({ op: 'group.addMember', group, kind: 'user', name }))}
      onClose={onClose}
    >
      <Identity />
      {managesGrants && <NamesField name="roles" kind="role" label="Roles" />}
      {!editing && knows.group && <NamesField name="groups" kind="group" label="Groups" />}
      <CheckField name="enabled" label="Enabled" hint="A disabled user is refused everything, and cannot sign in." />
    </EntityDialog>
  );
}

/** An existing group's members can be thousands, so they are changed in its paged list instead. */
export function GroupDialog({ editing, onClose }: DialogProps<GroupDef>): ReactNode {
  const { managesGrants } = useConsole().viewer;
  return (
    <EntityDialog<GroupDef, GroupDef>
      kind="group"
      editing={editing}
      initial={editing?.definition ?? { name: '' }}
      onClose={onClose}
    >
      <Identity />
      {managesGrants && (
        <NamesField name="roles" kind="role" label="Roles" hint="Every member holds them, at any depth." />
      )}
      {!editing && <NamesField name="users" kind="user" label="Member users" />}
      {!editing && <NamesField name="groups" kind="group" label="Member groups" />}
    </EntityDialog>
  );
}

export function RoleDialog({ editing, onClose }: DialogProps<RoleDef>): ReactNode {
  return (
    <EntityDialog<RoleDef, RoleDef>
      kind="role"
      editing={editing}
      initial={editing?.definition ?? { name: '' }}
      noPreview
      onClose={onClose}
    >
      <Identity />
    </EntityDialog>
  );
}

export function PasswordDialog({ user, onClose }: { user: string; onClose: () => void }): ReactNode {
  const { metalake, actions, refresh } = useConsole();
  return (
    <FormDialog
      title={`Set the password of ${user}`}
      verb="Set password"
      initial={{ password: '' }}
      onClose={onClose}
      submit={async ({ password }) => {
        const result = await reaching(actions.setPassword(metalake, user, password));
        if (!result.failure) toast.success(`Set the password of ${user}`);
        await refresh();
        return result;
      }}
    >
      <TextField
        name="password"
        label="New password"
        type="password"
        autoComplete="new-password"
        hint={`At least ${LIMITS.shortestPassword} characters. It ends the sessions that the old one began.`}
      />
    </FormDialog>
  );
}
