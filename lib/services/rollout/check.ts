/** The server's regular look at an engine's system catalog. It takes the target's turn only if that has changed. */
import { ENGINES, isAppliedByServer } from '../../model/engines';
import { Refusal } from '../../model/faults';
import { hashOf } from '../../targets/hash';
import { connect, fingerprintOf, preview } from './compile';
import { follow } from './follow';
import { inTurn, type Open } from './opening';
import { messageOf } from './progress';

/** The preview also brings the engine's views up to date, and gives a restarted Trino its key for `HASH`. */
async function compareRules(open: Open, fingerprint: string): Promise<void> {
  const before = await open();
  const { digest, steps, isProvisional } = await preview(before);
  const { name } = ENGINES[before.target.settings.kind];
  if (isProvisional) throw new Refusal('unavailable', `${name} has not loaded the rules that were written.`);
  await inTurn(open, async ({ store, target: { id, progress } }) => {
    const { inForce } = progress;
    if (!inForce || inForce.at !== before.target.progress.inForce?.at) return;
    // Where other access is pending, the change cannot be told from it, and counts.
    const needsRules =
      digest === inForce.digest
        ? (inForce.rulesDigest ?? hashOf(steps)) !== hashOf(steps)
        : progress.needsRules || progress.fingerprint !== undefined;
    await store.targets.note(id, { ...progress, fingerprint, needsRules });
  });
}

export async function check(open: Open): Promise<void> {
  const opened = await open();
  const { store, target } = opened;
  const at = Date.now();
  let fingerprint: string;
  try {
    fingerprint = await fingerprintOf(await connect(opened));
    const isNew = fingerprint !== target.progress.fingerprint;
    if (isNew && !isAppliedByServer(target.settings)) await compareRules(open, fingerprint);
  } catch (error) {
    await store.targets.noteChecked(target, { ...target.checked, problem: { at, message: messageOf(error) } });
    throw error;
  }
  try {
    if (isAppliedByServer(target.settings) && fingerprint !== target.progress.fingerprint)
      await inTurn(open, (turn) => follow(turn, fingerprint));
  } finally {
    await store.targets.noteChecked(target, { at, fingerprint });
  }
}
