import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import type { ConnectionSummary } from '../../model/connections';
import { ENGINES } from '../../model/engines';
import { Refusal } from '../../model/faults';
import { quote } from '../../model/values';
import { examples } from '../options';
import { respond } from '../output';
import { Client, type Query, type ServerOptions, withServerOptions } from '../remote/client';

interface SetOptions extends ServerOptions {
  readonly passwordStdin?: boolean;
  readonly passwordVariable?: string;
  readonly catalog?: string;
  readonly check: boolean;
}

function lineOf({ name, kind, url, hasPassword, passwordVariable, catalog }: ConnectionSummary): string {
  const password = passwordVariable ? `password in ${passwordVariable}` : hasPassword ? 'password kept' : 'no password';
  return `${name}: ${ENGINES[kind].name} at ${url}, ${password}${catalog ? `, as the catalog ${catalog}` : ''}`;
}

function routeOf(name: string): string {
  // Not quoted: with the arguments swapped it is a URL, which may hold a password.
  if (/^\.{0,2}$|:\/\//.test(name)) throw new Refusal('invalid', 'Give the name first, such as "warehouse".');
  return `/connections/${encodeURIComponent(name)}`;
}

async function call<T>(
  options: ServerOptions,
  method: string,
  route: string,
  field: string,
  query?: Query,
  body?: string,
): Promise<T> {
  const client = new Client();
  const metalake = await client.metalake(options.metalake);
  return (await client.within<Record<string, T>>(metalake, method, route, [field], query, body))[field] as T;
}

async function list(options: ServerOptions): Promise<void> {
  const connections = await call<ConnectionSummary[]>(options, 'GET', '/connections', 'connections');
  const lines = connections.length > 0 ? connections.map(lineOf) : ['There is no connection.'];
  return respond({ json: () => [JSON.stringify({ connections })], text: () => lines }, options);
}

async function set(name: string, url: string, options: SetOptions): Promise<void> {
  const { passwordStdin, passwordVariable, catalog, check } = options;
  const route = routeOf(name);
  const password = passwordStdin ? (await text(process.stdin)).replace(/\r?\n$/, '') : undefined;
  const body = JSON.stringify({ url, password, passwordVariable, catalog });
  const connection = await call<ConnectionSummary>(options, 'PUT', route, 'connection', { check }, body);
  return respond(
    { json: () => [JSON.stringify({ connection })], text: () => [`Saved ${lineOf(connection)}`] },
    options,
  );
}

async function remove(name: string, options: ServerOptions): Promise<void> {
  const deleted = await call<boolean>(options, 'DELETE', routeOf(name), 'deleted');
  const line = deleted ? `Deleted the connection ${quote(name)}.` : `There is no connection ${quote(name)}.`;
  return respond({ yes: deleted, json: () => [JSON.stringify({ deleted })], text: () => [line] }, options);
}

export function registerConnection(program: Command): void {
  const parent = program
    .command('connection')
    .description('set up the databases that a server imports from')
    .addHelpText(
      'after',
      examples('connection set shop postgresql://reader@db/shop --password-stdin', 'connection list'),
    );
  const verb = (usage: string, description: string): Command =>
    withServerOptions(parent.command(usage).description(description));
  verb('list', 'list them, without their passwords').action(list);
  verb('set <name> <url>', 'try a PostgreSQL or Trino URL, and save it under a name')
    .option('--password-stdin', 'read the password from standard input')
    .option('--password-variable <name>', "the variable of the server's environment that holds the password")
    .option('--catalog <name>', 'our name for the database, or for the Trino catalog that the URL names')
    .option('--no-check', 'save it without trying it')
    .action(set);
  verb('delete <name>', 'forget one; what was imported from it stays').action(remove);
}
