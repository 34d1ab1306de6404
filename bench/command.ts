import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ROOT } from '@/lib/store/root';
import { waitFor } from './job';

/** What an installed `tagwarden` runs. In a checkout the bin first hashes the sources, to see if they have changed. */
export const COMMAND = join(ROOT, 'dist/cli/main.js');

/** Times the command from its start until all that it printed has been read. */
export async function runCommand(...args: string[]): Promise<{ time: number; output: string }> {
  let output = '';
  const time = await waitFor(async () => {
    const child = spawn(process.execPath, [COMMAND, ...args], { stdio: ['ignore', 'pipe', 'inherit'] });
    const [printed, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]);
    if (status !== 0) throw new Error(`tagwarden ${args[0]} ended with status ${status}.`);
    output = printed;
  });
  return { time, output };
}
