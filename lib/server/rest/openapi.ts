/** The route table as an OpenAPI 3.1 document. */
import { createRoute, OpenAPIHono, type RouteConfig } from '@hono/zod-openapi';
import { z } from 'zod';
import packageJson from '../../../package.json' with { type: 'json' };
import { ACTIVE_ROLES } from '../caller';
import { ErrorReply, PlanReply, ProposedReply } from './common-replies';
import type { Route } from './route';

export type OpenApiDocument = ReturnType<OpenAPIHono['getOpenAPI31Document']>;
export const OpenApiDocument = z.object({ openapi: z.string(), paths: z.object({}) });

const content = (schema: z.ZodType, others: readonly string[] = []): Record<string, { schema: z.ZodType }> =>
  Object.fromEntries(
    ['application/json', ...others].map((type) => [type, { schema: /json$/.test(type) ? schema : z.string() }]),
  );

const headers = z.object({
  [ACTIVE_ROLES]: z
    .string()
    .optional()
    .describe('The roles to have active: names with commas between them, NONE, or ALL (the default).'),
});

function configOf(route: Route, section: string): RouteConfig {
  const { path, summary, description, params, query, status } = route;
  const method = route.method.toLowerCase() as Lowercase<Route['method']>;
  const body = route.body ?? route.upload;
  const replies = [...(status ? [] : [route.reply]), ...('dryRun' in query.shape ? [PlanReply] : [])];
  const reply = replies.length > 1 ? z.union(replies) : replies[0];
  return createRoute({
    method,
    path,
    operationId: method + path.slice('/api'.length).replace(/\W+/g, '_').replace(/_$/, ''),
    tags: [section],
    summary,
    description,
    security: route.isOpen ? [] : undefined,
    parameters: [],
    request: {
      params,
      query,
      headers: route.isOpen ? undefined : headers,
      body: body && {
        required: !body.safeParse({}).success,
        content: {
          ...content(body, route.takes),
          ...(route.form && { 'multipart/form-data': { schema: route.form } }),
        },
      },
    },
    responses: {
      ...(reply && { 200: { description: 'Success.', content: content(reply, route.gives) } }),
      ...('propose' in query.shape && {
        202: { description: 'Sent for approval. Nothing has changed yet.', content: content(ProposedReply) },
      }),
      ...(status === 204 && { 204: { description: 'Success, with no body.' } }),
      '4XX': { description: 'Refused. Nothing has changed.', content: content(ErrorReply) },
      '5XX': { description: 'A fault of the server, or the database is down.', content: content(ErrorReply) },
    },
  });
}

export function openApiDocument(sections: Readonly<Record<string, readonly Route[]>>): OpenApiDocument {
  const { openAPIRegistry: registry, getOpenAPI31Document } = new OpenAPIHono();
  for (const [section, routes] of Object.entries(sections)) {
    for (const route of routes) registry.registerPath(configOf(route, section));
  }
  registry.registerComponent('securitySchemes', 'bearer', { type: 'http', scheme: 'bearer' });
  registry.registerComponent('securitySchemes', 'basic', {
    type: 'http',
    scheme: 'basic',
    description: 'A token as the password.',
  });
  return getOpenAPI31Document({
    openapi: '3.1.0',
    info: {
      title: 'Tagwarden',
      version: packageJson.version,
      description: 'In a request, an enum may be in any letter case, and null stands for a field that is left out.',
    },
    tags: Object.keys(sections).map((name) => ({ name })),
    security: [{ bearer: [] }, { basic: [] }],
  });
}
