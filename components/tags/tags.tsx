'use client';

import { Lock, Pencil, ScanSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Directory, Headline } from '@/components/console/directory';
import { RelatedCard } from '@/components/console/related-card';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { DeleteButton } from '@/components/form/confirm';
import { Opens } from '@/components/form/opens';
import { Term } from '@/components/help/term';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Code, Facts, Nothing } from '@/components/ui/card';
import { TextLink } from '@/components/ui/link';
import { Blank } from '@/components/ui/notice';
import { SYSTEM_ALL } from '@/lib/model/state';
import { EVERY_OBJECT } from '@/lib/model/tagging';
import { TagDialog } from './tag-dialog';
import { Uses } from './uses';

function Policies({ name }: { name: string }): ReactNode {
  const { pathTo, abilities } = useConsole();
  return (
    <RelatedCard
      kind="tag"
      name={name}
      relation="policies"
      title="Policies that use it"
      empty={
        <Blank>
          No policy uses this tag, so it changes nobody’s access yet.{' '}
          {abilities.edits && <TextLink href={pathTo('policies/edit')}>Write a policy</TextLink>}
        </Blank>
      }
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
                  {locked && (
                    <Badge icon={Lock}>
                      <Term of="locked">Locked</Term>
                    </Badge>
                  )}
                  {delegated && (
                    <Badge>
                      <Term of="delegated">Delegated</Term>
                    </Badge>
                  )}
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
            <Uses tag={name} takesValues={allowedValues?.length !== 0} />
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
        label={EVERY_OBJECT}
        badges={<Badge>Built in</Badge>}
        comment={`Choose it for a policy that applies whatever the tags are. It cannot be added, removed or changed. Files and the API call it ${SYSTEM_ALL.name}.`}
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
      lead={
        <>
          Labels for your data, which policies apply to. Whatever is in a tagged catalog, schema or table{' '}
          <Term of="inherited">inherits</Term> the tag.
        </>
      }
      creator={<TagDialog />}
      actions={
        <ButtonLink icon={ScanSearch} href={pathTo('tags/suggestions')}>
          Suggested tags
        </ButtonLink>
      }
      empty="Policies apply to whatever has their tag. Create one, such as certified or pii, then put it on a schema, a table or a column."
    >
      {(name) => (name === SYSTEM_ALL.name ? <BuiltIn /> : <TagDetails name={name} />)}
    </Directory>
  );
}
