'use client';

import type { ReactNode } from 'react';
import { TextField } from '@/components/form/fields';
import type { Result } from '@/lib/model/faults';
import { LIMITS } from '@/lib/model/limits';

export type NewPassword = Record<'password' | 'again', string>;

export function NewPasswordField(): ReactNode {
  const hint = `At least ${LIMITS.shortestPassword} characters.`;
  return <TextField name="password" label="New password" type="password" autoComplete="new-password" hint={hint} />;
}

/** Twice, as a slip would lock its owner out. */
export function NewPasswordFields(): ReactNode {
  return (
    <>
      <NewPasswordField />
      <TextField name="again" label="The same again" type="password" autoComplete="new-password" />
    </>
  );
}

export const unlessMistyped =
  <Values extends NewPassword>(submit: (values: Values) => Promise<Result<unknown>>) =>
  async (values: Values): Promise<Result<unknown>> =>
    values.password === values.again
      ? submit(values)
      : { failure: { kind: 'invalid', faults: [{ path: ['again'], message: 'The two passwords differ.' }] } };
