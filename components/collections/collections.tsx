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
import { Facts } from '@/components/ui/card';
import { capital, lower } from '@/components/ui/format';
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
      <OwnersField hint="Owning a collection gives nothing by itself. Policies can name its owners." />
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
              <Facts of={{ Owners: <OwnerList owners={owners} />, 'Is in': <NameLinks to={outer} /> }} />
            </Headline>
            <Graph around={name} />
            <RelatedCard
              {...of}
              relation="contents"
              title="What is in it"
              empty="Nothing yet. Edit an object in the catalog to put it here, with all below it."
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
      lead="Domains, data products, glossary terms and platforms group objects across the tree."
      creator={<CollectionDialog />}
      empty="Make a domain, give it a steward, and a policy can give that steward rights over everything in it."
    >
      {(name) => <CollectionDetails name={name} />}
    </Directory>
  );
}
