import { Grid3x3, KeyRound, Pencil, TextCursorInput } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Headline } from '@/components/console/directory';
import { Ancestry, NameLink, NameLinks } from '@/components/console/name-link';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { DeleteButton } from '@/components/form/confirm';
import { Opens } from '@/components/form/opens';
import { ownerTypeTitle } from '@/components/form/owners-field';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Facts, Nothing } from '@/components/ui/card';
import { capital } from '@/components/ui/format';
import { ownerTypeLabel } from '@/lib/model/labels';
import { shortName } from '@/lib/model/names';
import type { AnswerOf } from '@/lib/services/console';
import { EditObjectDialog } from './object-dialog';
import { Columns, Contents, GrantsOn, PoliciesInForce } from './object-lists';
import { KeepButton, originText } from './origin';
import { RenameDialog } from './rename-dialog';
import { Stewards } from './stewards';
import { TagsCard } from './tags-card';
import { ViewSources, ViewsReading } from './view-sources';

type Details = AnswerOf<'object'>;

function Owners({ object, owners }: { object: string; owners: Details['owners'] }): ReactNode {
  if (owners.length === 0) return <Nothing />;
  return owners.map(({ ref: owner, type, of, origin: given }, at) => (
    <span key={at} className="inline-flex flex-wrap items-center gap-1.5">
      <NameLink to={owner} />
      <Badge>
        {ownerTypeTitle(type)}
        {of && ` of ${shortName(of.name)}`}
      </Badge>
      {given && <span className="text-xs wrap-anywhere text-muted">{originText([given])}</span>}
      {given && !of && (
        <KeepButton
          what={`${owner.name} as ${ownerTypeLabel(type)}`}
          origins={[given]}
          intent={{ to: 'object.owners', name: object }}
          change={{
            op: 'object.update',
            name: object,
            value: {},
            given: { owners: [{ [owner.kind]: owner.name, type }] },
          }}
        />
      )}
    </span>
  ));
}

function Summary({ details }: { details: Details }): ReactNode {
  const { pathTo, pathOf, viewer } = useConsole();
  const { ref, ancestors, comment, dataType, platform, owners, collections, origin, overseen } = details;
  const parent = ancestors.at(-1);
  const isContainer = ref.type === 'CATALOG' || ref.type === 'SCHEMA';
  const actions = (
    <>
      {overseen ? (
        <ButtonLink
          icon={Grid3x3}
          href={pathTo('simulator', isContainer ? { under: ref.name } : { view: 'object', object: ref.name })}
        >
          Who can read it
        </ButtonLink>
      ) : (
        <ButtonLink
          icon={KeyRound}
          href={pathTo('access', isContainer ? { q: ref.name } : { who: viewer.name, what: ref.name })}
        >
          {isContainer ? 'What I can read' : 'Can I read it?'}
        </ButtonLink>
      )}
      <Opens intent={{ to: 'object.update', name: ref.name }} label="Edit" icon={Pencil}>
        <EditObjectDialog name={ref.name} />
      </Opens>
      {parent && !isContainer && (
        <Opens intent={{ to: 'object.delete', name: ref.name }} label="Rename" icon={TextCursorInput}>
          <RenameDialog of={ref} parent={parent} />
        </Opens>
      )}
      <DeleteButton of={ref} then={parent ? pathOf(parent) : pathTo('catalog')} />
    </>
  );
  return (
    <Headline
      of={ref}
      label={shortName(ref.name)}
      above={parent && <Ancestry path={ancestors} />}
      badges={(dataType ?? platform) && <Badge>{dataType ?? platform}</Badge>}
      comment={comment}
      actions={actions}
    >
      <Facts
        of={{
          Owners: <Owners object={ref.name} owners={owners} />,
          Collections: <NameLinks to={collections} />,
          Origin: origin && <span className="wrap-anywhere">{capital(originText([origin]))}</span>,
        }}
      />
    </Headline>
  );
}

export function ObjectDetails({ name }: { name: string }): ReactNode {
  return (
    <Loaded query={useView('object', { object: name })} framed>
      {(details) => {
        const { ref } = details;
        return (
          <>
            <Summary details={details} />
            <TagsCard of={ref} tags={details.tags} />
            {(ref.type === 'CATALOG' || ref.type === 'SCHEMA') && <Contents parent={ref} />}
            {(ref.type === 'TABLE' || ref.type === 'VIEW') && <Columns object={ref.name} />}
            {ref.type === 'VIEW' && <ViewSources object={ref.name} />}
            <PoliciesInForce object={ref.name} />
            <Stewards object={ref.name} />
            {details.overseen && <GrantsOn object={ref.name} />}
            {(ref.type === 'TABLE' || ref.type === 'VIEW') && <ViewsReading object={ref.name} />}
          </>
        );
      }}
    </Loaded>
  );
}
