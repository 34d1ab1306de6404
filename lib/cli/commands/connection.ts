import { text } from 'node:stream/consumers';
import type { ConnectionSummary } from '../../model/connections';
import { ENGINES } from '../../model/engines';
import { Refusal } from '../../model/faults';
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

function lineOf({ name, kind, url, hasPassword, passwordVariable, catalog }: ConnectionSummary): string {
  const password = passwordVariable ? `password in ${passwordVariable}` : hasPassword ? 'password kept' : 'no password';
  return `${name}: ${ENGINES[kind].name} at ${url}, ${password}${catalog ? `, as the catalog ${catalog}` : ''}`;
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

async function set(name: string, url: string, options: SetOptions): Promise<void> {
  const { passwordStdin, passwordVariable, catalog, check } = options;
  const route = routeOf(name);
  const password = passwordStdin ? (await text(process.stdin)).replace(/\r?\n$/, '') : undefined;
  const body = JSON.stringify({ url, password, passwordVariable, catalog });
  const client = new Client(options.metalake);
  const connection = await client.field<ConnectionSummary>('PUT', route, 'connection', { check }, body);
  return respond(
    { json: () => [JSON.stringify({ connection })], text: () => [`Saved ${lineOf(connection)}`] },
    options,
  );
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
    .examples('connection set shop postgresql://reader@db/shop --password-stdin', 'connection list');
  const verb = (usage: string, description: string): Command =>
    parent.command(usage).description(description).withServerOptions();
  verb('list', 'list them, without their passwords').action(list);
  verb('set <name> <url>', 'try a PostgreSQL or Trino URL, and save it under a name')
    .option('--password-stdin', 'read the password from standard input')
    .option('--password-variable <name>', "the variable of the server's environment that holds the password")
    .option('--catalog <name>', 'our name for the database, or for the Trino catalog that the URL names')
    .option('--no-check', 'save it without trying it')
    .action(set);
  verb('delete <name>', 'forget one; what was imported from it stays').action(remove);
}
