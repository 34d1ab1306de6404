'use client';

import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Directory, Headline } from '@/components/console/directory';
import { NameLinks } from '@/components/console/name-link';
import { RelatedCard } from '@/components/console/related-card';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { EntityDialog } from '@/components/form/change-dialog';
import { DeleteButton } from '@/components/form/confirm';
import { CommentField, NamesField, SelectField, TextField } from '@/components/form/fields';
import { Opens } from '@/components/form/opens';
import { OwnerList, OwnersField } from '@/components/form/owners-field';
import { Term } from '@/components/help/term';
import { Facts } from '@/components/ui/card';
import { capital, lower } from '@/components/ui/format';
import { TextLink } from '@/components/ui/link';
import { Blank } from '@/components/ui/notice';
import type { CollectionDef } from '@/lib/model/definitions';
import { COLLECTION_TYPES } from '@/lib/model/vocabulary';
import type { Editable } from '@/lib/services/catalog/definitions';
import { Graph } from './graph';

const TYPES = COLLECTION_TYPES.map((value) => ({ value, label: capital(lower(value)) }));

function CollectionDialog({ editing }: { editing?: Editable<CollectionDef> }): ReactNode {
  return (
    <EntityDialog<CollectionDef, CollectionDef>
      kind="collection"
      editing={editing}
      initial={editing?.definition ?? { name: '', type: 'DOMAIN' }}
      noPreview={!editing}
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <TextField name="name" label="Name" />
        <SelectField name="type" label="Type" options={TYPES} />
      </div>
      <CommentField />
      <NamesField name="in" kind="collection" label="In collections" />
      <OwnersField hint="Its owners get no access to the data in it, unless a policy gives them that." />
    </EntityDialog>
  );
}

function CollectionDetails({ name }: { name: string }): ReactNode {
  const { pathTo } = useConsole();
  return (
    <Loaded query={useView('collection', { name })} framed>
      {(editable) => {
        const { type, comment, owners, in: within } = editable.definition;
        const of = { kind: 'collection', name, type } as const;
        const outer = within.map((other) => ({ kind: of.kind, name: other }));
        const actions = (
          <>
            <Opens intent={{ to: 'collection.update', name }} label="Edit" icon={Pencil}>
              <CollectionDialog editing={editable} />
            </Opens>
            <DeleteButton of={of} then={pathTo('collections')} />
          </>
        );
        return (
          <>
            <Headline of={of} comment={comment} actions={actions}>
              <Facts of={{ Owners: <OwnerList owners={owners} />, 'Part of': <NameLinks to={outer} /> }} />
            </Headline>
            <Graph around={name} />
            <RelatedCard
              {...of}
              relation="contents"
              title="What is in it"
              empty={
                <Blank>
                  Nothing yet. Open a table or schema in the <TextLink href={pathTo('catalog')}>Catalog</TextLink>,
                  choose Edit, and add this under In collections.
                </Blank>
              }
            />
          </>
        );
      }}
    </Loaded>
  );
}

export function Collections(): ReactNode {
  return (
    <Directory
      kind="collection"
      title="Collections"
      lead={
        <>
          A <Term of="collection">collection</Term>, such as a domain or a data product, groups objects from anywhere in
          the catalog.
        </>
      }
      creator={<CollectionDialog />}
      empty="Collections are optional. Create one, such as the domain Finance, and name its owners. A policy can then let them look after everything in it."
    >
      {(name) => <CollectionDetails name={name} />}
    </Directory>
  );
}
