import { Fragment, type ReactNode } from 'react';
import { Link } from '@/components/ui/link';
import type { JsonSchema } from '@/lib/server/rest/openapi';

export const SHAPES = 'Shapes';

export const sectionHref = (section: string): string => `/reference?${new URLSearchParams({ section })}`;

const optionsOf = (schema: JsonSchema): JsonSchema[] => (schema.anyOf ?? schema.oneOf)?.flatMap(optionsOf) ?? [schema];

/** A list's item, or else the schema itself. */
const itemOf = (schema: JsonSchema): JsonSchema => (schema.items ? itemOf(schema.items as JsonSchema) : schema);

/** On one line. */
function Type({ schema }: { schema: JsonSchema }): ReactNode {
  const name = schema.$ref?.split('/').at(-1);
  if (name) {
    return (
      <Link href={`${sectionHref(SHAPES)}#${name}`} className="text-accent hover:underline">
        {name}
      </Link>
    );
  }
  if (schema.items) {
    return (
      <>
        list of <Type schema={schema.items as JsonSchema} />
      </>
    );
  }
  const options = optionsOf(schema);
  if (options.length > 1) {
    const distinct = options.filter(
      (option, at) => !option.properties || at === options.findIndex(({ properties }) => properties),
    );
    return distinct.map((option, at) => (
      <Fragment key={at}>
        {at > 0 && ' | '}
        <Type schema={option} />
      </Fragment>
    ));
  }
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  return values?.map((value) => JSON.stringify(value)).join(' | ') ?? [schema.type ?? 'any JSON'].flat().join(' | ');
}

export function FieldRow({
  name,
  required,
  schema,
}: {
  name: string;
  required: boolean;
  schema: JsonSchema;
}): ReactNode {
  return (
    <li className="py-1">
      <div className="grid gap-x-4 sm:grid-cols-[11rem_minmax(0,1fr)]">
        <span className="name font-medium">
          {name}
          {!required && (
            <span title="Optional" className="text-faint">
              ?
            </span>
          )}
        </span>
        <div>
          <span className="name text-muted">
            <Type schema={schema} />
          </span>
          {schema.description && <p className="text-xs text-muted">{schema.description}</p>}
        </div>
      </div>
      <div className="mt-1 ml-1 border-l pl-4 empty:hidden">
        <Mappings options={optionsOf(itemOf(schema)).filter(({ properties }) => properties)} />
      </div>
    </li>
  );
}

function Mappings({ options }: { options: readonly JsonSchema[] }): ReactNode {
  return options.map((option, at) => (
    <Fragment key={at}>
      {at > 0 && (
        <p className="flex items-center gap-2 text-xs text-faint after:flex-1 after:border-t after:border-line">or</p>
      )}
      {option.properties ? (
        <ul>
          {Object.entries(option.properties).map(([name, field]) => (
            <FieldRow
              key={name}
              name={name}
              required={option.required?.includes(name) ?? false}
              schema={field as JsonSchema}
            />
          ))}
        </ul>
      ) : (
        <p className="name py-1 text-muted">
          <Type schema={option} />
        </p>
      )}
    </Fragment>
  ));
}

/** With its fields, and theirs. A named schema within it is a link. */
export function Schema({ schema }: { schema: JsonSchema }): ReactNode {
  return <Mappings options={optionsOf(schema)} />;
}
