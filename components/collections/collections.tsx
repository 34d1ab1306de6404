'use client';

import { Layers, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Directory, Headline } from '@/components/console/directory';
import { NameLink } from '@/components/console/name-link';
import { RelatedCard } from '@/components/console/related-card';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { EntityDialog } from '@/components/form/change-dialog';
import { DeleteButton } from '@/components/form/confirm';
import { CommentField, NamesField, SelectField, TextField } from '@/components/form/fields';
import { Opens } from '@/components/form/opens';
import { OwnerList, OwnersField } from '@/components/form/owners-field';
import { Fact, Facts, Nothing } from '@/components/ui/card';
import { capital, lower } from '@/components/ui/format';
import { Screen } from '@/components/ui/screen';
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
              <Facts>
                <Fact label="Owners">
                  <OwnerList owners={owners} />
                </Fact>
                <Fact label="Is in">
                  {within.length === 0 ? (
                    <Nothing />
                  ) : (
                    within.map((other) => <NameLink key={other} to={{ kind: 'collection', name: other }} />)
                  )}
                </Fact>
              </Facts>
            </Headline>
            <Graph around={name} />
            <RelatedCard
              kind="collection"
              name={name}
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

const EMPTY = {
  icon: Layers,
  title: 'No collections yet',
  text: 'Make a domain, give it a steward, and a policy can give that steward rights over everything in it.',
};

export function Collections(): ReactNode {
  const create = (
    <Opens intent={{ to: 'collection.create' }} label="New collection" look="primary" icon={Plus}>
      <CollectionDialog />
    </Opens>
  );
  return (
    <Screen
      title="Collections"
      lead="Domains, data products, glossary terms and platforms group objects across the tree."
      actions={create}
    >
      <Directory kind="collection" empty={EMPTY}>
        {(name) => <CollectionDetails name={name} />}
      </Directory>
    </Screen>
  );
}
