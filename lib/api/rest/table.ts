import { openApiDocument, OpenApiDocument } from './openapi';
import { route, type Route } from './route';
import { BUNDLE_ROUTES } from './routes/bundle';
import { DECISION_ROUTES } from './routes/decisions';
import { METALAKE_ROUTES } from './routes/metalakes';
import { PROPOSAL_ROUTES } from './routes/proposals';
import { OPERATIONS_ROUTES } from './routes/operations';
import { SERVER_ROUTES } from './routes/server';
import { TOKEN_ROUTES } from './routes/tokens';

const openApi = route(
  { method: 'GET', path: '/api/openapi.json', summary: 'Get this API as OpenAPI 3.1', reply: OpenApiDocument },
  () => Response.json(apiDocument()),
);

/** Every public route, under its heading in the reference. A file in e2e/api must test each heading. */
export const SECTIONS: Readonly<Record<string, readonly Route[]>> = {
  Server: [...SERVER_ROUTES, openApi],
  Metalakes: METALAKE_ROUTES,
  Bundle: BUNDLE_ROUTES,
  Proposals: PROPOSAL_ROUTES,
  Tokens: TOKEN_ROUTES,
  Decisions: DECISION_ROUTES,
  Operations: OPERATIONS_ROUTES,
};

export const ROUTES: readonly Route[] = Object.values(SECTIONS).flat();

let document: OpenApiDocument | undefined;

export const apiDocument = (): OpenApiDocument => (document ??= openApiDocument(SECTIONS));
