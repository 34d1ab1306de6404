'use client';

import { Building2, FileUp, FilePlus2, Import, Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useForm, useWatch } from 'react-hook-form';
import { screenPath } from '@/components/console/paths';
import { leave } from '@/components/console/sign-out';
import { reaching } from '@/components/console/read';
import { BundleFileField, withBundleFile } from '@/components/form/bundle-file';
import { TextField } from '@/components/form/fields';
import { Form, FormFaults } from '@/components/form/form';
import { Submit } from '@/components/form/form-dialog';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { Logo } from '@/components/ui/logo';
import { Empty } from '@/components/ui/notice';
import { Lobby } from '@/components/ui/screen';
import type { Result } from '@/lib/model/faults';

import { freeName } from '@/lib/model/names';

const SAMPLE = 'sample-company.yaml';

const STARTS = [
  {
    start: 'sample',
    Icon: Building2,
    title: 'Explore a sample company',
    verb: 'Load the sample company',
    name: 'larkspur',
    text: 'A retailer with about 200 tables, 60 people, 22 policies and a few conflicts to fix.',
  },
  {
    start: 'import',
    Icon: Import,
    title: 'Import your metadata',
    verb: 'Create it, and import',
    name: 'prod',
    text: 'Tables, tags and owners from spreadsheets, dbt, DataHub, PostgreSQL or Trino.',
  },
  {
    start: 'empty',
    Icon: FilePlus2,
    title: 'Start empty',
    verb: 'Create the metalake',
    name: 'prod',
    text: 'A short guide leads from your first table to a masked column.',
  },
  {
    start: 'file',
    Icon: FileUp,
    title: 'Load a bundle',
    verb: 'Load the bundle',
    name: '',
    text: 'A bundle is a whole metalake in one YAML or JSON file, such as a team keeps in git.',
  },
] as const;

interface Values {
  start: (typeof STARTS)[number]['start'];
  name: string;
}

interface WelcomeProps {
  readonly isAdministrator: boolean;
  readonly taken: readonly string[];
  readonly create: (start: {
    name?: string;
    bundle?: { file: string; text: string; isSample: boolean };
  }) => Promise<Result<string>>;
}

function Starts({ taken, create }: WelcomeProps): ReactNode {
  const free = (name: string): string => freeName(name, (other) => taken.includes(other));
  const form = useForm<Values>({ defaultValues: { start: 'sample', name: free(STARTS[0].name) } });
  const chosen = useWatch({ control: form.control, name: 'start' });
  const [file, setFile] = useState<File>();

  const typedName = (): string | undefined => {
    const name = form.getValues('name');
    return name === '' || STARTS.some((each) => name === free(each.name)) ? undefined : name;
  };

  const send = async ({ start, name }: Values): Promise<Result<string>> => {
    if (start === 'empty' || start === 'import') return create({ name: name.trim() });
    if (start === 'sample')
      return create({
        name: name.trim(),
        bundle: { file: SAMPLE, text: await (await fetch(`/${SAMPLE}`)).text(), isSample: true },
      });
    return withBundleFile(file, (bundle) =>
      create({ name: name.trim() || undefined, bundle: { ...bundle, isSample: false } }),
    );
  };
  const submit = async (values: Values): Promise<Result<unknown>> => {
    const result = await reaching(send(values));
    if (result.failure) return result;
    const path = screenPath(result.value, values.start === 'import' ? 'import' : '');
    return new Promise(() => location.assign(new URL(path, location.href)));
  };

  return (
    <Form form={form} submit={submit} className="w-full max-w-3xl space-y-5 rounded-xl border bg-surface p-6 shadow-xs">
      <div>
        <h1 className="text-lg font-semibold tracking-tight">
          {taken.length > 0 ? 'New metalake' : 'Welcome. How would you like to begin?'}
        </h1>
        <p className="text-muted">
          A metalake is a workspace: the names of one organisation’s tables, and its people, tags and policies. You can
          have several.
        </p>
      </div>
      <div role="radiogroup" aria-label="How to begin" className="grid gap-3 sm:grid-cols-2">
        {STARTS.map(({ start, Icon, title, text, name }) => (
          <label
            key={start}
            className="relative cursor-pointer space-y-1 rounded-lg border p-4 hover:bg-raised/50 has-checked:border-accent has-checked:bg-accent/5"
          >
            <input
              type="radio"
              name="start"
              className="absolute top-4 right-4 accent-accent"
              checked={start === chosen}
              onChange={() => form.reset({ start, name: typedName() ?? (name && free(name)) })}
            />
            <Icon className="mb-3 size-5 text-accent" />
            <span className="block font-semibold">{title}</span>
            <span className="block text-muted">{text}</span>
          </label>
        ))}
      </div>
      <div className="grid gap-3 sm:grid-cols-3">
        <TextField name="name" label="Metalake name" placeholder={chosen === 'file' ? 'As in the bundle' : undefined} />
        {chosen === 'file' && <BundleFileField className="sm:col-span-2" onChange={setFile} />}
      </div>
      <FormFaults />
      <div className="flex items-center justify-end gap-4 border-t pt-4">
        {taken.length > 0 && (
          <Link href="/" className="text-muted hover:text-ink">
            Cancel
          </Link>
        )}
        <Submit verb={STARTS.find(({ start }) => start === chosen)?.verb ?? ''} />
      </div>
    </Form>
  );
}

export function Welcome(props: WelcomeProps): ReactNode {
  return (
    <Lobby>
      <Logo />
      {props.isAdministrator ? (
        <Starts {...props} />
      ) : (
        <Empty
          isPage
          icon={Lock}
          title="Only the server’s administrator can create a metalake"
          action={<Button onClick={leave}>Sign out</Button>}
        />
      )}
    </Lobby>
  );
}
