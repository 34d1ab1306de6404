'use client';

import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { ListCard, Row, Rows } from '@/components/console/lists';
import { kindLabel, Name, NameLink } from '@/components/console/name-link';
import { useListing, useView } from '@/components/console/use-view';
import { Notice } from '@/components/ui/notice';
import type { Change } from '@/lib/model/change';
import type { Ref } from '@/lib/services/refs';
import { ChangeDialog } from './change-dialog';
import { Opens } from './opens';

/** A write that needs no input. */
export interface Confirmation {
  readonly title: string;
  readonly verb: string;
  readonly message: string;
  readonly changes: Change[];
}

export function ConfirmChange({ changes, message, ...dialog }: Confirmation & { onClose: () => void }): ReactNode {
  return <ChangeDialog {...dialog} initial={{}} changes={() => changes} message={() => message} />;
}

interface DeleteProps {
  readonly of: Ref;
  /** Where to go once it is gone. */
  readonly then?: string;
}

function DeleteDialog({ of, then, onClose }: DeleteProps & { onClose: () => void }): ReactNode {
  const { kind, name } = of;
  const listing = useListing();
  const query = useView('dependents', { kind, name, page: listing.params.page });
  const blocked = query.data?.blocked;
  const what = `${kindLabel(of).toLowerCase()} ${name}`;
  return (
    <ChangeDialog
      title={`Delete ${what}?`}
      verb="Delete"
      danger
      disabled={blocked !== false}
      initial={{}}
      noPreview={blocked}
      ready={() => blocked === false}
      changes={() => [{ op: `${kind}.delete`, name }]}
      message={() => `Deleted ${what}`}
      destination={() => then}
      onClose={onClose}
    >
      {blocked && <Notice>It cannot be deleted while a policy or a guardrail names it. Change those first.</Notice>}
      <ListCard
        title="What depends on it"
        hint={!useConsole().viewer.seesEveryone && 'As far as you may see.'}
        unsearched
        query={{ ...query, data: query.data?.rows }}
        listing={listing}
        empty="Nothing depends on it."
      >
        {(rows) => (
          <Rows>
            {rows.map(({ ref, name, phrase, blocking }, at) => (
              <Row key={at}>
                <span className="flex flex-wrap gap-x-1.5 py-1">
                  {ref ? <NameLink to={ref} /> : <Name>{name}</Name>}{' '}
                  <span className={blocking ? 'text-bad' : 'text-muted'}>{phrase}</span>
                </span>
              </Row>
            ))}
          </Rows>
        )}
      </ListCard>
    </ChangeDialog>
  );
}

/** Says first what depends on the thing, and who would lose access. */
export function DeleteButton({ iconOnly, ...props }: DeleteProps & { iconOnly?: boolean }): ReactNode {
  return (
    <Opens
      intent={{ to: `${props.of.kind}.delete`, name: props.of.name }}
      label={iconOnly ? `Delete ${props.of.name}` : 'Delete'}
      icon={Trash2}
      iconOnly={iconOnly}
    >
      {(close) => <DeleteDialog {...props} onClose={close} />}
    </Opens>
  );
}
