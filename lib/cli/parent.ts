/**
 * Node ends a process whose heap is full, and nothing in that process can catch it. Nor does a worker thread's limit
 * survive one huge allocation. So the command runs in a child process, and this parent turns its crash into a refusal.
 */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import type { ChildSettings, Read } from './child';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
const V8_OUT_OF_MEMORY = /out of memory|\bOOM\b|invalid size error/;

/** A shell gives `<(git show …)` as such a path, which the child can open only if it has the same descriptor. */
const descriptorsIn = (args: readonly string[]): number[] =>
  args.flatMap((arg) => {
    const [path, fd] = /\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(arg) ?? [];
    return path && existsSync(path) ? [Number(fd)] : [];
  });

/** Runs `script` with this process's arguments and streams, and ends as it does. */
export async function runInChild(script: URL, tooLarge: readonly number[] = []): Promise<void> {
  const given = process.argv.slice(2);
  const shared = [0, 1, ...descriptorsIn(given)];
  const stderr = Math.max(2, ...shared) + 1;
  const stdio = Array.from({ length: stderr }, (_, fd) => (fd === 2 ? 'pipe' : shared.includes(fd) ? fd : 'ignore'));
  const args = given.map((arg) => arg.replace(/(?<=^|=)\/dev\/(stderr|fd\/2)$/, `/dev/fd/${stderr}`));
  const child = fork(script, args, {
    stdio: [...stdio, 2, 'ipc'],
    env: { ...process.env, TAGWARDEN_CHILD: JSON.stringify({ stderr, tooLarge } satisfies ChildSettings) },
  });

  const reads: (Read | null)[] = [];
  let crashReport = '';
  child.on('message', (read: Read | null) => reads.push(read));
  child.stderr?.on('data', (chunk) => (crashReport += chunk));
  const passOn = (signal: NodeJS.Signals): void => void child.kill(signal);
  for (const signal of SIGNALS) process.on(signal, passOn);
  const [status, signal] = (await once(child, 'close')) as [number | null, NodeJS.Signals | null];
  for (const signal of SIGNALS) process.off(signal, passOn);

  if (status === 0 || !V8_OUT_OF_MEMORY.test(crashReport)) {
    if (crashReport) process.stderr.write(crashReport);
    // A signal that this process ignores must not leave it with the status of a yes.
    process.exitCode = status ?? 2;
    if (signal) process.kill(process.pid, signal);
    return;
  }
  // Another child finds the faults of the other files, unless one is a pipe, which cannot be read twice.
  const last = reads.at(-1);
  const isPipe = (read: Read | null): boolean =>
    read !== null && existsSync(read.file) && !statSync(read.file).isFile();
  if (last && !reads.some(isPipe)) return runInChild(script, [...tooLarge, last.number]);
  const [{ EXIT, warn }, { outOfMemory }] = await Promise.all([import('./output'), import('../server/memory')]);
  warn(last ? `${last.file}: ${outOfMemory()}` : outOfMemory());
  process.exitCode = EXIT.badInput;
}
