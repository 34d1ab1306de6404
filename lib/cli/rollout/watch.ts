import { resolve } from 'node:path';
import { isRefusal } from '../../model/faults';
import { formatTime } from '../../model/time';
import { counted } from '../../model/values';
import { printable, respond, warn } from '../output';
import { confirm } from '../remote/confirm';
import { fileFor, type RolloutOptions } from './options';
import { RemoteTarget } from './remote';
import { RulesFile } from './rules-file';
import { noticeLines } from './text';
import { Watcher, type WatchEvent } from './watcher';

/** A line of its own each time: `respond` is for one answer. */
const print = (line: string): void => void process.stdout.write(`${printable(line)}\n`);

function tell(event: WatchEvent, file: string, json?: boolean): void {
  const at = formatTime(Date.now());
  if (event.event === 'written') {
    const { revision, steps, skipped, reports } = event.rollout;
    if (json)
      return print(JSON.stringify({ event: 'written', at, file, revision, rules: steps.length, skipped, reports }));
    print(`${at} Revision ${revision}: ${counted(steps.length, 'rule')} written to ${file}.`);
    return noticeLines(event.rollout).filter(Boolean).forEach(print);
  }
  if (json) print(JSON.stringify({ ...event, at }));
  const closing =
    event.event === 'failed' && event.closesAt ? ` The rules may be stale. Access closes at ${event.closesAt}.` : '';
  warn(`${at} ${event.event === 'note' ? 'warning' : 'ERROR'}: ${event.message}${closing}`);
}

/**
 * A server that is down, refuses the token or has lost the target must not keep it from starting, or nothing would
 * close the rules that are there.
 */
export async function fileToWatch(remote: RemoteTarget, options: RolloutOptions): Promise<string | undefined> {
  try {
    return fileFor((await remote.get(AbortSignal.timeout(10_000))).target, options);
  } catch (error) {
    const file = options.rulesFile && new RulesFile(resolve(options.rulesFile), remote);
    if (file && isRefusal(error) && (error.kind === 'unavailable' || (await file.mayHoldRules()))) return file.path;
    warn('ERROR: The watch has not started, so any rules that were written before stay in force.');
    throw error;
  }
}

export async function watch(name: string, options: RolloutOptions): Promise<void> {
  const remote = new RemoteTarget(name, options.metalake);
  const file = await fileToWatch(remote, options);
  if (!file || (!options.yes && !(await confirm(`Write the rules to ${file} now, and at every change from now on?`))))
    return respond({ yes: false, json: () => [], text: () => ['Nothing was changed.'] }, options);
  // A reader of its log that leaves must not end it.
  process.stdout.on('error', () => {});
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      warn(`warning: Stopped. ${file} stays as it is, and follows no revision or expiry until this runs again.`);
      process.exit(0);
    });
  }
  const watcher = new Watcher(remote, new RulesFile(file, remote), options.maxAge, (event) =>
    tell(event, file, options.json),
  );
  await watcher.run();
}
