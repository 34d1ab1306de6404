import { z } from 'zod';
import { holdersOf } from '../../changes/authority';
import { Intent, lacksFor } from '../../changes/intents';
import { isRefusal, type Need, Refusal } from '../../model/faults';
import { ADMIN_PRIVILEGES, GRANT_TYPES, OWNER, STEWARDSHIP_ACTIONS } from '../../model/vocabulary';
import { changesOfFix, oneFix } from '../findings/fixes';
import { changes } from '../plans/preview';
import { admit, view } from '../view';

export type { Intent, Lack } from '../../changes/intents';
export type { PeopleFact } from '../../changes/visible-definitions';

/** What keeps the caller from using a control. */
export const lacks = view('members', Intent, ({ rights, run }, intent) => run(lacksFor(rights, intent)));

/** Never a data action: who reads what is not told this way. */
const need = z.object({
  privilege: z.enum([OWNER, ...STEWARDSHIP_ACTIONS, ...ADMIN_PRIVILEGES]),
  on: z.object({ type: z.enum([...GRANT_TYPES, 'COLLECTION']), name: z.string() }),
});

const NAMED_HOLDERS = 4;

/** A few people to turn to for a privilege that the caller lacks. Owners of the metalake have all, so they come last. */
export const holders = view('members', need.extend({ or: z.array(need).max(4).optional() }), (context, asked) => {
  const { live, now, rights } = context;
  const demand = { ...asked, toDo: '' };
  if (rights.meets(demand)) throw new Refusal('invalid', `You have ${asked.privilege} there yourself.`);
  const owners = holdersOf(live, now, [{ privilege: OWNER, on: { type: 'METALAKE', name: live.name } }]);
  const { set, userIndex } = holdersOf(live, now, [demand]);
  const all = [...userIndex.namesIn(set ^ owners.set), ...owners.names()];
  return { names: all.slice(0, NAMED_HOLDERS), more: all.length > NAMED_HOLDERS };
});

const NAMED_NEEDS = 3;

export interface WritePermission {
  /** `faulty`: the write is wrong in itself, which its preview tells. */
  readonly outcome: 'allowed' | 'approval' | 'refused' | 'faulty';
  readonly sentence?: string;
  readonly missing: readonly Need[];
  /** How many more are missing. */
  readonly more: number;
}

function permissionOf(refusal: Refusal | undefined): WritePermission {
  if (refusal?.kind !== 'forbidden') return { outcome: refusal ? 'faulty' : 'allowed', missing: [], more: 0 };
  const { proposable, faults, missing = [] } = refusal;
  return {
    outcome: proposable ? 'approval' : 'refused',
    sentence: faults[0]?.message,
    missing: missing.slice(0, NAMED_NEEDS),
    more: Math.max(0, missing.length - NAMED_NEEDS),
  };
}

/** What the write path would say to some changes, a draft or a fix. */
export const verdict = view(
  'members',
  z.union([z.object({ changes }), z.object({ draft: z.int32() }), z.object({ fix: oneFix })]),
  async (context, asked): Promise<WritePermission> => {
    if ('fix' in asked) admit(context, 'managers');
    const all =
      'changes' in asked
        ? asked.changes
        : 'fix' in asked
          ? await changesOfFix(context, asked.fix)
          : (await context.draft(asked.draft)).steps.flatMap((step) => step.changes);
    try {
      return permissionOf((await context.preview(all)).refusal);
    } catch (error) {
      if (!isRefusal(error) || error.kind === 'unavailable') throw error;
      return permissionOf(error);
    }
  },
);
