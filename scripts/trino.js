// A throw-away Trino on loopback, with file-based access control. Run alone, it stays up for tests to share.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, openSync, readFileSync } from 'node:fs';
import { realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { freePort } from './postgres.js';
import { findProgram } from './project.js';

/** Where `.ci/run` installs it. Outside the project, as it is 1.4 GB and no tool of ours should read it. */
export const TRINO_CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tagwarden', 'trino');

const PLUGINS = ['iceberg', 'memory', 'postgresql', 'tpch'];
const START_SECONDS = 300;

/** How long Trino keeps the rules that it has read. */
export const REFRESH_MS = 200;

/** For a short run on few cores: only the quick compiler, and one collector thread. */
const JVM = [
  '-Xms1G',
  '-Xmx1G',
  '-XX:TieredStopAtLevel=1',
  '-XX:ReservedCodeCacheSize=256M',
  '-XX:+UseSerialGC',
  '-XX:-UsePerfData',
  '-XX:+ExitOnOutOfMemoryError',
  '-Djdk.attach.allowAttachSelf=true',
  '-Dfile.encoding=UTF-8',
  '-Duser.timezone=UTC',
];

/** Its folder and the Java to run it with. TRINO_HOME is an unpacked server, or a conda environment that holds one. */
export function findTrino() {
  const launcher = findProgram(['trino-server']);
  const places = process.env.TRINO_HOME
    ? [process.env.TRINO_HOME]
    : [TRINO_CACHE, launcher && dirname(dirname(launcher))];
  for (const place of places.flatMap((place) => (place ? resolve(place) : []))) {
    const home = [join(place, 'opt', 'trino-server'), place].find((home) => existsSync(join(home, 'plugin', 'memory')));
    const java = findProgram(['java'], [join(place, 'bin')]);
    if (home && java) return { home, java };
  }
}

/** @type {(folder: string, home: string, port: number) => void} */
function configure(folder, home, port) {
  for (const made of ['etc', 'plugin', 'rules']) mkdirSync(join(folder, made));
  for (const plugin of PLUGINS) symlinkSync(join(home, 'plugin', plugin), join(folder, 'plugin', plugin));
  /** @type {(name: string, ...lines: string[]) => void} */
  const write = (name, ...lines) => writeFileSync(join(folder, name), `${lines.join('\n')}\n`);
  write(
    'etc/config.properties',
    'node.environment=test',
    'node.bind-ip=127.0.0.1',
    'node.internal-address=127.0.0.1',
    `http-server.http.port=${port}`,
    'http-server.log.enabled=false',
    `discovery.uri=http://127.0.0.1:${port}`,
    'plugin.dir=plugin',
    'catalog.management=dynamic',
    'catalog.store=memory',
    'hide-inaccessible-columns=true',
    'web-ui.enabled=false',
    'query.max-history=10',
    'query.min-expire-age=10s',
    'task.concurrency=1',
    // Trino goes over its finished tasks five times a second, which soon takes more time than the queries.
    'task.info.max-age=5s',
    'query.max-hash-partition-count=1',
    'query.min-hash-partition-count=1',
    'query.execution-policy=all-at-once',
    'enable-dynamic-filtering=false',
    'log.levels-file=etc/log.properties',
  );
  write('etc/log.properties', 'io.trino=WARN', 'io.airlift=WARN', 'Bootstrap=WARN');
  write(
    'etc/access-control.properties',
    'access-control.name=file',
    'security.config-file=rules/rules.json',
    `security.refresh-period=${REFRESH_MS}ms`,
  );
  write('rules/rules.json', '{}');
  write('url', `http://127.0.0.1:${port}`);
}

/**
 * The address and the rules file of the Trino that runs in `folder`.
 * @param {string} folder
 */
export const trinoIn = (folder) => ({
  url: readFileSync(join(folder, 'url'), 'utf8').trim(),
  rulesFile: join(folder, 'rules', 'rules.json'),
});

/**
 * It takes queries a moment before it has a node to run them on.
 * @param {string} url
 */
async function canRun(url) {
  const headers = { 'X-Trino-User': 'admin' };
  /** @type {(address: string, init?: RequestInit) => Promise<{ starting?: boolean, nextUri?: string, error?: object }>} */
  const get = (address, init) => fetch(address, { headers, ...init }).then((response) => response.json());
  try {
    if ((await get(`${url}/v1/info`)).starting) return false;
    let page = await get(`${url}/v1/statement`, { method: 'POST', body: 'SELECT * FROM system.runtime.nodes' });
    while (page.nextUri) page = await get(page.nextUri);
    return !page.error;
  } catch {
    return false;
  }
}

/** Resolves to its `folder` and `remove` once it answers. Nothing if Trino is not installed. */
export async function launchTrino() {
  const found = findTrino();
  if (!found) return undefined;
  const folder = mkdtempSync(join(tmpdir(), 'tagwarden-trino-'));
  configure(folder, found.home, await freePort());
  const log = openSync(join(folder, 'log'), 'w');
  const args = [...JVM, '-Dconfig=etc/config.properties', '-cp', join(found.home, 'lib', '*')];
  const server = spawn(found.java, [...args, 'io.trino.server.TrinoServer'], {
    cwd: folder,
    stdio: ['ignore', log, log],
  });
  const remove = () => {
    server.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true });
  };
  process.once('exit', remove);
  const deadline = Date.now() + START_SECONDS * 1000;
  while (!(await canRun(trinoIn(folder).url))) {
    if (server.exitCode !== null || server.signalCode || Date.now() > deadline) {
      const said = readFileSync(join(folder, 'log'), 'utf8').slice(-4000);
      remove();
      throw new Error(`Trino did not start. Its log ends:\n${said}`);
    }
    await sleep(500);
  }
  return { folder, remove };
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit());
  const trino = await launchTrino();
  if (!trino) throw new Error('Trino is not installed. See docs/development.md.');
  console.log(`Trino is at ${trinoIn(trino.folder).url}. For tests to use it:\nexport TEST_TRINO=${trino.folder}`);
}
