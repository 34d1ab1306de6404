import type { ReactNode } from 'react';
import { useLacks } from '@/components/authority/lacks';
import { Name } from '@/components/console/name-link';
import { NamePicker, NamesPicker } from '@/components/console/pickers';
import type { ReadError } from '@/components/console/read';
import { CheckField, useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { Term } from '@/components/help/term';
import { ValuesField } from '@/components/tags/values-field';
import { number } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { Segmented } from '@/components/ui/segmented';
import { objectsInWords, tagText, type ValueEdit } from '@/lib/model/tagging';
import { inWords } from '@/lib/model/values';
import { OBJECT_TYPES } from '@/lib/model/vocabulary';
import type { AnswerOf } from '@/lib/services/console';
import type { Ref } from '@/lib/services/refs';

export interface Tagging extends ValueEdit {
  readonly mode: 'assign' | 'unassign';
  readonly objects: Ref[];
  readonly tag: string;
  /** Removes the tag from the ancestors too. */
  readonly alsoAbove: boolean;
}

export type Standing = AnswerOf<'tagging'>;

const MODES = { assign: 'Add or change a tag', unassign: 'Remove a tag' };

/** More than these are counted, not listed. */
const MOST_CHIPS = 100;

function ObjectsField({ adds }: { adds: boolean }): ReactNode {
  const [objects, set] = useValue<Ref[]>('objects');
  const columns = objects.filter(({ type }) => type === 'COLUMN').length;
  return (
    <Field
      path="object"
      label="Objects"
      hint={adds && objects.length > columns && 'Whatever is in them inherits the tag.'}
    >
      {(control) =>
        objects.length > MOST_CHIPS ? (
          <p>The {objectsInWords(objects.length, columns)} that you ticked.</p>
        ) : (
          <NamesPicker
            {...control}
            kinds={['object']}
            types={OBJECT_TYPES}
            placeholder="Add an object or column"
            value={objects}
            onChange={set}
          />
        )
      }
    </Field>
  );
}

/** Such as "It has", "All 3 have" or "1 of 3 has". */
function some(part: number, all: number, one: string, many: string): string {
  if (all === 1) return `It ${one}`;
  return part === all ? `All ${number(all)} ${many}` : `${number(part)} of ${number(all)} ${part === 1 ? one : many}`;
}

function Adding({ standing }: { standing: Standing }): ReactNode {
  const { tag, exists, holders, ancestors } = standing;
  // Values that are there show as ticks.
  const having = holders.filter(({ values }) => values?.length === 0).length;
  const heirs = holders.filter(({ inherits }) => inherits).length;
  const inherited = ancestors.map(({ name, values = [] }) => `${tagText({ tag, values })} from ${name}`);
  return (
    <>
      <ValuesField key={tag} {...standing} />
      {!exists && (
        <Notice tone="accent">
          <p>
            Saving also creates the tag <Name>{tag}</Name>. It changes nobody’s access until a policy applies to it.
          </p>
        </Notice>
      )}
      {having + heirs > 0 && (
        <Notice tone="neutral">
          {having > 0 && <p>{some(having, holders.length, 'has', 'have')} this tag already.</p>}
          {heirs > 0 && (
            <p>
              {some(heirs, holders.length, 'inherits', 'inherit')} {inWords(inherited)}.{' '}
              {ancestors.some(({ values }) => values?.length) && (
                <>
                  Other values here <Term of="overridden">override</Term> that for allows, but lift no restriction.
                </>
              )}
            </p>
          )}
        </Notice>
      )}
    </>
  );
}

function Removing({ standing: { tag, holders, ancestors } }: { standing: Standing }): ReactNode {
  const heirs = holders.filter(({ inherits }) => inherits).length;
  const having = holders.filter(({ values }) => values).length;
  const above = inWords(ancestors.map(({ name }) => name));
  return (
    <>
      {having < holders.length && (
        <Notice tone="neutral">
          {having > 0
            ? `The tag was put on ${number(having)} of the ${number(holders.length)}, and is removed only there.`
            : `The tag was not put on ${holders.length === 1 ? 'it' : 'any of them'}.`}
        </Notice>
      )}
      {heirs > 0 && (
        <>
          <Notice tone="warn">
            <p>
              {some(heirs, holders.length, 'inherits', 'inherit')} <Name>{tag}</Name> from {above}. An{' '}
              <Term of="inherited">inherited tag</Term> stays until it is removed where it was put.
            </p>
          </Notice>
          <CheckField
            name="alsoAbove"
            label={`Remove it from ${above}`}
            hint="Everything else in there stops inheriting it too."
          />
        </>
      )}
    </>
  );
}

/** `standing` is absent until a tag is chosen, and the server has said how the objects stand with it. */
export function TaggingFields({ standing, error }: { standing?: Standing; error: ReadError | null }): ReactNode {
  const [mode, setMode] = useValue<Tagging['mode']>('mode');
  const [tag, setTag] = useValue<string>('tag');
  const [, setAdd] = useValue<string[]>('add');
  const [, setDrop] = useValue<string[]>('drop');
  const [, setAlsoAbove] = useValue<boolean>('alsoAbove');
  const mayCreate = useLacks({ to: 'tag.create' })?.length === 0 && mode === 'assign';
  const pick = ({ name }: Ref): void => {
    // No tag's name holds "=", so `pii=email` is a tag with its value.
    const [own = '', ...value] = name.split('=');
    setTag(own.trim());
    setAdd([value.join('=').trim()].filter(Boolean));
    setDrop([]);
    setAlsoAbove(false);
  };
  return (
    <>
      <Segmented label="What to do" value={mode} options={MODES} onChange={setMode} />
      <ObjectsField adds={mode === 'assign'} />
      <Field path="tag" label="Tag">
        {(control) => (
          <NamePicker
            {...control}
            kinds={['tag']}
            placeholder={mayCreate ? 'Choose a tag, or name a new one' : 'Choose a tag'}
            orNew={
              mayCreate ? (name) => (name.includes('=') ? 'This tag, with this value' : 'Create this tag') : undefined
            }
            value={tag}
            onPick={pick}
          />
        )}
      </Field>
      {error && <Notice>{error.message}</Notice>}
      {standing && (mode === 'assign' ? <Adding standing={standing} /> : <Removing standing={standing} />)}
    </>
  );
}
