/** From a provider's verified claims to a session. On the way the user is created, and their synced groups and attributes follow. */
import { syncedGroups, syncOf, type SigningIn } from '../../changes/authority/sync';
import type { SignOnFault } from '../../model/accounts';
import type { Change } from '../../model/change';
import { claimedAs } from '../../model/claim-value';
import { isRefusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { normalize } from '../../model/names';
import { distinct, quote, type Mapping } from '../../model/values';
import { ADMINISTRATOR_NAME, getStore, type Snapshot, type Store } from '../../store';
import { syncActor } from '../../store/actor';
import { beginSession, type Proof } from '../sessions';
import { readClaims, TurnedAway, type IdentityClaims } from './claims';
import { describeUncertain, describeUnsynced, sampleOf } from './uncertain';
import { describeIdentity, finishLinking } from './linking';
import type { Provider } from './settings';

type Then = Parameters<Store['write']>[4];

/** Nobody is there to give a reason for a test or guardrail that it breaks, and leaving a group cannot wait for one. */
async function sync(
  live: Snapshot,
  arrival: SigningIn,
  name: string,
  { groups, attributes }: IdentityClaims,
  then?: Then,
): Promise<void> {
  const changes = ({ state }: Snapshot): Change[] => syncOf(state, arrival, groups, attributes).changes;
  const what = distinct(changes(live).map(({ op }) => (op === 'user.update' ? 'attributes' : 'groups'))).join(' and ');
  if (!what) return;
  const provenance = {
    route: 'single sign-on',
    message: 'id' in arrival ? `Synced the ${what} of ${name}` : `Created user ${name}`,
    reason: `The identity provider's ${what} changed.`,
  };

  await getStore().write(syncActor(live.metalakeId, arrival), live.state.name, changes, provenance, then);
}

/** Where a newcomer is expected: the metalake in the settings, and each that syncs one of their groups. */
async function welcoming({ metalake }: Provider, { groups = [] }: IdentityClaims): Promise<Snapshot[]> {
  const store = getStore();
  const claimed = new Set<string | undefined>(groups);
  const open = (await store.listMetalakes()).flatMap(({ name }) => (name === normalize(metalake ?? '') ? name : []));
  const found = [];
  for (const name of distinct([...open, ...(await store.identities.metalakesSyncing(groups))])) {
    const live = await store.current(name);
    if (open.includes(name) || syncedGroups(live.state).some((group) => claimed.has(claimedAs(group))))
      found.push(live);
  }
  return found;
}

/** Creates the user and links them, in one transaction. Gives why not, if it cannot. */
async function enrol(live: Snapshot, claims: IdentityClaims): Promise<TurnedAway | undefined> {
  const { identity, name } = claims;
  const { metalakeId, state } = live;
  // They have groups or values that may restrict them, and a new user would have none.
  const unread = claims.unread ?? claims.unreadAttributes[0];
  if (unread) return new TurnedAway('BadClaims', unread);
  if (name === undefined) return new TurnedAway('NoName', 'the provider gave no name that can be used');
  const taken = new TurnedAway('NameTaken', `the name ${quote(name)} is taken in ${quote(state.name)}, and not linked`);
  if (name === ADMINISTRATOR_NAME || state.users.byName.has(name)) return taken;
  const { identities } = getStore();
  try {
    await sync(live, { name }, name, claims, async (tx) => {
      const { id } = await tx.user.findUniqueOrThrow({ where: { name_metalakeId: { name, metalakeId } } });
      await identities.link(tx, { metalakeId, userId: id }, identity);
    });
  } catch (error) {
    // Another write came first: most likely the same person's, from a second tab.
    if (isRefusal(error) && error.kind === 'invalid') return taken;
    throw error;
  }
  return undefined;
}

function unexpected({ groupsClaim }: Provider, { groups, unread }: IdentityClaims): TurnedAway {
  if (unread) return new TurnedAway('BadClaims', unread);
  const has = groups ? `has ${sampleOf(groups) || 'no values'}` : 'is absent';
  return new TurnedAway('NoUser', `linked to no user, and in no synced group. The claim ${quote(groupsClaim)} ${has}`);
}

async function admit(provider: Provider, claims: IdentityClaims): Promise<Proof> {
  const store = getStore();
  const { identity } = claims;
  const known = new Set((await store.identities.linked(identity)).map(({ metalakeId }) => metalakeId));
  let obstacle: TurnedAway | undefined;
  for (const live of await welcoming(provider, claims)) {
    if (!known.has(live.metalakeId)) obstacle = (await enrol(live, claims)) ?? obstacle;
  }

  const linked = await store.identities.linked(identity);
  const users = linked.filter(({ enabled, name }) => enabled && name !== ADMINISTRATOR_NAME);
  for (const { metalake, metalakeId, userId, name } of users) {
    const live = await store.current(metalake);
    await sync(live, { id: userId }, name, claims);
    const synced = syncOf(live.state, { id: userId }, claims.groups, claims.attributes);
    for (const [kind, detail] of [
      ['GROUPS_NOT_SYNCED', describeUncertain(provider, claims, synced.uncertain)],
      ['ATTRIBUTES_NOT_SYNCED', describeUnsynced(claims, synced)],
    ] as const) {
      if (detail) await store.securityLog.record({ kind, metalakeId, user: name, detail });
    }
  }
  const accounts = users.map(({ metalakeId, userId, stamp }) => ({ metalakeId, userId, stamp }));
  const how = `By single sign-on. ${describeIdentity(identity)}`;
  const proof = await beginSession({ by: 'identity', accounts }, LIMITS.signOnSessionSeconds, how);
  if (proof) return proof;

  const why = linked[0]
    ? new TurnedAway('Disabled', `the user ${quote(linked[0].name)} is disabled`)
    : (obstacle ?? unexpected(provider, claims));
  throw new TurnedAway(why.fault, `${describeIdentity(identity)}: ${why.message}`);
}

/** `current` is the session that the browser has already, if any. */
export async function signOn(provider: Provider, verified: Mapping, current?: Proof): Promise<Proof | SignOnFault> {
  try {
    const claims = readClaims(provider, verified);
    if (current) {
      await finishLinking(current, claims.identity).catch((error: unknown) => {
        throw isRefusal(error) && error.kind === 'invalid' ? new TurnedAway('LinkedElsewhere', error.message) : error;
      });
    }
    return await admit(provider, claims);
  } catch (error) {
    if (!(error instanceof TurnedAway)) throw error;
    await getStore().securityLog.record({ kind: 'SIGN_IN_FAILED', detail: error.message });
    return error.fault;
  }
}
