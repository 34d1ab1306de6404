import { text } from 'node:stream/consumers';
import type { ConnectionInput, ConnectionSummary } from '../../model/connections';
import { ENGINES } from '../../model/engines';
import { entitlementsInWords } from '../../model/entitlements';
import { Refusal } from '../../model/faults';
import { notFound } from '../../model/nearest';
import { quote } from '../../model/values';
import type { Command } from '../command';
import { respond } from '../output';
import { Client, type ServerOptions } from '../remote/client';

interface SetOptions extends ServerOptions {
  readonly passwordStdin?: boolean;
  readonly passwordVariable?: string;
  readonly catalog?: string;
  readonly check: boolean;
}

interface EntitlementOptions extends ServerOptions {
  readonly userColumn?: string;
  readonly column?: readonly string[];
  readonly remove?: boolean;
  readonly check: boolean;
}

function lineOf({
  name,
  kind,
  url,
  hasPassword,
  passwordVariable,
  catalog,
  entitlements = [],
}: ConnectionSummary): string {
  const tables = entitlements.map((table) => `; entitlements in ${entitlementsInWords(table)}`).join('');
  const password = passwordVariable ? `password in ${passwordVariable}` : hasPassword ? 'password kept' : 'no password';
  return `${name}: ${ENGINES[kind].name} at ${url}, ${password}${catalog ? `, as the catalog ${catalog}` : ''}${tables}`;
}

function routeOf(name: string): string {
  // Not quoted: with the arguments swapped it is a URL, which may hold a password.
  if (/^\.{0,2}$|:\/\//.test(name)) throw new Refusal('invalid', 'Give the name first, such as "warehouse".');
  return `/connections/${encodeURIComponent(name)}`;
}

async function list(options: ServerOptions): Promise<void> {
  const client = new Client(options.metalake);
  const connections = await client.field<ConnectionSummary[]>('GET', '/connections', 'connections');
  const lines = connections.length > 0 ? connections.map(lineOf) : ['There is no connection.'];
  return respond({ json: () => [JSON.stringify({ connections })], text: () => lines }, options);
}

async function save(route: string, input: ConnectionInput, options: SetOptions | EntitlementOptions): Promise<void> {
  const [body, { check }] = [JSON.stringify(input), options];
  const client = new Client(options.metalake);
  const connection = await client.field<ConnectionSummary>('PUT', route, 'connection', { check }, body);
  return respond(
    { json: () => [JSON.stringify({ connection })], text: () => [`Saved ${lineOf(connection)}`] },
    options,
  );
}

async function set(name: string, url: string, options: SetOptions): Promise<void> {
  const { passwordStdin, passwordVariable, catalog } = options;
  const route = routeOf(name);
  const password = passwordStdin ? (await text(process.stdin)).replace(/\r?\n$/, '') : undefined;
  return save(route, { url, password, passwordVariable, catalog }, options);
}

async function setEntitlements(name: string, table: string, options: EntitlementOptions): Promise<void> {
  const { userColumn, column = [], remove } = options;
  const route = routeOf(name);
  if (remove ? userColumn || column.length > 0 : !userColumn || column.length === 0)
    throw new Refusal('invalid', 'Give either --user-column and at least one --column, or --remove.');
  const all = await new Client(options.metalake).field<ConnectionSummary[]>('GET', '/connections', 'connections');
  const connection = all.find((each) => each.name === name.normalize());
  if (!connection)
    throw new Refusal(
      'missing',
      notFound(
        'connection',
        name,
        all.map((each) => each.name),
      ),
    );
  const { url, catalog, entitlements: old = [] } = connection;
  const entitlements = old.filter((each) => each.table !== table.normalize());
  if (remove && entitlements.length === old.length)
    throw new Refusal(
      'missing',
      notFound(
        'entitlement table',
        table,
        old.map((each) => each.table),
      ),
    );
  const columns = column.map((text) => text.split(/=(.*)/s)).map(([column = '', attribute]) => ({ column, attribute }));
  if (userColumn) entitlements.push({ table, userColumn, columns });
  return save(route, { url, catalog, entitlements }, options);
}

async function remove(name: string, options: ServerOptions): Promise<void> {
  const route = routeOf(name);
  const deleted = await new Client(options.metalake).field<boolean>('DELETE', route, 'deleted');
  const line = deleted ? `Deleted the connection ${quote(name)}.` : `There is no connection ${quote(name)}.`;
  return respond({ yes: deleted, json: () => [JSON.stringify({ deleted })], text: () => [line] }, options);
}

export function registerConnection(program: Command): void {
  const parent = program
    .command('connection')
    .description('set up the databases that a server imports from')
    .examples(
      'connection set shop postgresql://reader@db/shop --password-stdin',
      'connection entitlements shop hr.user_regions --user-column login --column region',
      'connection list',
    );
  const verb = (usage: string, description: string): Command =>
    parent.command(usage).description(description).withServerOptions();
  verb('list', 'list them, without their passwords').action(list);
  verb('set <name> <url>', 'try a PostgreSQL or Trino URL, and save it under a name')
    .option('--password-stdin', 'read the password from standard input')
    .option('--password-variable <name>', "the variable of the server's environment that holds the password")
    .option('--catalog <name>', 'our name for the database, or for the Trino catalog that the URL names')
    .option('--no-check', 'save it without trying it')
    .action(set);
  verb('entitlements <name> <table>', "have its imports read a table or view into users' attributes")
    .option('--user-column <column>', "the column that holds a login or a user's name")
    .option(
      '--column <column[=attribute]>',
      'a column of values; give it once for each',
      (text: string, all: string[] = []) => [...all, text],
    )
    .option('--remove', 'stop reading it; the next import takes its values back')
    .option('--no-check', 'save it without trying it')
    .action(setEntitlements);
  verb('delete <name>', 'forget one; what was imported from it stays').action(remove);
}
