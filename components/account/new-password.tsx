import { Dices } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import { TextField } from '@/components/form/fields';
import { invalidAt } from '@/components/form/form';
import { Button } from '@/components/ui/button';
import type { Result } from '@/lib/model/faults';
import { generatePassword } from '@/lib/model/generated-password';
import { LIMITS } from '@/lib/model/limits';

export type NewPassword = Record<'password' | 'again', string>;

export function NewPasswordField(): ReactNode {
  const hint = `At least ${LIMITS.shortestPassword} characters.`;
  return <TextField name="password" label="New password" type="password" autoComplete="new-password" hint={hint} />;
}

/** Fills in both fields, and shows the password for as long as it stands there. */
function Generate(): ReactNode {
  const { setValue } = useFormContext<NewPassword>();
  const [generated, setGenerated] = useState<string>();
  const typed = useWatch<NewPassword>({ name: 'password' });
  const generate = (): void => {
    const password = generatePassword();
    setGenerated(password);
    for (const field of ['password', 'again'] as const) setValue(field, password, { shouldDirty: true });
  };
  if (generated === undefined || generated !== typed) {
    return (
      <div className="flex items-center gap-3">
        <Button icon={Dices} small onClick={generate}>
          Generate one
        </Button>
        <span className="text-xs text-muted">No stranger can guess it or lock it out.</span>
      </div>
    );
  }
  return (
    <p role="status" className="text-xs text-muted">
      Save it now: <span className="name text-sm text-ink select-all">{generated}</span>
    </p>
  );
}

/** Twice, as a slip would lock its owner out. */
export function NewPasswordFields(): ReactNode {
  return (
    <>
      <NewPasswordField />
      <TextField name="again" label="The same again" type="password" autoComplete="new-password" />
      <Generate />
    </>
  );
}

export const unlessMistyped =
  <Values extends NewPassword>(submit: (values: Values) => Promise<Result<unknown>>) =>
  async (values: Values): Promise<Result<unknown>> =>
    values.password === values.again ? submit(values) : invalidAt('again', 'The two passwords differ.');
