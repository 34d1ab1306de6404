/** Verifying takes no turn, so that it never holds up a revocation. */
import { runInSlices } from '../../changes/slices';
import { LIMITS } from '../../model/limits';
import type { Drift, DriftCause, Verified } from '../../model/targets';
import { compact } from '../../model/values';
import type { StoredTarget } from '../../store';
import { byCause } from '../../targets/causes';
import type { TargetAccess } from '../../targets/intended';
import { narrowed } from '../../targets/narrowing';
import type { Requester } from '../requester';
import { givenTo } from './approved';
import { fingerprintOf, survey } from './compile';
import { keptOf } from './drift';
import { type Open, type Opened, openTarget } from './opening';
import { isRetried, messageOf } from './progress';
import { accessAt, liveSource } from './source';

type Verification = Verified & { readonly causes: readonly DriftCause[]; readonly drift: readonly Drift[] };
type Result = Verification & { readonly fingerprint: string };

const isError = ({ severity }: Pick<Drift, 'severity'>): boolean => severity === 'error';

/** A failure stays on the target until a verification finishes. */
async function verify(
  opened: Opened,
  by: string,
  accessOf: (opened: Opened, at: number) => Promise<TargetAccess>,
): Promise<Result> {
  const at = Date.now();
  try {
    const surveyed = await survey(opened);
    const fingerprint = await fingerprintOf(surveyed);
    const intended = await surveyed.intend(await accessOf(surveyed.opened, at));
    const { checked, unchecked, drift } = await surveyed.driver.verify(intended);
    const [errors, warnings] = [drift.filter(isError), drift.filter((each) => !isError(each))];
    const grouped = byCause([...errors, ...warnings]);
    const errorCauses = grouped.causes.filter(isError);
    const counts = compact({
      checked,
      unchecked: unchecked || undefined,
      errors: errors.length,
      warnings: warnings.length,
      errorCauses: errorCauses.length,
      worstCause: errorCauses[0]?.title,
    });
    return { at, by, revision: opened.live.revision, ...counts, fingerprint, ...grouped };
  } catch (error) {
    await opened.store.targets.noteVerifyFailure(opened.target.id, { at, message: messageOf(error) });
    throw error;
  }
}

const keep = ({ store, target }: Opened, { causes, drift, ...verified }: Result): Promise<void> =>
  store.targets.noteVerified(target.id, verified, keptOf(causes, drift));

const latestAccess = async (opened: Opened, at: number): Promise<TargetAccess> =>
  accessAt(await liveSource(opened), at);

/** Against the current revision, whichever is rolled out. */
export async function verifyTarget(requester: Requester, name: string): Promise<Verification> {
  const opened = await openTarget(requester, name);
  const result = await verify(opened, requester.actor.name, latestAccess);
  await keep(opened, result);
  const { fingerprint: _fingerprint, ...verification } = result;
  return verification;
}

/** The server's own verification leaves out the gains that wait: they are no drift. */
export async function verifyInForce(open: Open): Promise<void> {
  const opened = await open();
  const result = await verify(opened, 'the server', async (surveyed, at) => {
    const [given, access] = [await givenTo(surveyed), await latestAccess(surveyed, at)];
    return given ? (await runInSlices(narrowed(given.granted, access))).access : access;
  });
  // A rollout that came meanwhile would show as drift.
  const [before, after] = [opened, await open()].map(({ target: { progress } }) =>
    [progress.inForce?.at, progress.approved?.digest].join(),
  );
  if (before === after) await keep(opened, result);
}

/** Whether the last verification says nothing of the engine as it is now. */
export function isOutdated({ verified, checked, progress: { inForce } }: StoredTarget, now: number): boolean {
  if (!verified || now - verified.at > (LIMITS.verifySeconds + LIMITS.reverifySeconds) * 1000) return true;
  if (inForce && inForce.steps > 0 && inForce.at > verified.at) return true;
  return (checked?.at ?? 0) > verified.at && checked?.fingerprint !== verified.fingerprint;
}

/** A rollout is given this long to be followed by others, and Trino to load its rules. */
const SETTLING_MS = 60_000;

export function needsVerifying(target: StoredTarget, now: number): boolean {
  const { verified, verifyFailure, progress } = target;
  if (!progress.inForce || (isRetried(target) && !progress.faults)) return false;
  if (verified && now - verified.at >= LIMITS.verifySeconds * 1000) return true;
  return (verifyFailure !== undefined || isOutdated(target, now)) && now - progress.inForce.at >= SETTLING_MS;
}
