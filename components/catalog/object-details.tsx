import { Grid3x3, KeyRound, Pencil, TextCursorInput, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Headline } from '@/components/console/directory';
import { Row, Rows } from '@/components/console/lists';
import { Ancestry, NameLink, NameLinks, TagChip } from '@/components/console/name-link';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { ConfirmButton, DeleteButton } from '@/components/form/confirm';
import { Opens } from '@/components/form/opens';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card, Facts, Nothing } from '@/components/ui/card';
import { capital } from '@/components/ui/format';
import { Blank } from '@/components/ui/notice';
import { shortName } from '@/lib/model/names';
import type { AnswerOf } from '@/lib/services/console';
import { EditObjectDialog } from './object-dialog';
import { Columns, Contents, GrantsOn, PoliciesInForce } from './object-lists';
import { KeepButton, originText } from './origin';
import { RenameDialog } from './rename-dialog';
import { Stewards } from './stewards';
import { TagObjectsButton, untagging } from './tagging';
import { ViewSources, ViewsReading } from './view-sources';

type Details = AnswerOf<'object'>;

function TagsCard({ details: { ref, tags } }: { details: Details }): ReactNode {
  return (
    <Card title="Tags" actions={<TagObjectsButton label="Add tag" small objects={[ref]} />}>
      {tags.length === 0 && <Blank>It has no tags, and inherits none.</Blank>}
      <Rows>
        {tags.map(({ tag, values, from, standing, origins }) => (
          <Row key={JSON.stringify([tag, from.name])}>
            <TagChip tag={tag} values={values} struck={standing === 'overridden'} />
            <span className="min-w-0 flex-1 text-xs text-muted">
              {standing === 'own'
                ? 'Its own'
                : standing === 'inherited'
                  ? 'Inherited from '
                  : 'Overridden, though restrictions still see it. From '}
              {standing !== 'own' && <NameLink to={from} bare />}
              {origins.length > 0 && <span className="wrap-anywhere"> · {originText(origins)}</span>}
            </span>
            {standing === 'own' && (
              <span className="flex">
                <KeepButton
                  what={tag}
                  origins={origins}
                  intent={{ to: 'tag.assign', name: ref.name, tag }}
                  change={{ op: 'tag.assign', object: ref.name, tag, values: [...values] }}
                />
                {values.length > 0 && (
                  <TagObjectsButton iconOnly label={`Change ${tag}`} objects={[ref]} tag={tag} values={values} />
                )}
                <ConfirmButton
                  intent={{ to: 'tag.assign', name: ref.name, tag }}
                  iconOnly
                  icon={X}
                  label={`Remove ${tag}`}
                  {...untagging(ref.name, tag)}
                />
              </span>
            )}
          </Row>
        ))}
      </Rows>
    </Card>
  );
}

function Owners({ object, owners }: { object: string; owners: Details['owners'] }): ReactNode {
  if (owners.length === 0) return <Nothing />;
  return owners.map(({ ref: owner, type, of, origin: given }, at) => (
    <span key={at} className="inline-flex flex-wrap items-center gap-1.5">
      <NameLink to={owner} />
      <Badge>
        {type}
        {of && ` of ${shortName(of.name)}`}
      </Badge>
      {given && <span className="text-xs wrap-anywhere text-muted">{originText([given])}</span>}
      {given && !of && (
        <KeepButton
          what={`${owner.name} as ${type}`}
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
            <TagsCard details={details} />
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
