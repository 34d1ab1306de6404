'use client';

import { Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { Headline } from '@/components/console/directory';
import { metalakePath } from '@/components/console/paths';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { ChangeDialog, tidy } from '@/components/form/change-dialog';
import { CheckField, CommentField, TextField } from '@/components/form/fields';
import { invalidAt } from '@/components/form/form';
import { FormDialog } from '@/components/form/form-dialog';
import { Opens } from '@/components/form/opens';
import { OwnerList, OwnersField } from '@/components/form/owners-field';
import { Term } from '@/components/help/term';
import { Card, Facts } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import type { MetalakeDef } from '@/lib/model/definitions';
import { patchFor } from '@/lib/model/values';
import type { Editable } from '@/lib/services/catalog/definitions';

const FOUR_EYES =
  'A second person must approve every change that gives more access, even an owner’s, and must approve turning this off. The metalake needs two or more owners.';

function MetalakeDialog({ editing }: { editing: Editable<MetalakeDef> }): ReactNode {
  const [{ definition, seen }] = useState(editing);
  return (
    <ChangeDialog<MetalakeDef>
      title={`Edit metalake ${definition.name}`}
      verb="Save"
      initial={definition}
      changes={(values) => [
        { op: 'metalake.update', value: patchFor(definition, tidy(values, values.name !== definition.name)), seen },
      ]}
      message={({ fourEyes = false }) =>
        fourEyes === (definition.fourEyes ?? false)
          ? 'Changed the metalake'
          : `Turned four eyes ${fourEyes ? 'on' : 'off'}`
      }
      destination={(_, name) => (name === definition.name ? undefined : `${metalakePath(name)}/settings`)}
    >
      <TextField name="name" label="Name" />
      <CommentField />
      <OwnersField hint="Those of the type Owner have every privilege, and only they can change who they are. They can also read all data that no rule denies them." />
      <CheckField name="fourEyes" label="Four eyes" hint={FOUR_EYES} />
    </ChangeDialog>
  );
}

function DeleteDialog(): ReactNode {
  const { metalake, actions } = useConsole();
  const totals = useView('totals', {}).data;
  return (
    <FormDialog
      title={`Delete metalake ${metalake}?`}
      verb="Delete for good"
      danger
      initial={{ name: '' }}
      submit={async ({ name }) =>
        name === metalake ? actions.deleteMetalake(metalake) : invalidAt('name', 'That is not its name.')
      }
      onDone={() => location.assign(location.origin)}
    >
      <Notice tone="warn">
        This cannot be undone.{' '}
        {totals &&
          `${count(totals.leaves, 'object')}, ${count(totals.users ?? 0, 'user')}, ${count(totals.policies, 'policy', 'policies')} and the whole history go with it.`}
      </Notice>
      <TextField name="name" label="Type its name to confirm" />
    </FormDialog>
  );
}

export function Settings(): ReactNode {
  const { viewer } = useConsole();
  return (
    <Screen
      title="Settings"
      lead={
        <>
          This <Term of="metalake">metalake</Term>’s name, who owns it, and whether its owners need approval too.
        </>
      }
    >
      <div className="max-w-4xl space-y-4">
        <Loaded query={useView('metalake', {})} framed>
          {(editable) => (
            <Headline
              of={{ kind: 'object', name: editable.definition.name, type: 'METALAKE' }}
              comment={editable.definition.comment}
              actions={
                <Opens intent={{ to: 'metalake.update' }} label="Edit" icon={Pencil}>
                  <MetalakeDialog editing={editable} />
                </Opens>
              }
            >
              <Facts
                of={{
                  Owners: <OwnerList owners={editable.definition.owners} />,
                  'Four eyes': editable.definition.fourEyes
                    ? 'On: a second person approves every change that gives more access.'
                    : 'Off: an owner’s changes need no second person’s approval.',
                }}
              />
            </Headline>
          )}
        </Loaded>
        {viewer.isAdministrator && (
          <Card padded>
            <div className="flex items-center gap-4">
              <div className="flex-1">
                <h2 className="font-semibold">Delete this metalake</h2>
                <p className="text-muted">With everything in it. The data that it describes is not touched.</p>
              </div>
              <Opens label="Delete metalake" icon={Trash2}>
                <DeleteDialog />
              </Opens>
            </div>
          </Card>
        )}
      </div>
    </Screen>
  );
}
