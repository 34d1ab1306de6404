import type { ComponentProps, ReactNode, SyntheticEvent } from 'react';
import { Input } from './inputs';

/** Stands for a date that is half typed, which the browser reports as empty. The server refuses it by this name. */
export const UNFINISHED = 'an unfinished date';

type MomentInputProps = Omit<ComponentProps<'input'>, 'value' | 'onChange'> & {
  /** An ISO time in UTC, or empty. */
  readonly value: string;
  readonly onChange: (value: string) => void;
};

/** A day, and once there is one, its time in UTC. */
export function MomentInput({ value, onChange, ...rest }: MomentInputProps): ReactNode {
  const [, day = '', clock = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d))?/.exec(value) ?? [];
  const readDay = ({ currentTarget: input }: SyntheticEvent<HTMLInputElement>): void => {
    if (input.value !== '' && input.value === day) return;
    const next = input.value ? `${input.value}T${clock}:00Z` : input.validity.badInput ? UNFINISHED : '';
    if (next !== value) onChange(next);
  };
  return (
    <span className="flex gap-1.5">
      <Input
        {...rest}
        type="date"
        max="9999-12-31"
        className="min-w-32! flex-3"
        value={day}
        onChange={readDay}
        onKeyUp={readDay}
      />
      {day && (
        <Input
          type="time"
          aria-label="Time in UTC"
          title="Time in UTC"
          className="min-w-28! flex-2"
          value={clock}
          onChange={({ target }) => target.value && onChange(`${day}T${target.value}:00Z`)}
        />
      )}
    </span>
  );
}
