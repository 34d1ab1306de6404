import { ArrowRight, Lock } from 'lucide-react';
import type { FormEvent, ReactNode } from 'react';
import { Lacks } from '@/components/authority/lacks';
import { useConsole } from '@/components/console/context';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { Field, type FieldProps } from '@/components/form/form';
import { Term } from '@/components/help/term';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Input } from '@/components/ui/inputs';
import { Empty, Notice } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import { Segmented } from '@/components/ui/segmented';
import { type Failure, formatFault } from '@/lib/model/faults';
import { distinct, listed } from '@/lib/model/values';
import { Connections } from './connections';
import { Files } from './files';
import { Mapping, useSheets } from './mapping';
import { RecentImports, Sources } from './past';
import { Stages } from './stages';
import { type Choice, useChoice } from './use-choice';

const FROM = { files: 'Files', connection: 'Database' };

const SHOWN_FAULTS = 8;

function Naming({ choice, of, ...field }: FieldProps & { choice: Choice; of: 'source' | 'catalog' }): ReactNode {
  return (
    <Field path={of} {...field}>
      {(control) => (
        <Input
          {...control}
          className="name"
          placeholder="Optional"
          value={choice[of]}
          onChange={(event) => choice.change({ [of]: event.target.value })}
        />
      )}
    </Field>
  );
}

function Failed({ failure: { faults, missing } }: { failure: Failure }): ReactNode {
  const lines = distinct(faults.map(formatFault));
  const more = lines.length - SHOWN_FAULTS;
  return (
    <Notice>
      <p className="font-medium">Nothing was imported.</p>
      <p>{lines.slice(0, SHOWN_FAULTS).join('\n') + (more > 0 ? `\nAnd ${more} more.` : '')}</p>
      {missing && <Lacks lacks={missing.slice(0, 3)} />}
    </Notice>
  );
}

function NewImport({ choice }: { choice: Choice }): ReactNode {
  const { viewer, goTo, refresh } = useConsole();
  const { from, files, connection, progress, failure, excess } = choice;
  const sheets = useSheets(choice);
  const isChosen = from === 'files' ? files.length > 0 && !excess : connection !== '';
  const submit = async (event: FormEvent): Promise<void> => {
    event.preventDefault();
    const id = await choice.start(sheets.mapping);
    if (id === undefined) return;
    goTo('import', { import: id });
    await refresh();
  };
  const switcher = (viewer.isOwner || viewer.isAdministrator) && (
    <Segmented label="Import from" value={from} options={FROM} onChange={(from) => choice.change({ from })} />
  );
  return (
    <fieldset disabled={progress !== undefined} className="min-w-0 space-y-4">
      <Card title="What to import" actions={switcher} padded>
        {from === 'files' ? <Files choice={choice} /> : <Connections choice={choice} />}
      </Card>
      {from === 'files' && <Mapping choice={choice} sheets={sheets} />}
      {isChosen && (
        <Card padded>
          <form onSubmit={submit} className="space-y-4">
            <div className="grid gap-4 sm:grid-cols-2">
              <Naming
                choice={choice}
                of="source"
                label="Source name"
                hint="Importing under the same name again removes what the source no longer lists. By default, the name of the file, project or connection."
              />
              <Naming
                choice={choice}
                of="catalog"
                label="Catalog name"
                hint="Put the tables in this catalog, instead of the one that the source names."
              />
            </div>
            {failure && <Failed failure={failure} />}
            <div className="flex items-center justify-end gap-4">
              <p className="text-muted">You see what would change before anything does.</p>
              <Button
                type="submit"
                look="primary"
                icon={ArrowRight}
                busy={progress !== undefined}
                disabled={from === 'files' && sheets.isReading}
              >
                See the plan
              </Button>
            </div>
          </form>
        </Card>
      )}
    </fieldset>
  );
}

export function StartScreen(): ReactNode {
  const choice = useChoice();
  const query = useView('importer', {});
  const what =
    choice.from === 'files'
      ? listed(
          choice.files.map(({ name }) => name),
          3,
        )
      : choice.connection;
  return (
    <Screen
      title="Import"
      lead={
        <>
          Bring in tables, tags, owners and people from a file or a database. Import the same{' '}
          <Term of="source">source</Term> again to bring them up to date.
        </>
      }
    >
      <Loaded query={query} framed>
        {({ may }) => (
          <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_20rem] 2xl:grid-cols-[minmax(0,1fr)_26rem]">
            {may ? (
              <NewImport choice={choice} />
            ) : (
              <Card>
                <Empty icon={Lock} title="You lack a privilege to import">
                  An import needs the same permissions as making its changes by hand, such as permission to tag or
                  create objects. Ask an owner of this metalake.
                </Empty>
              </Card>
            )}
            <div className="min-w-0 space-y-4">
              <RecentImports />
              <Sources onPick={may ? (source) => choice.change({ source }) : undefined} />
            </div>
          </div>
        )}
      </Loaded>
      {choice.progress && (
        <Stages what={what} uploads={choice.from === 'files'} progress={choice.progress} onCancel={choice.cancel} />
      )}
    </Screen>
  );
}
