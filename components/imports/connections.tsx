import { Database, Pencil, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { TextField } from '@/components/form/fields';
import { invalidAt } from '@/components/form/form';
import { FormDialog } from '@/components/form/form-dialog';
import { Opens } from '@/components/form/opens';
import { PasswordFields, passwordValues, secretOf } from '@/components/form/password-fields';
import { Badge } from '@/components/ui/badge';
import { Empty } from '@/components/ui/notice';
import type { ConnectionSummary } from '@/lib/model/connections';
import { ENGINES } from '@/lib/model/engines';
import { entitlementsInWords } from '@/lib/model/entitlements';
import type { Result } from '@/lib/model/faults';
import { quote } from '@/lib/model/values';
import { EntitlementsField, entitlementsOf } from './entitlements';
import type { Choice } from './use-choice';

interface DialogProps {
  readonly old?: ConnectionSummary;
  readonly taken?: readonly ConnectionSummary[];
  readonly onSaved?: (name: string) => void;
}

function ConnectionDialog({ old, taken = [], onSaved }: DialogProps): ReactNode {
  const { metalake, actions, settle } = useConsole();
  const initial = {
    name: old?.name ?? '',
    url: old?.url ?? '',
    ...passwordValues(old),
    catalog: old?.catalog ?? '',
    entitlements: old?.entitlements ?? [],
  };
  const submit = async ({
    name,
    url,
    catalog,
    entitlements,
    ...password
  }: typeof initial): Promise<Result<unknown>> => {
    if (taken.some((other) => other.name === name))
      return invalidAt('name', `There is a connection ${quote(name)} already.`);
    return settle(
      actions.saveConnection(metalake, name, {
        url,
        catalog,
        entitlements: entitlementsOf(entitlements),
        ...secretOf(password),
      }),
    );
  };
  return (
    <FormDialog
      title={old ? `Edit ${old.name}` : 'New connection'}
      verb="Test and save"
      initial={initial}
      submit={submit}
      onDone={(_, { name }) => onSaved?.(name.normalize())}
    >
      {!old && <TextField name="name" label="Name" placeholder="warehouse" />}
      <TextField
        name="url"
        label="URL"
        placeholder="postgresql://reader@db.example.com:5432/shop"
        hint="For Trino, https://reader@trino.example.com:8443, with /CATALOG after it to read only one."
      />
      <PasswordFields isKept={old?.hasPassword ?? false} />
      <p className="text-xs text-muted">
        {old
          ? 'A new password also replaces this one wherever Import or Rollout has the same URL and password.'
          : 'Owners of this metalake can import with this login, and you can pick it on Rollout.'}
      </p>
      <TextField
        name="catalog"
        label="Catalog name"
        placeholder="Optional"
        hint="What to call it in Tagwarden. By default the name of the database, or of Trino’s catalog."
      />
      <EntitlementsField />
    </FormDialog>
  );
}

function Manage({ connection, onDeleted }: { connection: ConnectionSummary; onDeleted: () => void }): ReactNode {
  const { metalake, actions, settle } = useConsole();
  const { name } = connection;
  const remove = (): Promise<Result<void>> => settle(actions.deleteConnection(metalake, name));
  return (
    <>
      <Opens label={`Edit ${name}`} icon={Pencil} iconOnly>
        <ConnectionDialog old={connection} />
      </Opens>
      <Opens label={`Delete ${name}`} icon={Trash2} iconOnly>
        <FormDialog title={`Delete ${name}?`} verb="Delete" danger submit={remove} onDone={onDeleted}>
          <p>
            Import forgets its address and password. What was imported stays, and so does a target that was linked with
            it.
          </p>
        </FormDialog>
      </Opens>
    </>
  );
}

export function Connections({ choice: { connection: chosen, change } }: { choice: Choice }): ReactNode {
  const { isAdministrator } = useConsole().viewer;
  const query = useView('connections', {});
  const add = isAdministrator && (
    <Opens label="New connection" icon={Plus}>
      <ConnectionDialog taken={query.data?.own} onSaved={(connection) => change({ connection })} />
    </Opens>
  );
  const row = (connection: ConnectionSummary, isTarget: boolean): ReactNode => {
    const { name, kind, url, entitlements = [] } = connection;
    return (
      <div
        key={name}
        className="flex items-center rounded-lg border pr-2 hover:bg-raised/50 has-checked:border-accent has-checked:bg-accent/5"
      >
        <label className="flex min-w-0 flex-1 cursor-pointer items-center gap-3 px-3 py-2">
          <input
            type="radio"
            name="connection"
            className="accent-accent"
            checked={name === chosen}
            onChange={() => change({ connection: name })}
          />
          <span className="min-w-0 flex-1">
            <span className="name mr-2 font-medium">{name}</span>
            <Badge>{ENGINES[kind].name}</Badge>
            {isTarget && (
              <span className="ml-2 text-xs text-muted">Entered on Rollout. Only you can import with it.</span>
            )}
            <span className="name block text-xs text-muted">{url}</span>
            {entitlements.map((table, at) => (
              <span key={at} className="block text-xs text-muted">
                Attributes from <span className="name">{entitlementsInWords(table)}</span>
              </span>
            ))}
          </span>
        </label>
        {isAdministrator && !isTarget && (
          <Manage connection={connection} onDeleted={() => name === chosen && change({ connection: '' })} />
        )}
      </div>
    );
  };
  return (
    <Loaded query={query}>
      {({ own, targets }) =>
        own.length + targets.length === 0 ? (
          <Empty icon={Database} title="No connection yet" action={add}>
            Read the schemas, tables and columns of a PostgreSQL database or of Trino. Rows are read only from the
            entitlement tables that you name.
            {!isAdministrator && ' Ask the server’s administrator to set one up.'}
          </Empty>
        ) : (
          <>
            <div role="radiogroup" aria-label="Connection" className="space-y-2">
              {own.map((one) => row(one, false))}
              {targets.map((one) => row(one, true))}
            </div>
            {add}
          </>
        )
      }
    </Loaded>
  );
}
