import { FilePen, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { TableCard, useUrlList } from '@/components/console/lists';
import { TextField } from '@/components/form/fields';
import { FormDialog } from '@/components/form/form-dialog';
import { Opens } from '@/components/form/opens';
import { moment, number } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Empty } from '@/components/ui/notice';

export function Drafts(): ReactNode {
  const { metalake, actions, pathTo, goTo } = useConsole();
  const create = (
    <Opens label="New draft" look="primary" small icon={Plus}>
      <FormDialog
        title="New draft"
        verb="Start the draft"
        initial={{ name: '' }}
        submit={({ name }) => actions.startDraft(metalake, name)}
        onDone={(draft) => goTo('changes', { draft })}
      >
        <TextField name="name" label="Name" prose placeholder="Such as Open up finance" />
      </FormDialog>
    </Opens>
  );
  const empty = (
    <Empty icon={FilePen} title="No drafts are open">
      A draft gathers edits, shows the world as it would be, and applies them as one revision. Start one here, or choose
      Add to draft in any form.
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
          cell: ({ id, name }) => (
            <Link
              href={pathTo('changes', { draft: id })}
              className="font-medium wrap-anywhere hover:text-accent hover:underline"
            >
              {name}
            </Link>
          ),
        },
        { head: 'Steps', className: 'w-24', cell: ({ steps }) => number(steps) },
        { head: 'Started by', className: 'w-48', cell: ({ author }) => <span className="name">{author}</span> },
        { head: 'Last changed', className: 'w-48 text-muted', cell: ({ updatedAt }) => moment(updatedAt) },
      ]}
    />
  );
}
