'use client';

import { Lock, Pencil, ScanSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import { TagObjectsButton, untagging } from '@/components/catalog/tagging';
import { useConsole } from '@/components/console/context';
import { Directory, Headline } from '@/components/console/directory';
import { RelatedCard } from '@/components/console/related-card';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { DeleteButton } from '@/components/form/confirm';
import { Opens } from '@/components/form/opens';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Code, Facts, Nothing } from '@/components/ui/card';
import { SYSTEM_ALL } from '@/lib/model/state';
import { TagDialog } from './tag-dialog';

function Policies({ name }: { name: string }): ReactNode {
  return (
    <RelatedCard
      kind="tag"
      name={name}
      relation="policies"
      title="Policies"
      empty="No policy is bound to this tag, so it changes nobody’s access."
    />
  );
}

function Values({ allowed }: { allowed: readonly string[] | undefined }): ReactNode {
  return (
    <span className="flex max-h-32 flex-wrap gap-1.5 overflow-y-auto">
      {allowed?.map((value) => (
        <Code key={value}>{value}</Code>
      ))}
      {!allowed?.length && <Nothing>{allowed ? 'It takes no value' : 'Any value, or none'}</Nothing>}
    </span>
  );
}

function TagDetails({ name }: { name: string }): ReactNode {
  const { pathTo } = useConsole();
  const of = { kind: 'tag', name } as const;
  return (
    <Loaded query={useView('tag', { name })} framed>
      {(editable) => {
        const { comment, allowedValues, locked, delegated } = editable.definition;
        return (
          <>
            <Headline
              of={of}
              comment={comment}
              badges={
                <>
                  {locked && <Badge icon={Lock}>Locked</Badge>}
                  {delegated && <Badge>Delegated</Badge>}
                </>
              }
              actions={
                <>
                  <Opens intent={{ to: 'tag.update', name }} label="Edit" icon={Pencil}>
                    <TagDialog editing={editable} />
                  </Opens>
                  <DeleteButton of={of} then={pathTo('tags')} />
                </>
              }
            >
              <Facts of={{ Values: <Values allowed={allowedValues} /> }} />
            </Headline>
            <Policies name={name} />
            <RelatedCard
              {...of}
              relation="assignments"
              title="Where it is used"
              empty="Nothing carries this tag yet."
              actions={<TagObjectsButton tag={name} label="Tag objects" small />}
              removal={{
                intent: (object) => ({ to: 'tag.assign', name: object.name, tag: name }),
                write: (object) => untagging(object.name, name),
              }}
            />
          </>
        );
      }}
    </Loaded>
  );
}

function BuiltIn(): ReactNode {
  return (
    <>
      <Headline
        of={{ kind: 'tag', name: SYSTEM_ALL.name }}
        badges={<Badge>Built in</Badge>}
        comment="It is on every object, and cannot be assigned or changed. Bind a policy to it when the policy depends on no tag."
      />
      <Policies name={SYSTEM_ALL.name} />
    </>
  );
}

export function Tags(): ReactNode {
  const { pathTo } = useConsole();
  return (
    <Directory
      kind="tag"
      title="Tags"
      lead="What data is marked with. A tag reaches everything below the object that carries it."
      creator={<TagDialog />}
      actions={
        <ButtonLink icon={ScanSearch} href={pathTo('tags/suggestions')}>
          Suggested tags
        </ButtonLink>
      }
      empty="Policies hang on tags. Make one, such as certified, then put it on a table or a whole schema."
    >
      {(name) => (name === SYSTEM_ALL.name ? <BuiltIn /> : <TagDetails name={name} />)}
    </Directory>
  );
}
