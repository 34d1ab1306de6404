import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Row, RowsCard, usePages } from '@/components/console/lists';
import { kindLabel, Name, NameLink } from '@/components/console/name-link';
import { Notice } from '@/components/ui/notice';
import type { Change } from '@/lib/model/change';
import type { Ref } from '@/lib/services/refs';
import { ChangeDialog } from './change-dialog';
import { Opens, type OpensProps } from './opens';

/** A write that needs no input. */
export interface Confirmation {
  readonly title: string;
  readonly verb: string;
  readonly message?: string;
  /** What to know before saying yes. */
  readonly note?: ReactNode;
  readonly changes: Change[];
}

/** A button that asks first, beside what the write would do. */
export function ConfirmButton(props: Confirmation & Omit<OpensProps, 'children'>): ReactNode {
  const { title, verb, changes, message, note, ...button } = props;
  return (
    <Opens {...button}>
      <ChangeDialog
        title={title}
        verb={verb}
        changes={() => changes}
        message={message === undefined ? undefined : () => message}
        note={note}
      />
    </Opens>
  );
}

interface DeleteProps {
  readonly of: Ref;
  /** Where to go once it is gone. */
  readonly then?: string;
}

function DeleteDialog({ of, then }: DeleteProps): ReactNode {
  const { kind, name } = of;
  const query = usePages('dependents', { kind, name });
  const blocked = query.data?.blocked;
  const what = `${kindLabel(of).toLowerCase()} ${name}`;
  return (
    <ChangeDialog
      title={`Delete ${what}?`}
      verb="Delete"
      danger
      disabled={blocked !== false}
      noPreview={blocked}
      ready={() => blocked === false}
      changes={() => [{ op: `${kind}.delete`, name }]}
      message={() => `Deleted ${what}`}
      destination={() => then}
    >
      {blocked && <Notice>It cannot be deleted while a policy or a guardrail names it. Change those first.</Notice>}
      <RowsCard
        title="What depends on it"
        hint={!useConsole().viewer.seesEveryone && 'As far as you may see.'}
        query={{ ...query, data: query.data?.rows }}
        empty="Nothing depends on it."
      >
        {({ ref, name, phrase, blocking }, at) => (
          <Row key={at}>
            <span className="flex flex-wrap gap-x-1.5 py-1">
              {ref ? <NameLink to={ref} /> : <Name>{name}</Name>}{' '}
              <span className={blocking ? 'text-bad' : 'text-muted'}>{phrase}</span>
            </span>
          </Row>
        )}
      </RowsCard>
    </ChangeDialog>
  );
}

/** Says first what depends on the thing, and who would lose access. */
export function DeleteButton(props: DeleteProps): ReactNode {
  return (
    <Opens intent={{ to: `${props.of.kind}.delete`, name: props.of.name }} label="Delete" icon={Trash2}>
      <DeleteDialog {...props} />
    </Opens>
  );
}
