/** Whatever is added to the server is found here, and must ask for a sign-in unless it is named below. */
import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';
import { api } from '../../lib/server/api';
import { VIEWS } from '../../lib/services/console';
import { expect, test } from './support';
import { exchange } from './support/client';

const OPEN = [
  'app/api/auth/[...nextauth]/route.ts',
  'GET /api/health',
  'GET /api/health/ready',
  'app/invitation/actions.ts acceptInvitation',
  'app/invitation/actions.ts readInvitation',
];

const METHODS = /^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$/;
const STRANGERS = [{}, { Authorization: 'Bearer tgw_wrong' }, { Cookie: 'next-auth.session-token=wrong' }];

const SOURCES = ['app', 'components', 'lib']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`))
  .filter((file) => /\.[jt]sx?$/.test(file) && !/\.test\.|\/generated\//.test(file));

const read = (file) => readFileSync(file, 'utf8');
const closed = (names) => names.filter((name) => !OPEN.includes(name));

function exportsOf(file) {
  const program = ts.createProgram([file], { noResolve: true, noLib: true, types: [], allowJs: true });
  const checker = program.getTypeChecker();
  const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  return symbols.filter(({ flags }) => !(flags & ts.SymbolFlags.Type)).map(({ name }) => name);
}

/** The URL of a page or route file. */
const pathOf = (file, metalake) =>
  file
    .replace(/^app|\/\(.*?\)|\/(page|route)(\.\w+)?$/g, '')
    .replace('[metalake]', metalake)
    .replace(/\[+[^\]]+\]+/g, 'x') || '/';

let metalake;
test.beforeEach(async ({ load }) => {
  ({ metalake } = await load({ users: [{ name: 'x' }, { name: 'classified' }], tags: [{ name: 'classified' }] }));
});

/** Those of the requests, each a method and a path, to which any stranger gets anything but 401. */
async function answering(server, requests) {
  const found = [];
  for (const request of requests) {
    const [method, path] = request.split(' ');
    for (const headers of STRANGERS) {
      const { status } = await exchange(server.url, method, path, headers, /^P/.test(method) ? {} : undefined);
      if (status !== 401) found.push(`${request}: ${status}`);
    }
  }
  return found;
}

test('no route of the API answers without a sign-in', async ({ server, admin }) => {
  // The route table, as the running server has it.
  const requests = closed(admin.contract.operations.map(({ method, path }) => `${method.toUpperCase()} ${path}`));
  expect(requests).toContain('PUT /api/metalakes/{metalake}/bundle');
  const filled = requests.map((request) => request.replace('{metalake}', metalake).replace(/\{\w+\}/g, 'x'));
  expect(await answering(server, filled)).toEqual([]);
  expect(await answering(server, ['GET /api/health/ready'])).toHaveLength(STRANGERS.length);
});

test('no route file, and no view of the console, answers without a sign-in', async ({ server }) => {
  const requests = [
    ...closed(SOURCES.filter((file) => /^app\/(.*\/)?route\./.test(file))).flatMap((file) => {
      const methods = exportsOf(file).filter((name) => METHODS.test(name));
      expect(methods, file).not.toEqual([]);
      return methods.map((method) => `${method} ${pathOf(file, metalake)}`);
    }),
    ...closed(api.routes.map(({ method, path }) => `${method} ${path.replace(/:[^/]+/g, 'x')}`)),
    ...Object.keys(VIEWS).map((view) => `POST /api/console/${view}`),
  ];
  expect(requests).toContain('GET /api/console/download');
  expect(
    await answering(
      server,
      requests.map((request) => `${request}?metalake=${metalake}`),
    ),
  ).toEqual([]);
});

test('no server action answers without a sign-in', async ({ server }) => {
  const manifest = JSON.parse(read(`${process.env.NEXT_DIST_DIR || '.next'}/server/server-reference-manifest.json`));
  const built = new Map(
    Object.entries(manifest.node).map(([id, { filename, exportedName, workers }]) => [
      `${filename} ${exportedName}`,
      { id, page: Object.keys(workers)[0] },
    ]),
  );
  // Only the build knows an action's id. It also has those that are declared inside a function.
  const declared = SOURCES.filter((file) => /^['"]use server['"]/m.test(read(file))).flatMap((file) =>
    exportsOf(file).map((name) => `${file} ${name}`),
  );
  expect(declared).toContain('app/m/[metalake]/actions.ts write');
  expect(declared.filter((name) => !built.has(name))).toEqual([]);

  for (const name of closed([...built.keys()])) {
    const { id, page } = built.get(name);
    for (const stranger of STRANGERS) {
      const headers = { ...stranger, 'next-action': id, 'Content-Type': 'text/plain' };
      const { body } = await exchange(server.url, 'POST', pathOf(page, metalake), headers, [metalake, 'x', 'x', 'x']);
      expect(body, name).toContain('{"failure":{"kind":"unauthenticated"');
    }
  }
});

test('no page holds anything of a metalake without a sign-in', async ({ server }) => {
  const pages = SOURCES.filter((file) => /^app\/(.*\/)?page\./.test(file));
  expect(pages).toContain('app/m/[metalake]/people/page.tsx');
  for (const page of pages) {
    const { status, body } = await exchange(server.url, 'GET', pathOf(page, metalake), {});
    expect(status, page).toBeLessThan(400);
    expect(body, page).not.toMatch(/classified|\\"(viewer|taken)\\"/);
  }
});
