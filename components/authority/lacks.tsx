import { Fragment, type ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Name } from '@/components/console/name-link';
import { useView } from '@/components/console/use-view';
import { lower } from '@/components/ui/format';
import type { Need } from '@/lib/model/faults';
import { privilegeLabel } from '@/lib/model/labels';
import type { ParamsOf } from '@/lib/services/console';
import type { Intent, Lack } from '@/lib/services/access/authority';

export type Lacking = Omit<Lack, 'toDo'>;

/** What keeps the viewer from starting on something. Undefined until that is known. */
export function useLacks(intent: Intent | undefined): readonly Lacking[] | undefined {
  const isFree = useConsole().viewer.isOwner || !intent;
  const { data } = useView('lacks', isFree ? undefined : intent);
  return isFree ? [] : data;
}

function Privilege({ need: { privilege, on }, anywhere }: { need: Need; anywhere?: boolean }): ReactNode {
  return (
    <>
      {privilege === 'OWNER' ? (
        <>
          being an <b className="font-semibold">owner</b> of
        </>
      ) : (
        <>
          permission to <b className="font-semibold">{privilegeLabel(privilege)}</b> (<Name>{privilege}</Name>) on
        </>
      )}{' '}
      {anywhere ? (
        `at least one ${privilege === 'APPLY_TAG' ? 'tag' : 'object'}`
      ) : (
        <>
          the {lower(on.type)} <Name>{on.name}</Name>
        </>
      )}
    </>
  );
}

function Holders({ of: { privilege, on, or, anywhere } }: { of: Lacking }): ReactNode {
  const { data } = useView('holders', { privilege, on, or } as ParamsOf<'holders'>);
  return (
    <p className="min-h-4 text-xs text-muted">
      {data && `Who has it${anywhere ? ' everywhere' : ''}: `}
      {data?.names.map((name, at) => (
        <Fragment key={name}>
          {at > 0 && ', '}
          <span className="name">{name}</span>
        </Fragment>
      ))}
      {data?.more && ' and others'}
    </p>
  );
}

/** Each missing privilege: which, where, and whom to ask. */
export function Lacks({ lacks }: { lacks: readonly Lacking[] }): ReactNode {
  return (
    <ul className="space-y-1.5 text-left text-ink">
      {lacks.map((lack) => (
        <li key={JSON.stringify(lack)} className="wrap-anywhere">
          It takes <Privilege need={lack} anywhere={lack.anywhere} />
          {lack.or?.map((need) => (
            <Fragment key={need.privilege}>
              , or <Privilege need={need} />
            </Fragment>
          ))}
          .
          <Holders of={lack} />
        </li>
      ))}
    </ul>
  );
}
