import * as z from 'zod';
import { AttributesDef, BundleDef, MaskDef } from '../definitions';
import { name, time } from '../definitions/fields';
import { ExpectedMasks } from '../definitions/request';
import { LIMITS } from '../limits';
import { MAY_BE_NULL, NEVER_NULL } from './scalars';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** A mapping that can have both keys of a pair needs just one of them. */
const EITHER = [
  ['subjects', 'role'],
  ['action', 'actions'],
  ['user', 'group'],
  ['values', 'tag'],
];

const definition = (id: string): JsonSchema => ({ $ref: `#/definitions/${id}` });

/** What stands for a schema that is repeated, or whose rule is code that zod cannot convert. */
function standIn(schema: unknown, converted: JsonSchema): JsonSchema | undefined {
  if (schema instanceof z.ZodLazy) return definition('Condition');
  if (schema === ExpectedMasks) return { type: 'object', additionalProperties: definition('mask') };
  if (schema === AttributesDef) {
    const values: JsonSchema[] = [definition('name'), { type: 'array', items: definition('name') }, { type: 'null' }];
    return { type: 'object', additionalProperties: { anyOf: values } };
  }
  if (schema === name) return definition('name');
  if (schema === time) return definition('time');
  return converted.type === 'string' && !converted.enum ? definition('text') : undefined;
}

function convert(root: z.ZodType): JsonSchema {
  const { $schema, ...converted } = z.toJSONSchema(root, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      const other = standIn(zodSchema, jsonSchema);
      if (!other) return;
      for (const key of Object.keys(jsonSchema)) if (key !== 'description') delete jsonSchema[key];
      Object.assign(jsonSchema, other);
    },
  });
  return converted;
}

/** Adds to a mapping the nulls that a file may have, and the rules that join two of its keys. */
function asInFiles(_key: string, schema: JsonSchema): JsonSchema {
  const { properties } = schema ?? {};
  if (!properties) return schema;
  const fields = Object.entries(properties as Record<string, JsonSchema>).map(([key, field]) => {
    const { description, ...rule } = field;
    if (MAY_BE_NULL.has(key)) return [key, { description, anyOf: [rule, { type: 'null' }] }];
    const mayBeBare = field.type === 'array' && !field.minItems && !NEVER_NULL.has(key);
    return [key, mayBeBare ? { ...field, type: ['array', 'null'] } : field];
  });
  const pairs = EITHER.filter((pair) => pair.every((key) => key in properties));
  const allOf = pairs.map((pair) => ({ oneOf: pair.map((key) => ({ required: [key] })) }));
  return { ...schema, properties: Object.fromEntries(fields), ...(allOf.length > 0 && { allOf }) };
}

/** The bundle's shape as a JSON Schema, which is kept in public/bundle.schema.json. Draft 7 is the one that editors know. */
export function editorSchema(): JsonSchema {
  // Where text belongs, a number or a boolean is read as it is typed.
  const text = { type: ['string', 'number', 'boolean'] };
  const { definitions, ...bundle } = convert(BundleDef);
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Tagwarden bundle',
    ...bundle,
    definitions: {
      ...(definitions as object),
      text,
      name: { ...text, pattern: '\\S', maxLength: LIMITS.nameLength },
      time: {
        description: 'A date (2027-01-31, midnight UTC) or a time with its zone (2027-01-31T09:00:00Z).',
        type: 'string',
        pattern: '^\\d{4}-\\d\\d-\\d\\d',
      },
      mask: convert(MaskDef),
    },
  };
  return JSON.parse(JSON.stringify(schema), asInFiles);
}
