import type { ReactNode } from 'react';
import { useWatch } from 'react-hook-form';
import { useConsole } from '@/components/console/context';
import { EntityDialog } from '@/components/form/change-dialog';
import { CheckField, CommentField, MomentField, NamesField, TextField } from '@/components/form/fields';
import { claimedAs } from '@/lib/model/claim-value';
import type { GroupDef, RoleDef, UserDef } from '@/lib/model/definitions';
import { compact } from '@/lib/model/values';
import type { Editable } from '@/lib/services/catalog/definitions';

interface DialogProps<Definition> {
  readonly editing?: Editable<Definition>;
}

const ROLES_HINT = 'Optional. A role is a job, such as analyst, that policies can name.';

/** Attributes have a dialog of their own, and a patch that does not name them keeps them. */
const withoutAttributes = <Definition extends UserDef | GroupDef>(
  editing?: Editable<Definition>,
): Editable<Definition> | undefined =>
  editing && { ...editing, definition: compact({ ...editing.definition, attributes: undefined }) };

function Identity(): ReactNode {
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <TextField name="name" label="Name" />
      <CommentField />
    </div>
  );
}

export function UserDialog(props: DialogProps<UserDef>): ReactNode {
  const editing = withoutAttributes(props.editing);
  const { managesGrants, knows } = useConsole().viewer;
  return (
    <EntityDialog<UserDef, UserDef & { groups?: string[] }>
      kind="user"
      editing={editing}
      initial={{ name: '', enabled: true, validUntil: '', ...editing?.definition }}
      definition={({ groups, validUntil, ...user }) => ({ ...user, validUntil: validUntil || undefined })}
      also={({ groups = [] }, name) => groups.map((group) => ({ op: 'group.addMember', group, kind: 'user', name }))}
    >
      <Identity />
      {managesGrants && <NamesField name="roles" kind="role" label="Roles" hint={ROLES_HINT} />}
      {!editing && knows.group && <NamesField name="groups" kind="group" label="Groups" />}
      <CheckField name="enabled" label="Enabled" hint="A disabled user is refused everything, and cannot sign in." />
      <MomentField name="validUntil" label="End date (UTC)" hint="Optional. From this moment they count as disabled." />
      {!editing && (
        <CheckField
          name="service"
          label="Service user"
          hint="A program, with tokens that owners manage and no password. This cannot be changed later."
        />
      )}
    </EntityDialog>
  );
}

function ClaimValueField(): ReactNode {
  if (!useWatch<GroupDef>({ name: 'synced' })) return null;
  return (
    <TextField
      name="claimValue"
      label="Claim value"
      hint="The group as the provider sends it: a name, an object ID or a path such as /sales/emea. Empty: the name above."
    />
  );
}

/** An existing group's members can be thousands, so they are changed in its paged list instead. */
export function GroupDialog({
  onSaved,
  ...props
}: DialogProps<GroupDef> & { onSaved?: (name: string) => void }): ReactNode {
  const { managesGrants } = useConsole().viewer;
  const editing = withoutAttributes(props.editing);
  const old = editing?.definition;
  // The form starts with the value that the group follows, so that a new name leaves that value as it is.
  const initial = old ? { ...old, claimValue: claimedAs(old) ?? old.claimValue } : { name: '' };
  const definition = ({ claimValue, ...group }: GroupDef): GroupDef =>
    !claimValue || (claimValue !== old?.claimValue && (!group.synced || claimValue === group.name))
      ? group
      : { ...group, claimValue };
  return (
    <EntityDialog<GroupDef, GroupDef>
      kind="group"
      editing={editing}
      initial={initial}
      definition={definition}
      onSaved={onSaved}
    >
      <Identity />
      {managesGrants && (
        <NamesField
          name="roles"
          kind="role"
          label="Roles"
          hint={`${ROLES_HINT} Every member holds them, at any depth.`}
        />
      )}
      {!editing && <NamesField name="users" kind="user" label="Member users" />}
      {!editing && <NamesField name="groups" kind="group" label="Member groups" />}
      <CheckField
        name="synced"
        label="Synced"
        hint="People join and leave it as they use single sign-on, by their groups at the provider. Only an owner of the metalake can set this."
      />
      <ClaimValueField />
    </EntityDialog>
  );
}

export function RoleDialog({ editing }: DialogProps<RoleDef>): ReactNode {
  return (
    <EntityDialog<RoleDef, RoleDef>
      kind="role"
      editing={editing}
      initial={editing?.definition ?? { name: '' }}
      noPreview
    >
      <Identity />
    </EntityDialog>
  );
}
