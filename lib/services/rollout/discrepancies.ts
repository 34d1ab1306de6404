/** Where an engine is known to differ from the simulator, for the access review and the simulator to show. */
import { check } from '../../engine';
import { remember } from '../../model/maps';
import type { State } from '../../model/state';
import type { AffectedUser, Discrepancy, Report } from '../../model/targets';
import { formatTime } from '../../model/time';
import { findObject } from '../../model/tree';
import { readActionOf } from '../../model/vocabulary';
import type { AccessDifference } from '../../targets/granted';
import { Logins } from '../../targets/logins';
import type { Requester } from '../requester';
import { waitingOn } from './approved';
import { allTargets, type Opened, seesTarget } from './opening';
import { liveSource, mappingIn, reportsAt } from './source';
import { type TargetState, statusOf } from './status';

/** The users of some logins. A user whom the mapping has come to leave out may still have the login of their name. */
function concerning({ live: { state }, target }: Opened): (logins: readonly string[]) => AffectedUser[] {
  const mapping = mappingIn(state, target.settings.mapping);
  const paired = new Logins(state, mapping, {}).usersOf;
  const named = new Logins(state, { ...mapping, users: [] }, {}).usersOf;
  return (logins) =>
    logins.flatMap((login) => (paired.get(login) ?? named.get(login))?.map((user) => ({ login, user })) ?? { login });
}

/** Of the logins that a warning names as readers, those that have no user, or whose user may not read there any more. */
function leavers(state: State, { object }: Report, concerned: readonly AffectedUser[], at: number): AffectedUser[] {
  const type = object === undefined ? undefined : findObject(state, object)?.object.type;
  const action = type && readActionOf(type);
  if (object === undefined || !action) return [];
  return concerned.filter(({ user }) => user === undefined || !check(state, { user, object, action, at }).allowed);
}

function uncertaintyOf({ standing, failure, unreachable, verifyFailure, verified }: TargetState): string | undefined {
  if (unreachable) return `The engine cannot be reached. ${unreachable.message}`;
  if (failure) return `Its rollout is failing. ${failure.message}`;
  if (verifyFailure) return `Its last verification failed. ${verifyFailure.message}`;
  if (verified?.unchecked) return 'Its last verification could not try every decision.';
  return standing === 'unknown' ? 'The engine has not been looked at lately.' : undefined;
}

const WAITING = {
  revocation_waiting: {
    rules: 'Access was taken away, and the engine still gives it.',
    values: 'Their attributes have changed, and the engine still gives what the old values did.',
  },
  gain_waiting: {
    rules: 'The engine gives less until someone rolls out.',
    values: 'Their attributes have changed, and the engine gives less until someone rolls out.',
  },
};

/** Messages name hosts and other people's logins, so without `isSeen` they say only what kind of thing is known. */
async function discrepanciesOf(opened: Opened, isSeen: boolean): Promise<Discrepancy[]> {
  const { store, target } = opened;
  const { catalog } = target.settings.mapping;
  if (!target.progress.inForce && !target.verified) return [];
  const now = Date.now();
  const [status, { gains, losses }] = [await statusOf(opened, now), await waitingOn(opened, now)];
  const drift = await store.targets.drift(target.id);
  const withheld = (await reportsAt(await liveSource(opened), now)).filter(({ object }) => object !== undefined);
  const usersOf = concerning(opened);
  const name = isSeen ? target.name : undefined;

  const reported = (lead: string, { object = catalog, logins, message }: Report, givesMore: boolean): Discrepancy => ({
    kind: 'drift',
    target: name,
    object,
    message: isSeen ? `${lead} ${message}` : lead,
    who: logins?.length ? () => usersOf(logins) : undefined,
    givesMore,
  });
  const spelled = new Map<AccessDifference['audience'], AffectedUser[]>();
  const waiting = (kind: keyof typeof WAITING, { object, audience, isByValues }: AccessDifference): Discrepancy => ({
    kind,
    target: name,
    object,
    message: WAITING[kind][isByValues ? 'values' : 'rules'],
    who: () => remember(spelled, audience, () => usersOf(audience.logins)),
    givesMore: kind === 'revocation_waiting',
  });

  const found = `A verification found drift on ${formatTime(target.verified?.at ?? 0)
    .slice(0, 16)
    .replace('T', ' at ')} UTC.`;
  const uncertainty = uncertaintyOf(status);
  const unconfirmed = `It is not known what the engine gives.${isSeen ? ` ${uncertainty}` : ''}`;
  return [
    ...drift.flatMap((one) => {
      // An earlier version, which kept no fingerprint, did not say which way drift went.
      if (one.severity === 'error' || one.givesMore)
        return reported(found, one, one.givesMore ?? target.verified?.fingerprint === undefined);
      const who = leavers(opened.live.state, one, usersOf(one.logins ?? []), now);
      return who.length > 0 ? { ...reported(found, one, true), who: () => who } : [];
    }),
    ...(target.progress.faults ?? []).map((fault) =>
      reported('The engine refused this part of a rollout.', fault, true),
    ),
    ...withheld.map((report) => reported('The engine gives less than the policies do.', report, false)),
    ...losses.map((loss) => waiting('revocation_waiting', loss)),
    ...(uncertainty === undefined
      ? []
      : [{ kind: 'unconfirmed', target: name, object: catalog, message: unconfirmed, givesMore: true } as const]),
    ...gains.map((gain) => waiting('gain_waiting', gain)),
  ];
}

/** The discrepancies of all targets, even of those that the requester may not see. The caller must filter them. */
export async function allDiscrepancies(requester: Requester): Promise<Discrepancy[]> {
  const all = await allTargets(requester);
  return (await Promise.all(all.map((each) => discrepanciesOf(each, seesTarget(requester, each.target))))).flat();
}
