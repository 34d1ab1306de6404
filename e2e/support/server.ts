import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { APIRequestContext, Response } from '@playwright/test';
import { copyMigratedDatabase } from '../../test/empty-database';
import { QUICK_WASM } from '../../test/node-flags.js';

const BIN = fileURLToPath(new URL('../../bin/tagwarden.js', import.meta.url));
const CHEAP_HASHES = `--import=${new URL('../../test/cheap-hashes.js', import.meta.url)}`;

export const ADMIN_PASSWORD = 'a password for tests';

export interface ServerOptions {
  /** The path of a bundle to load. */
  readonly bundle?: string;
  /** By default a new temporary folder, and any free port. */
  readonly data?: string;
  readonly port?: number;
  /** Leaves the temporary folder bare, so that the server initialises its database, which takes seconds. */
  readonly isFirstStart?: boolean;
  /** Laid over `TAGWARDEN_ADMIN_PASSWORD=ADMIN_PASSWORD`. An empty value unsets. */
  readonly env?: Readonly<Record<string, string>>;
  /** Starts another command than this checkout's. */
  readonly run?: (args: string[], options: { env: NodeJS.ProcessEnv }) => ChildProcess;
}

/** The user's own settings, above all their database, must not reach a server under test. */
const cleanEnv = (): NodeJS.ProcessEnv =>
  Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(DATABASE_URL$|PORT$|TAGWARDEN_|NEXTAUTH_)/.test(name)),
  ) as NodeJS.ProcessEnv;

/** The production server, run through the real command. */
export class TestServer {
  readonly data: string;
  /** Stays the same across restarts. */
  url = '';
  /** What the latest process has printed, on both streams. */
  output = '';
  private child?: ChildProcess;
  private ended: Promise<number | null> = Promise.resolve(null);

  constructor(private readonly options: ServerOptions = {}) {
    this.data = options.data ?? mkdtempSync(join(tmpdir(), 'tagwarden-e2e-'));
    if (!options.data && !options.isFirstStart && !options.env?.DATABASE_URL) copyMigratedDatabase(this.data);
  }

  /** Resolves when it is ready, or with its exit status if it ends first. */
  launch(env = this.options.env): Promise<'ready' | number | null> {
    const { bundle, port = 0, isFirstStart } = this.options;
    const flags = isFirstStart ? [] : [...QUICK_WASM, CHEAP_HASHES];
    const run = this.options.run ?? ((args, options) => spawn(process.execPath, [...flags, BIN, ...args], options));
    const args = ['serve', '--data', this.data, '--port', this.url ? new URL(this.url).port : String(port)];
    const child = run([...args, ...(bundle ? ['--bundle', bundle] : [])], {
      env: { ...cleanEnv(), TAGWARDEN_ADMIN_PASSWORD: ADMIN_PASSWORD, ...env },
    });
    const abandon = (): boolean => child.kill();
    process.once('exit', abandon);
    this.child = child;
    this.output = '';
    this.ended = new Promise((resolve) => child.once('close', resolve));
    void this.ended.then(() => process.off('exit', abandon));
    return new Promise((resolve) => {
      void this.ended.then(resolve);
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding('utf8').on('data', (text: string) => {
          this.output += text;
          const url = /ready at (\S+)\n/.exec(this.output)?.[1];
          if (!url) return;
          this.url = url;
          resolve('ready');
        });
      }
    });
  }

  async start(env = this.options.env): Promise<void> {
    if ((await this.launch(env)) !== 'ready') throw new Error(`The server did not start:\n${this.output}`);
  }

  /** The id of the worker process. */
  get worker(): number {
    return Number(execFileSync('pgrep', ['-P', String(this.child.pid), '-f', 'worker.js']));
  }

  /** Gives the exit status. The data stays. */
  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.child?.kill(signal);
    return this.ended;
  }

  async kill(): Promise<void> {
    await this.stop('SIGKILL');
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Stops it, and deletes the data folder if it was a temporary one. */
  async dispose(): Promise<void> {
    await this.stop();
    if (!this.options.data) rmSync(this.data, { recursive: true, force: true });
  }
}

export async function startServer(options?: ServerOptions): Promise<TestServer> {
  const server = new TestServer(options);
  await server.start();
  return server;
}

/** Sends what the sign-in form sends. `request` keeps the session. */
export async function sendPassword(request: APIRequestContext, url: string, password: string, username = 'admin') {
  const { csrfToken } = await (await request.get(`${url}/api/auth/csrf`)).json();
  return request.post(`${url}/api/auth/callback/credentials`, {
    form: { csrfToken, username, password, json: 'true' },
  });
}

/** Empty for a reply that was cut short, and for the event stream, which never ends. */
export const textOf = async (response: Response): Promise<string> =>
  response.request().resourceType() === 'eventsource' ? '' : response.text().catch(() => '');

/** Calls a server action as a page would, with the session that `request` keeps. Gives the reply's text. */
export async function act(request: APIRequestContext, pageUrl: string, name: string, ...args: unknown[]) {
  const manifest = `${process.env.NEXT_DIST_DIR || '.next'}/server/server-reference-manifest.json`;
  const actions = Object.entries(JSON.parse(readFileSync(manifest, 'utf8')).node);
  const [id] = actions.find(([, { exportedName }]) => exportedName === name);
  return (await request.post(pageUrl, { headers: { 'next-action': id }, data: JSON.stringify(args) })).text();
}

/** Settings under which a server reports what it reaches for, and the distinct things that it has reported. */
export const WATCH_OUTGOING = { NODE_OPTIONS: `--import=${new URL('outgoing.js', import.meta.url)}` };
export const outgoingOf = ({ output }: TestServer): string[] =>
  [...new Set(output.match(/(?<=^outgoing: ).*/gm))]
    .filter((place) => !output.includes(`listening: ${place}\n`))
    .sort();
