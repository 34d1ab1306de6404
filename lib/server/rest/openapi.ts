/** The route table as an OpenAPI 3.1 document. */
import { z } from 'zod';
import packageJson from '../../../package.json';
import { SelectorDef } from '../../model/definitions';
import { ACTIVE_ROLES } from './caller';
import { ErrorReply, PlanReply, ProposedReply } from './common-replies';
import { named, type Route } from './route';

export type JsonSchema = z.core.JSONSchema.JSONSchema;
type Content = Record<string, { schema: JsonSchema }>;

export interface Operation {
  operationId: string;
  tags: string[];
  summary: string;
  description?: string;
  security?: [];
  parameters: { name: string; in: string; required: boolean; description?: string; schema: JsonSchema }[];
  requestBody?: { required: boolean; content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

export type OpenApiDocument = {
  openapi: string;
  info: { title: string; version: string; description: string };
  tags: { name: string }[];
  security: Record<string, []>[];
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, JsonSchema>; securitySchemes: object };
};

export const OpenApiDocument = z.object({ openapi: z.string(), paths: z.object({}) });

const COMPONENTS = '#/components/schemas/';

named('Selector', SelectorDef, 'Which of the objects that have the tag a binding matches.');
named('Condition', SelectorDef.options[2].shape.expression);

/** Its named schemas go to `components`. */
function jsonSchemaOf(schema: z.ZodType, components: Record<string, JsonSchema>): JsonSchema {
  const generated = z.toJSONSchema(z.object({ schema }), {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      // A condition is parsed by one schema for each level that it may nest. Here it can refer to itself.
      if (!(zodSchema instanceof z.ZodLazy)) return;
      for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
      jsonSchema.$ref = `${COMPONENTS}Condition`;
    },
  });
  const { properties, $defs } = JSON.parse(JSON.stringify(generated).replaceAll('#/$defs/', COMPONENTS));
  Object.assign(components, $defs);
  return properties.schema;
}

const content = (schema: JsonSchema, others: readonly string[] = []): Content => ({
  'application/json': { schema },
  ...Object.fromEntries(others.map((type) => [type, { schema: /json$/.test(type) ? schema : { type: 'string' } }])),
});

const ROLES_PARAMETER: Operation['parameters'][number] = {
  name: ACTIVE_ROLES,
  in: 'header',
  required: false,
  description: 'The roles to have active: names with commas between them, NONE, or ALL (the default).',
  schema: { type: 'string' },
};

function operationOf(route: Route, section: string, convert: (schema: z.ZodType) => JsonSchema): Operation {
  const { method, path, summary, description, status = 200 } = route;
  const parameters = (place: 'path' | 'query', { shape }: z.ZodObject): Operation['parameters'] =>
    Object.entries<z.ZodType>(shape).map(([name, field]) => {
      const { description, ...schema } = convert(field);
      return { name, in: place, required: !field.safeParse(undefined).success, description, schema };
    });
  const body = route.body ?? route.upload;
  const replies = [...(status === 200 ? [route.reply] : []), ...('dryRun' in route.query.shape ? [PlanReply] : [])];
  const [first, second] = replies.map(convert);
  return {
    operationId: `${method.toLowerCase()}${path.slice('/api'.length).replace(/\W+/g, '_').replace(/_$/, '')}`,
    tags: [section],
    summary,
    description,
    security: route.isOpen ? [] : undefined,
    parameters: [
      ...parameters('path', route.params),
      ...parameters('query', route.query),
      ...(route.isOpen ? [] : [ROLES_PARAMETER]),
    ],
    requestBody: body && {
      required: !body.safeParse({}).success,
      content: {
        ...content(convert(body), route.takes),
        ...(route.form && { 'multipart/form-data': { schema: convert(route.form) } }),
      },
    },
    responses: {
      ...(first && {
        200: { description: 'Success.', content: content(second ? { anyOf: [first, second] } : first, route.gives) },
      }),
      ...('propose' in route.query.shape && {
        202: { description: 'Sent for approval. Nothing has changed yet.', content: content(convert(ProposedReply)) },
      }),
      ...(status === 204 && { 204: { description: 'Success, with no body.' } }),
      '4XX': { description: 'Refused. Nothing has changed.', content: content(convert(ErrorReply)) },
      '5XX': { description: 'A fault of the server, or the database is down.', content: content(convert(ErrorReply)) },
    },
  };
}

export function openApiDocument(sections: Readonly<Record<string, readonly Route[]>>): OpenApiDocument {
  const paths: OpenApiDocument['paths'] = {};
  const schemas: Record<string, JsonSchema> = {};
  for (const [section, routes] of Object.entries(sections)) {
    for (const route of routes) {
      const operation = operationOf(route, section, (schema) => jsonSchemaOf(schema, schemas));
      (paths[route.path] ??= {})[route.method.toLowerCase()] = operation;
    }
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Tagwarden',
      version: packageJson.version,
      description: 'In a request, an enum may be in any letter case, and null stands for a field that is left out.',
    },
    tags: Object.keys(sections).map((name) => ({ name })),
    security: [{ bearer: [] }, { basic: [] }],
    paths,
    components: {
      schemas,
      securitySchemes: {
        bearer: { type: 'http', scheme: 'bearer' },
        basic: { type: 'http', scheme: 'basic', description: 'A token as the password.' },
      },
    },
  };
}
