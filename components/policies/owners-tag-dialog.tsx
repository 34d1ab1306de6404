import { type ReactNode, useEffect, useState } from 'react';
import { KindIcon, Name } from '@/components/console/name-link';
import { useView } from '@/components/console/use-view';
import { ChangeDialog } from '@/components/form/change-dialog';
import { NameField, NamesField, TextField, useValue } from '@/components/form/fields';
import { Facts, Nothing } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import type { Fault } from '@/lib/model/faults';
import type { Ref } from '@/lib/services/refs';
import { OWNERS_TAG, type OwnersTag, ownersTagChanges, TECHNICAL_OWNER } from './owners-tag';

const INITIAL: OwnersTag = {
  policy: 'technical_owners_edit_tags',
  role: 'technical_owner_tags',
  catalog: '',
  tags: [],
};

function Fields({ owners, onCatalog }: { owners?: readonly Ref[]; onCatalog: (name: string) => void }): ReactNode {
  const [catalog] = useValue<string>('catalog');
  const [role] = useValue<string>('role');
  useEffect(() => onCatalog(catalog), [catalog, onCatalog]);
  const nobody = <Nothing>Nobody yet: no catalog has a technical owner. Add one in the Catalog.</Nothing>;
  const holders = (owners ?? []).map((owner) => (
    <span key={`${owner.kind} ${owner.name}`} className="inline-flex items-center gap-1.5">
      <KindIcon of={owner} /> <Name>{owner.name}</Name>
    </span>
  ));
  return (
    <>
      <NamesField
        name="tags"
        kind="tag"
        label="Tags that they may use"
        hint="Where a tag would open data to someone, using it still needs approval, unless the tag is marked as delegated."
      />
      <NameField
        name="catalog"
        label="Platform instance"
        hint="A catalog stands for one instance of a platform, such as one Snowflake account."
        optional
        placeholder="Every catalog, each for its own technical owners"
        kinds={['object']}
        types={['CATALOG']}
      />
      <div className="grid gap-3 sm:grid-cols-2">
        <TextField name="policy" label="New policy" hint="Lets them tag everything in the catalog." />
        <TextField name="role" label="New role" hint="Lets them use those tags, and no others." />
      </div>
      <Facts of={{ 'The role goes to': owners?.length === 0 ? nobody : holders }} />
      <Notice tone="neutral">
        Someone who becomes a technical owner later comes under the policy at once, but cannot tag until they are given
        the role <Name>{role}</Name>, or join a group that has it. Someone who stops being one keeps the role, which by
        itself lets them tag nothing.
      </Notice>
    </>
  );
}

const objections = ({ tags, policy, role }: OwnersTag): Fault[] => [
  ...(tags.length > 0 ? [] : [{ path: ['tags'], message: 'Choose at least one tag.' }]),
  ...(policy ? [] : [{ path: ['policy'], message: 'Give the policy a name.' }]),
  ...(role ? [] : [{ path: ['role'], message: 'Give the role a name.' }]),
];

/** The template that takes more than a policy: one write makes the policy and a role, and gives the role out. */
export function OwnersTagDialog({ onDone }: { onDone: () => void }): ReactNode {
  const [catalog, setCatalog] = useState('');
  const query = useView('catalogOwners', { type: TECHNICAL_OWNER, catalog: catalog || undefined });
  const owners = query.isPlaceholderData ? undefined : query.data;
  return (
    <ChangeDialog<OwnersTag>
      onDone={onDone}
      title={OWNERS_TAG}
      verb="Create policy and role"
      initial={INITIAL}
      disabled={!owners}
      changes={(values) => ownersTagChanges(values, owners ?? [])}
      objections={objections}
      ready={(values) => !!owners && objections(values).length === 0}
      message={({ catalog, tags }) =>
        `Let technical owners of ${catalog || 'each catalog'} tag with ${tags.join(', ')}`
      }
    >
      <Fields owners={owners} onCatalog={setCatalog} />
    </ChangeDialog>
  );
}
