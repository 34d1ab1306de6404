import clsx from 'clsx';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { Input } from './inputs';

export interface Offer {
  readonly value: string;
  readonly note?: string;
}

export function Offers({ id, of }: { id: string; of: readonly Offer[] }): ReactNode {
  return (
    <datalist id={id}>
      {of.map(({ value, note }) => (
        <option key={value} value={value} label={note} />
      ))}
    </datalist>
  );
}

export type OfferingInputProps = Omit<ComponentProps<'input'>, 'value' | 'onChange'> & {
  readonly value: string;
  readonly onChange: (value: string) => void;
};

/** A name, which may be one of those offered or any other. */
export function OfferingInput({
  offers,
  onChange,
  className,
  ...input
}: OfferingInputProps & { offers: readonly Offer[] }): ReactNode {
  const list = useId();
  const { value } = input;
  return (
    <>
      <Input
        {...input}
        list={list}
        className={clsx('name', className)}
        onChange={({ target }) => onChange(target.value)}
        onBlur={() => value !== value.trim() && onChange(value.trim())}
      />
      <Offers id={list} of={offers} />
    </>
  );
}
