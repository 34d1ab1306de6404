import { FilePen, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { TableCard, useUrlList } from '@/components/console/lists';
import { TextField } from '@/components/form/fields';
import { FormDialog } from '@/components/form/form-dialog';
import { Opens } from '@/components/form/opens';
import { Badge } from '@/components/ui/badge';
import { count, moment } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Empty } from '@/components/ui/notice';

export function Drafts(): ReactNode {
  const { metalake, actions, pathTo, goTo, setDraft } = useConsole();
  const create = (
    <Opens label="New draft" look="primary" small icon={Plus}>
      <FormDialog
        title="New draft"
        verb="Start the draft"
        initial={{ name: '' }}
        submit={({ name }) => actions.startDraft(metalake, name)}
        onDone={(id) => {
          setDraft({ id, shown: true });
          goTo('changes', { draft: id });
        }}
      >
        <TextField name="name" label="Name" prose placeholder="Such as Open up finance" />
      </FormDialog>
    </Opens>
  );
  const empty = (
    <Empty icon={FilePen} title="No drafts are open">
      Choose New draft, or Add to draft in any form. A draft collects edits, shows who would gain and lose access, and
      makes them live together when you apply it.
    </Empty>
  );
  const query = useUrlList('drafts', {});
  return (
    <TableCard
      title="Open drafts"
      actions={create}
      query={query}
      empty={empty}
      keyOf={({ id }) => id}
      columns={[
        {
          head: 'Name',
          cell: ({ id, name, proposal }) => (
            <>
              {' '}
              <Link
                href={pathTo('changes', { draft: id })}
                className="mr-2 font-medium wrap-anywhere hover:text-accent hover:underline"
              >
                {name}
              </Link>
              {proposal !== undefined && <Badge tone="accent">Waiting for approval</Badge>}
            </>
          ),
        },
        { head: 'Size', className: 'w-28', cell: ({ steps }) => count(steps, 'step') },
        { head: 'Started by', className: 'w-48', cell: ({ author }) => <span className="name">{author}</span> },
        { head: 'Last changed', className: 'w-48 text-muted', cell: ({ updatedAt }) => moment(updatedAt) },
      ]}
    />
  );
}
