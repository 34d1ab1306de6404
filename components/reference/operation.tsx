import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import type { Operation } from '@/lib/server/rest/openapi';
import { FieldRow, Schema } from './schema';

export type Entry = Operation & { readonly method: string; readonly path: string };

const TONES: Readonly<Record<string, Tone>> = {
  GET: 'accent',
  POST: 'good',
  PUT: 'warn',
  PATCH: 'warn',
  DELETE: 'bad',
};

const METALAKE = /^\/api\/metalakes\/\{metalake\}(?=\/)/;

function Part({ title, hint, children }: { title: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <section>
      <h2 className="font-semibold">
        {title} <span className="ml-1 text-xs font-normal text-muted">{hint}</span>
      </h2>
      {children}
    </section>
  );
}

function Message({
  title,
  hint,
  content,
}: { title: string; hint?: string } & Partial<Pick<NonNullable<Operation['requestBody']>, 'content'>>): ReactNode {
  const { 'application/json': json, ...others } = content ?? {};
  const also = Object.keys(others).map((type) => `Also as ${type}.`);
  return (
    <Part title={title} hint={[hint, ...also].join(' ')}>
      {json && <Schema schema={json.schema} />}
    </Part>
  );
}

export function OperationRow({ entry }: { entry: Entry }): ReactNode {
  const { method, path, summary, description, parameters, requestBody, responses, security } = entry;
  // A name in the path says all there is to say of itself.
  const shown = parameters.filter((parameter) => parameter.in !== 'path' || parameter.schema.enum);
  return (
    <details id={entry.operationId} className="group border-b last:border-b-0">
      <summary className="flex min-h-10 list-none items-center gap-3 px-4 py-1.5 hover:bg-raised">
        <ChevronRight className="size-3.5 shrink-0 text-faint group-open:rotate-90" />
        <span className="w-14 shrink-0">
          <Badge tone={TONES[method]}>{method}</Badge>
        </span>
        <span className="flex min-w-0 flex-1 flex-wrap justify-between gap-x-6">
          <span className="name">{path.replace(METALAKE, '…')}</span>
          <span className="text-muted">{summary}</span>
        </span>
      </summary>
      <div className="space-y-4 border-t bg-canvas/50 px-4 py-3 sm:pl-10.5">
        <div>
          <p className="name select-all">{`${method} ${path}`}</p>
          <p className="text-muted">{[description, security && 'It needs no sign-in.'].join(' ')}</p>
        </div>
        {requestBody && <Message title="Body" content={requestBody.content} />}
        {shown.length > 0 && (
          <Part title="Parameters">
            <ul>
              {shown.map(({ name, required, schema, description = '', in: place }) => (
                <FieldRow
                  key={name}
                  name={name}
                  required={required}
                  schema={{ ...schema, description: `In the ${place}. ${description}` }}
                />
              ))}
            </ul>
          </Part>
        )}
        {Object.entries(responses).map(([status, { description, content }]) => (
          <Message key={status} title={status} hint={description} content={content} />
        ))}
      </div>
    </details>
  );
}
