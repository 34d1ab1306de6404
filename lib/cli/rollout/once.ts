import { setTimeout } from 'node:timers/promises';
import type { WireRollout } from '../../server/rest/routes/targets';
import { Refusal } from '../../model/faults';
import { stepNoun } from '../../model/targets';
import { counted } from '../../model/values';
import { jsonWithList } from '../../reports/json-lines';
import { respond, say, warn } from '../output';
import { confirm } from '../remote/confirm';
import { fileFor, type RolloutOptions } from './options';
import { RemoteTarget } from './remote';
import { READ_WITHIN_MS, RulesFile, trustAt } from './rules-file';
import { faultLines, faultsOf, noticeLines, previewLines, viewLines } from './text';

async function install(remote: RemoteTarget, file: RulesFile, rollout: WireRollout): Promise<void> {
  const { notes } = await file.install(rollout).catch(async (error: Error) => {
    await remote.failed(error.message);
    throw error;
  });
  notes.forEach(warn);
}

/** The first rules only let Tagwarden list Trino's tables. Those that give access follow when Trino has read them. */
async function afterProvisional(remote: RemoteTarget, file: RulesFile): Promise<WireRollout> {
  for (const until = Date.now() + READ_WITHIN_MS; Date.now() < until; await setTimeout(500)) {
    const rollout = await remote.rollout({ dryRun: true });
    if (!rollout.isProvisional) return rollout;
  }
  throw file.unread();
}

async function writeRules(
  remote: RemoteTarget,
  file: RulesFile,
  seen: WireRollout,
  { remove, yes, json }: RolloutOptions,
): Promise<WireRollout> {
  const { target } = await remote.get();
  if (!yes && !remove && target.digest !== seen.digest)
    throw new Refusal('stale', 'The rules have changed since they were shown, so nothing was written. Run it again.');
  // Whoever may not tell the server may not write.
  await remote.written(seen, { dryRun: true });
  await install(remote, file, seen);
  if (seen.isProvisional && !yes) return seen;
  const rollout = seen.isProvisional ? await afterProvisional(remote, file) : seen;
  if (rollout !== seen) {
    await install(remote, file, rollout);
    if (!json) await say(noticeLines(rollout));
  }
  await file.keep(trustAt(Date.now(), target.nextChange));
  await remote.written(rollout).catch((error: unknown) => {
    warn(`${file.path} was written, but the server could not be told so.`);
    throw error;
  });
  if (!remove && target.nextChange)
    warn(
      `warning: A policy or a user's access starts or runs out at ${target.nextChange}. Trino learns of that only through --watch, or a rollout then.`,
    );
  return rollout;
}

export async function rollOutOnce(name: string, options: RolloutOptions): Promise<void> {
  const { dryRun, remove, yes, json } = options;
  const remote = new RemoteTarget(name, options.metalake);
  const { target } = await remote.get();
  const file = fileFor(target, options);
  const conclude = ({ steps, ...rollout }: WireRollout, applied: boolean, lines: string[]): Promise<void> => {
    const fields = { target: target.name, kind: target.kind, applied, file, ...rollout };
    const answer = {
      yes: (applied && faultsOf(rollout).length === 0) || Boolean(dryRun),
      json: () => jsonWithList(fields, 'steps', steps),
      text: () => lines,
    };
    return respond(answer, options);
  };
  const finish = (done: WireRollout): Promise<void> => {
    const steps = `${counted(done.steps.length, stepNoun(target.kind))} ${file ? `written to ${file}` : 'run'}`;
    const outcome = remove ? `Removed: ${steps}.` : `Rolled out revision ${done.revision}: ${steps}.`;
    return conclude(done, true, [...viewLines(done), '', outcome, ...faultLines(done)]);
  };
  if (yes && !dryRun && !file) {
    // With nobody to ask, one request does it: what is printed is what ran, and a failure is on the target for all to see.
    const done = await remote.rollout({ remove });
    if (!json) await say(previewLines(target, done, remove));
    return finish(done);
  }

  const seen = await remote.rollout({ dryRun: true, remove });
  // With --json, standard output is for programs, and whoever is asked reads the preview on standard error.
  if (!json) await say(previewLines(target, seen, remove));
  else if (!dryRun && !yes) for (const line of previewLines(target, seen, remove)) warn(line);
  if (dryRun) return conclude(seen, false, viewLines(seen));
  const question = file ? `Write these rules to ${file}?` : `Run this on ${target.url}?`;
  if (!yes && seen.steps.length > 0 && !(await confirm(question)))
    return conclude(seen, false, ['Nothing was changed.']);
  if (!file) return finish(await remote.rollout({ remove, digest: seen.digest }));

  const done = await writeRules(remote, new RulesFile(file, remote), seen, options);
  if (!done.isProvisional) return finish(done);
  return conclude(done, false, ['', `These first rules are in ${file}. Run it again to see those that give access.`]);
}
