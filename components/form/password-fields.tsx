import type { ReactNode } from 'react';
import type { LoginInput, ShownLogin } from '@/lib/model/connections';
import { SelectField, TextField, useValue } from './fields';

type Keeping = 'encrypted' | 'variable' | 'none';

const KEEPING = { encrypted: 'Kept here, encrypted', variable: 'In a variable of the server', none: 'None is needed' };

export interface PasswordValues {
  readonly keeping: Keeping;
  readonly password: string;
  readonly passwordVariable: string;
}

export const passwordValues = (old?: ShownLogin): PasswordValues => ({
  keeping: old?.passwordVariable ? 'variable' : old?.hasPassword === false ? 'none' : 'encrypted',
  password: '',
  passwordVariable: old?.passwordVariable ?? '',
});

/** An empty field keeps the password that there is. */
export const secretOf = ({ keeping, password, passwordVariable }: PasswordValues): Omit<LoginInput, 'url'> =>
  ({ encrypted: password ? { password } : {}, variable: { passwordVariable }, none: { password: '' } })[keeping];

/** How an engine's password is kept. */
export function PasswordFields({ isKept }: { isKept: boolean }): ReactNode {
  const [keeping] = useValue<Keeping>('keeping');
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <SelectField name="keeping" label="The password is" options={KEEPING} />
      {keeping === 'encrypted' && (
        <TextField
          name="password"
          label="Password"
          type="password"
          autoComplete="new-password"
          placeholder={isKept ? 'Unchanged' : undefined}
          hint="It is never shown again."
        />
      )}
      {keeping === 'variable' && (
        <TextField name="passwordVariable" label="Variable" placeholder="WAREHOUSE_PASSWORD" />
      )}
    </div>
  );
}
