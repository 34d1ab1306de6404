import { Database } from 'lucide-react';
import type { ReactNode } from 'react';
import { Name } from '@/components/console/name-link';
import { Code } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import type { QueryPlace } from '@/lib/services/rollout/query-places';

const NOT_READY: Record<Exclude<QueryPlace['status'], 'ready'>, string> = {
  waiting: 'you cannot query it yet. Your access has not been rolled out there.',
  no_login: 'you have no login yet. Ask the database’s administrator for one.',
  unconfirmed: 'the latest rollout is not confirmed, so the name to query is not known yet.',
};

/** Where the viewer queries one table that they read masked or filtered. */
export function QueryPlaces({ places }: { places: readonly QueryPlace[] }): ReactNode {
  return places.map(({ engine, database, status, name, isView }, at) => (
    <div key={at} className="text-xs leading-5">
      <p>
        <Database aria-hidden className="mr-1.5 inline size-3 text-faint" />
        In {engine}
        {database && (
          <>
            {' '}
            (database <Name>{database}</Name>)
          </>
        )}
        , {status === 'ready' ? `query ${isView ? 'the masking view' : 'the table itself'}:` : NOT_READY[status]}
      </p>
      {name && (
        <p className="flex items-center gap-1 pl-4.5 text-ink">
          <Code>{name}</Code>
          <CopyButton small look="quiet" aria-label={`Copy ${name}`} title="Copy" text={name}>
            {null}
          </CopyButton>
        </p>
      )}
    </div>
  ));
}
