import { Pencil, Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { TableCard, useList } from '@/components/console/lists';
import { KindIcon, NameLink } from '@/components/console/name-link';
import { ChangeDialog, tidy } from '@/components/form/change-dialog';
import { ConfirmButton } from '@/components/form/confirm';
import { Opens } from '@/components/form/opens';
import { Badge } from '@/components/ui/badge';
import { capital } from '@/components/ui/format';
import { actionsColumn } from '@/components/ui/table';
import type { Change } from '@/lib/model/change';
import type { GrantDef, RoleDef } from '@/lib/model/definitions';
import { privilegeLabel } from '@/lib/model/labels';
import { EFFECTS, isOneOf, NODE_TYPES } from '@/lib/model/vocabulary';
import type { Intent } from '@/lib/services/access/authority';
import type { Editable } from '@/lib/services/catalog/definitions';
import type { Ref } from '@/lib/services/refs';
import { GrantFields } from './grant-fields';

const refOf = ({ type, fullName = '' }: GrantDef): Ref =>
  type === 'TAG' || type === 'POLICY'
    ? { kind: type === 'TAG' ? 'tag' : 'policy', name: fullName }
    : { kind: 'object', name: fullName, type };

const intentOn = ({ type, fullName }: GrantDef): Intent =>
  isOneOf(NODE_TYPES, type) ? { to: 'grant.add', name: fullName } : { to: 'role.give' };

/** Adds, or removes, the privileges that `grant` has and `but` has not. */
function privilegeSteps(op: 'grant.add' | 'grant.remove', role: string, grant?: GrantDef, but?: GrantDef): Change[] {
  if (!grant) return [];
  const { type, fullName } = grant;
  const other = but?.type === type && but.fullName === fullName ? but : undefined;
  return EFFECTS.flatMap((effect) => {
    const side = effect === 'ALLOW' ? 'allow' : 'deny';
    const privileges = (grant[side] ?? []).filter((privilege) => !other?.[side]?.includes(privilege));
    return privileges.length > 0 ? [{ op, role, type, fullName, effect, privileges }] : [];
  });
}

/** Puts `next` in the place of `old`. The server merges grants on one securable. */
function regrant(
  { definition: { name, grants = [] }, seen }: Editable<RoleDef>,
  old?: GrantDef,
  next?: GrantDef,
): Change[] {
  // Someone who is shown only some of the grants must not replace the whole list.
  if (seen === undefined)
    return [...privilegeSteps('grant.add', name, next, old), ...privilegeSteps('grant.remove', name, old, next)];
  const kept = grants.filter(({ type, fullName }) => type !== old?.type || fullName !== old.fullName);
  return [{ op: 'role.update', name, value: { grants: next ? [...kept, tidy(next)] : kept }, seen }];
}

function GrantDialog({ grant, ...props }: { role: Editable<RoleDef>; grant?: GrantDef }): ReactNode {
  const [role] = useState(props.role);
  const { name } = role.definition;
  return (
    <ChangeDialog<{ grant: GrantDef }>
      title={`${grant ? 'Change a grant of' : 'Grant to'} role ${name}`}
      verb="Save"
      initial={{ grant: grant ?? { type: 'METALAKE' } }}
      changes={(values) => regrant(role, grant, values.grant)}
      objections={({ grant: { allow = [], deny = [] } }) =>
        allow.length + deny.length > 0 ? [] : [{ path: [], message: 'Allow or deny at least one privilege.' }]
      }
      message={() => `Changed the grants of role ${name}`}
    >
      <GrantFields commented={role.seen !== undefined} />
    </ChangeDialog>
  );
}

function Securable({ grant }: { grant: GrantDef }): ReactNode {
  return (
    <>
      <span className="flex items-center gap-1.5">
        {grant.type === 'METALAKE' ? (
          <>
            <KindIcon of={refOf(grant)} /> The whole metalake
          </>
        ) : (
          <NameLink to={refOf(grant)} />
        )}
      </span>
      {grant.comment && <p className="pl-5 text-xs wrap-anywhere text-faint">{grant.comment}</p>}
    </>
  );
}

export function GrantsCard({ role }: { role: Editable<RoleDef> }): ReactNode {
  const { name } = role.definition;
  const isPartial = role.seen === undefined;
  const query = useList('grants', { name });
  const add = (
    <Opens intent={{ to: 'grant.add' }} label="Add grant" small icon={Plus}>
      <GrantDialog role={role} />
    </Opens>
  );
  const privileges = ({ allow = [], deny = [] }: GrantDef): ReactNode => (
    <span className="flex flex-wrap gap-1">
      {allow.map((privilege) => (
        <Badge key={privilege} tone={deny.includes(privilege) ? 'neutral' : 'good'}>
          {deny.includes(privilege) ? (
            <s title="The deny beats it">{capital(privilegeLabel(privilege))}</s>
          ) : (
            <span title={privilege}>{capital(privilegeLabel(privilege))}</span>
          )}
        </Badge>
      ))}
      {deny.map((privilege) => (
        <Badge key={privilege} tone="bad">
          <span title={privilege}>May not {privilegeLabel(privilege)}</span>
        </Badge>
      ))}
    </span>
  );
  const buttons = (grant: GrantDef): ReactNode => (
    <>
      <Opens intent={intentOn(grant)} iconOnly icon={Pencil} label={`Change the grant on ${grant.fullName}`}>
        <GrantDialog role={role} grant={grant} />
      </Opens>
      <ConfirmButton
        intent={intentOn(grant)}
        iconOnly
        icon={X}
        label={`Revoke the grant on ${grant.fullName}`}
        title={`Revoke the grant of ${name} on ${grant.fullName}?`}
        verb="Revoke"
        message={`Revoked the grant of role ${name} on ${grant.fullName}`}
        changes={regrant(role, grant)}
      />
    </>
  );
  return (
    <TableCard
      title="Grants"
      hint={isPartial && 'Only those on objects where you manage access.'}
      actions={add}
      query={query}
      empty={`${isPartial ? 'None there' : 'No grants yet'}. A grant gives this role something directly, such as permission to enter a catalog and its schemas.`}
      keyOf={({ type, fullName }) => `${type} ${fullName}`}
      columns={[
        { head: 'On', className: 'w-2/5', cell: (grant) => <Securable grant={grant} /> },
        { head: 'Privileges', cell: privileges },
        actionsColumn(buttons),
      ]}
    />
  );
}
