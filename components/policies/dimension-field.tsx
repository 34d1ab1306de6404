import type { ReactNode } from 'react';
import { useView } from '@/components/console/use-view';
import { useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { Term } from '@/components/help/term';
import { Button } from '@/components/ui/button';
import { count } from '@/components/ui/format';
import { OfferingInput } from '@/components/ui/offering-input';
import { allInWords } from '@/lib/model/values';

const BUTTONS = 4;

/** `policy`: the stored name of the filter that is being edited, which is not counted among the others. */
export function DimensionField({ policy }: { policy?: string }): ReactNode {
  const [dimension, set] = useValue<string>('content.dimension');
  const inUse = useView('dimensions', { policy }).data?.inUse ?? [];
  const same = inUse.find(({ name }) => name === dimension.trim());
  const others = same && [...same.first, ...(same.filters > same.first.length ? ['others'] : [])];
  const hint = (
    <>
      A <Term of="dimension">dimension</Term> says how filters combine when a person is under several. With the same
      dimension they <b className="font-medium text-ink">add up</b>: the person sees the rows of each. With different
      ones <b className="font-medium text-ink">both apply</b>: a row must pass each.{' '}
      {!dimension && 'A person under two different filters that have none is refused the table.'}
      {others && (
        <span className="text-warn">
          This one adds up with {allInWords(others)}, so it can show people more rows than they see now.
        </span>
      )}
    </>
  );
  return (
    <Field path="content.dimension" label="Dimension" hint={hint}>
      {(control) => (
        <div className="flex flex-wrap items-center gap-1.5">
          <OfferingInput
            {...control}
            className="w-56!"
            placeholder="None, or a name such as region"
            value={dimension}
            onChange={set}
            offers={inUse.map(({ name, filters }) => ({ value: name, note: count(filters, 'filter') }))}
          />
          {inUse.length > 0 && <span className="ml-1 text-xs text-muted">In use:</span>}
          {inUse.slice(0, BUTTONS).map(({ name }) => (
            <Button key={name} small aria-label={`Use the dimension ${name}`} onClick={() => set(name)}>
              <span className="name max-w-32 truncate">{name}</span>
            </Button>
          ))}
          {inUse.length > BUTTONS && <span className="text-xs text-muted">and {inUse.length - BUTTONS} more</span>}
        </div>
      )}
    </Field>
  );
}
