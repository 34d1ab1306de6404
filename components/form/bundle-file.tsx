import type { ReactNode } from 'react';
import type { Result } from '@/lib/model/faults';
import { LIMITS } from '@/lib/model/limits';
import { Field, invalidAt } from './form';

export function BundleFileField({
  className,
  onChange,
}: {
  className?: string;
  onChange: (file: File | undefined) => void;
}): ReactNode {
  return (
    <Field path="file" label="Bundle file" className={className}>
      {(control) => (
        <input
          {...control}
          type="file"
          accept=".yaml,.yml,.json"
          onChange={(event) => onChange(event.target.files?.[0])}
          className="w-full text-muted file:mr-3 file:h-8 file:rounded-md file:border file:border-line-strong/70 file:px-3 file:font-medium file:text-ink"
        />
      )}
    </Field>
  );
}

const refusal = (message: string): Result<never> => invalidAt('file', message);

/** Sends the chosen file's text, unless there is none or it is too large. */
export async function withBundleFile<T>(
  file: File | undefined,
  send: (bundle: { file: string; text: string }) => Promise<Result<T>>,
): Promise<Result<T>> {
  if (!file) return refusal('Choose a file.');
  if (file.size > LIMITS.uploadBytes) {
    return refusal(
      `The console takes files of up to ${LIMITS.uploadBytes / 2 ** 20} MB. Send a larger one with tagwarden apply.`,
    );
  }
  const text = await file.text().catch(() => undefined);
  return text === undefined
    ? refusal('The file has changed or gone since it was chosen. Choose it again.')
    : send({ file: file.name, text });
}
