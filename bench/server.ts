/** A production server and a client that is its administrator. */
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { openSync, readFileSync } from 'node:fs';
import { Agent, type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { createDraft } from '@/lib/services/drafts';
import { Requester } from '@/lib/services/requester';
import { ADMINISTRATOR } from '@/lib/store';
import { COMMAND } from './command';
import { filledDatabase, withStore } from './database';
import { fileOf } from './job';
import { editsOf, joinings, METALAKE, untaggedTables } from './world';

export const API = `/api/metalakes/${METALAKE}`;

export interface Server {
  readonly url: string;
  /** The administrator's password, and also their token. */
  readonly secret: string;
  /** The body of the reply. Throws unless its status is 200. */
  send(method: string, path: string, body?: string, token?: string): Promise<string>;
  view(name: string, params: object): Promise<string>;
  /** A token that is looked up in the database, as an engine's is. The administrator's is not. */
  userToken(): Promise<string>;
  residentBytes(): number;
  stop(): Promise<unknown>;
}

export interface Material {
  /** Of drafts that take the workload's edits in turn, each with the name of its edit. */
  readonly drafts: { edit: string; id: number }[];
  readonly untagged: string[];
  readonly joinings: { group: string; name: string }[];
}

/** Only the console's own actions make drafts, so these are put straight into the store. */
const prepare = (url: string, drafts: number): Promise<Material> =>
  withStore({ url }, async (store) => {
    const requester = await Requester.open(ADMINISTRATOR, METALAKE, store);
    const { live } = requester;
    const edits = Object.entries(editsOf(live.state));
    const made: Material['drafts'] = [];
    while (made.length < drafts) {
      for (const [edit, changes] of edits.slice(0, drafts - made.length))
        made.push({ edit, id: await createDraft(requester, edit, { message: edit, changes }) });
    }
    // The first of each is in the drafts.
    return { drafts: made, untagged: untaggedTables(live.state).slice(1), joinings: joinings(live.state).slice(1) };
  });

export async function startServer(drafts: number): Promise<Server & Material> {
  const database = await filledDatabase();
  return { ...(await prepare(database, drafts)), ...(await serve({ DATABASE_URL: database })) };
}

/** The resident memory of a process and of all that descend from it. */
function residentBytesOf(root: number): number {
  const processes = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number) as [id: number, parent: number, kibibytes: number]);
  const tree = new Set([root]);
  for (const member of tree) for (const [id, parent] of processes) if (parent === member) tree.add(id);
  return processes.reduce((sum, [id, , kibibytes]) => sum + (tree.has(id) ? 1024 * kibibytes : 0), 0);
}

export async function serve(env: Record<string, string>, ...args: string[]): Promise<Server> {
  const secret = randomUUID();
  const log = fileOf(`server-${randomUUID()}.log`);
  const child = spawn(process.execPath, [COMMAND, 'serve', '--port', '0', ...args], {
    env: {
      NODE_ENV: 'production',
      ...env,
      TAGWARDEN_ADMIN_PASSWORD: secret,
      TAGWARDEN_ADMIN_TOKEN: secret,
      TAGWARDEN_ENCRYPTION_SECRET: secret,
    },
    stdio: ['ignore', 'pipe', openSync(log, 'w')],
  });
  let url = '';
  for await (const line of createInterface(child.stdout!)) if ((url = /ready at (\S+)/.exec(line)?.[1] ?? '')) break;
  if (!url) throw new Error(`The server did not start: ${readFileSync(log, 'utf8')}`);

  const agent = new Agent({ keepAlive: true, timeout: 2000 });
  const send: Server['send'] = async (method, path, body, token = secret) => {
    const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
    const sent = request(url + path, { agent, headers, method }).end(body);
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    const reply = await text(response);
    if (response.statusCode !== 200) throw new Error(`${path} gave ${response.statusCode}: ${reply.slice(0, 200)}`);
    return reply;
  };
  return {
    url,
    secret,
    send,
    view: (name, params) => send('POST', `/api/console/${name}?metalake=${METALAKE}`, JSON.stringify(params)),
    userToken: async () => JSON.parse(await send('POST', `${API}/users/user0/tokens`, '{"name":"bench"}')).token,
    residentBytes: () => residentBytesOf(child.pid!),
    stop: () => {
      agent.destroy();
      child.kill();
      return once(child, 'exit');
    },
  };
}
