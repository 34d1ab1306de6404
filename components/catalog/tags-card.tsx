import type { ReactNode } from 'react';
import { Row, Rows } from '@/components/console/lists';
import { NameLink, TagChip } from '@/components/console/name-link';
import { Term } from '@/components/help/term';
import { Card } from '@/components/ui/card';
import { Blank } from '@/components/ui/notice';
import { lower } from '@/components/ui/format';
import type { TagRow } from '@/lib/services/catalog/objects';
import type { Ref } from '@/lib/services/refs';
import { KeepButton, originText } from './origin';
import { TagObjectsButton, UntagButton } from './tagging';

function Standing({ row: { standing, from } }: { row: TagRow }): ReactNode {
  if (standing === 'own') return 'Its own';
  const link = <NameLink to={from} bare />;
  if (standing === 'inherited') return <>Inherited from {link}</>;
  return (
    <>
      <Term of="overridden">Overridden</Term> by a nearer value, but restrictions still see it. From {link}
    </>
  );
}

function Buttons({ of, row, all }: { of: Ref; row: TagRow; all: readonly TagRow[] }): ReactNode {
  const { tag, values, from, standing, origins } = row;
  const other = all.find((each) => each.tag === tag && each !== row);
  const stays = other && `${of.name} will still have ${tag}, which is on ${other.from.name} too.`;
  if (standing !== 'own') {
    const where = `The tag was put on the ${lower(from.type ?? 'object')} ${from.name}. Everything in there stops inheriting it, not only ${of.name}.`;
    return (
      <UntagButton
        label={`Remove ${tag} from ${from.name}`}
        object={from.name}
        tag={tag}
        note={`${where} ${stays ?? ''}`}
      />
    );
  }
  return (
    <>
      <KeepButton
        what={tag}
        origins={origins}
        intent={{ to: 'tag.assign', name: of.name, tag }}
        change={{ op: 'tag.assign', object: of.name, tag, values: [...values] }}
      />
      {values.length > 0 && <TagObjectsButton iconOnly edits label={`Change ${tag}`} objects={[of]} tag={tag} />}
      <UntagButton label={`Remove ${tag}`} object={of.name} tag={tag} note={stays} />
    </>
  );
}

export function TagsCard({ of, tags }: { of: Ref; tags: readonly TagRow[] }): ReactNode {
  return (
    <Card title="Tags" actions={<TagObjectsButton label="Add tag" small objects={[of]} />}>
      {tags.length === 0 && (
        <Blank>No tags yet. Add one, such as certified or pii, so that policies can apply to it.</Blank>
      )}
      <Rows>
        {tags.map((row) => (
          <Row key={JSON.stringify([row.tag, row.from.name])}>
            <TagChip tag={row.tag} values={row.values} struck={row.standing === 'overridden'} />
            <span className="min-w-0 flex-1 text-xs text-muted">
              <Standing row={row} />
              {row.origins.length > 0 && <span className="wrap-anywhere"> · {originText(row.origins)}</span>}
            </span>
            <span className="flex">
              <Buttons of={of} row={row} all={tags} />
            </span>
          </Row>
        ))}
      </Rows>
    </Card>
  );
}
