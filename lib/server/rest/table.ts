import { openApiDocument, OpenApiDocument } from './openapi';
import { route, type Route } from './route';
import { ACCESS_REVIEW_ROUTES } from './routes/access-review';
import { BINDING_ROUTES } from './routes/bindings';
import { BUNDLE_ROUTES } from './routes/bundle';
import { DECISION_ROUTES } from './routes/decisions';
import { COLLECTION_ROUTES } from './routes/collections';
import { CONNECTION_ROUTES } from './routes/connections';
import { IMPORT_ROUTES } from './routes/imports';
import { METALAKE_ROUTES } from './routes/metalakes';
import { OWNER_ROUTES } from './routes/owners';
import { GROUP_ROUTES, USER_ROUTES } from './routes/people';
import { POLICY_ROUTES } from './routes/policies';
import { PROPOSAL_ROUTES } from './routes/proposals';
import { METRICS, READY } from './routes/operations';
import { ROLE_ROUTES } from './routes/roles';
import { SERVER_ROUTES } from './routes/server';
import { TAGGING_ROUTES } from './routes/tagging';
import { TAG_ROUTES } from './routes/tags';
import { TARGET_ROUTES } from './routes/targets';
import { TOKEN_ROUTES } from './routes/tokens';
import { treeRoutes } from './routes/tree';

const openApi = route(
  { method: 'GET', path: '/api/openapi.json', summary: 'Get this API as OpenAPI 3.1', reply: OpenApiDocument },
  () => Response.json(apiDocument()),
);

/** Every public route, under its heading in the reference. A file in e2e/api must test each heading. */
const SECTIONS: Readonly<Record<string, readonly Route[]>> = {
  Server: [...SERVER_ROUTES, openApi],
  Metalakes: METALAKE_ROUTES,
  Catalogs: treeRoutes('CATALOG'),
  Schemas: treeRoutes('SCHEMA'),
  Tables: treeRoutes('TABLE'),
  'Other leaves': treeRoutes('VIEW', 'TOPIC', 'FILESET', 'MODEL', 'FUNCTION'),
  Tags: [...TAG_ROUTES, ...TAGGING_ROUTES],
  Policies: POLICY_ROUTES,
  Bindings: BINDING_ROUTES,
  Users: USER_ROUTES,
  Groups: GROUP_ROUTES,
  Roles: ROLE_ROUTES,
  Owners: OWNER_ROUTES,
  Collections: COLLECTION_ROUTES,
  Bundle: BUNDLE_ROUTES,
  Imports: [...IMPORT_ROUTES, ...CONNECTION_ROUTES],
  Proposals: PROPOSAL_ROUTES,
  Targets: TARGET_ROUTES,
  Tokens: TOKEN_ROUTES,
  Decisions: DECISION_ROUTES,
  'Access review': ACCESS_REVIEW_ROUTES,
  Operations: [READY, METRICS],
};

export const ROUTES: readonly Route[] = Object.values(SECTIONS).flat();

let document: OpenApiDocument | undefined;

const apiDocument = (): OpenApiDocument => (document ??= openApiDocument(SECTIONS));
