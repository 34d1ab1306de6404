/** The sections of the Overview's list in which something waits for a decision, or is worth a look. */
import type { VisibleProposal } from '../../changes/proposals';
import { overseesAll } from '../../changes/visibility';
import { datesAfter, engineOf, reachOver, sizeOf } from '../../engine';
import { countEnded, endingUsers } from '../../model/enabled';
import type { SystemPolicy } from '../../model/state';
import { DAY_MS, spokenTime } from '../../model/time';
import { counted, countedPeople, listed } from '../../model/values';
import { myAccess } from '../access/mine';
import { coveredIn } from '../policies/reach';
import { affectedBy } from '../proposals/affected';
import { rowOf } from '../proposals/row';
import { isToDecide } from '../proposals/views';
import { suggestionSummary } from '../suggestions/views';
import { ask, type Context } from '../view';
import { exposuresOf } from './exposures';
import { type AttentionRow, type LazyRow, NO_ROWS, type Section, sectionOf } from './rows';

const SOON_MS = 30 * DAY_MS;

type Touches = AttentionRow['touches'];

function touchedBy(context: Context, { evaluation }: VisibleProposal): LazyRow['touches'] {
  if (!evaluation || evaluation.lapsed !== undefined) return [];
  return async () => {
    const { people, objects } = await affectedBy(context, evaluation);
    return [countedPeople(people), counted(objects.length, 'object')];
  };
}

export async function approvals(context: Context, q: string): Promise<Section> {
  const rows = (await context.proposals.open()).filter(isToDecide).map((open): LazyRow => {
    const { id, message, reason, proposer, request } = rowOf(context, open);
    return {
      key: `proposal ${id}`,
      title: request
        ? [{ name: proposer }, ' asks to read ', { name: request.object }]
        : [{ name: proposer }, ` asks you to approve “${message}”`],
      detail: reason,
      touches: touchedBy(context, open),
      action: { label: 'Decide', screen: 'changes', query: { proposal: id } },
    };
  });
  return sectionOf(rows, q);
}

const inDays = (at: number, now: number): string =>
  at - now < DAY_MS ? 'within a day' : `in ${counted(Math.ceil((at - now) / DAY_MS), 'day')}`;

async function ownEnding(context: Context): Promise<AttentionRow[]> {
  const { rights, state, now } = context;
  const [next = Infinity] = datesAfter(engineOf(state).root.policyIndex.policies, now);
  if (next - now > SOON_MS || !rights.user || !state.users.byId.has(rights.user.id)) return [];
  const { rows } = await ask(context, myAccess, { list: 'ending', size: 1 });
  const [first] = rows.items;
  if (first?.until === undefined || first.until - now > SOON_MS) return [];
  const rest = rows.total > 1 ? `Your access to ${counted(rows.total - 1, 'more object')} ends then or later. ` : '';
  return [
    {
      key: 'ending',
      title: ['Your access to ', { name: first.ref.name }, ` ends ${inDays(first.until, now)}`],
      detail: `${rest}Ask for more time if you still need it.`,
      touches: [counted(rows.total, 'object')],
      action: { label: 'Review', screen: 'access', query: { list: 'ending' } },
    },
  ];
}

/** The caller's own end date, and those of others for a caller who may see other users. */
function endingPeople({ rights, viewer, state, now }: Context): AttentionRow[] {
  const soon = endingUsers(state.users).slice(countEnded(state.users, now), countEnded(state.users, now + SOON_MS));
  return soon.flatMap(({ id, name, validUntil }): AttentionRow[] => {
    const isOwn = id === rights.user?.id;
    if (!isOwn && !viewer.knows.user) return [];
    const [ends, from] = [` ends ${inDays(validUntil, now)}`, `From ${spokenTime(validUntil)}`];
    return [
      {
        key: `user ${name}`,
        title: isOwn ? [`All your access${ends}`] : ['All access of ', { name }, ends],
        detail: isOwn
          ? `${from} you cannot sign in or read anything. Someone who manages users can change that date.`
          : `${from} they count as disabled. Change their end date if they are staying.`,
        touches: [countedPeople(1)],
        action: { label: 'Review', screen: 'people', query: { kind: 'user', name } },
      },
    ];
  });
}

function afterEnd(policy: SystemPolicy): string {
  if (policy.type === 'system_row_filter') return 'It then stops filtering rows, so people may see more.';
  if (policy.type === 'system_column_mask') return 'It then stops masking, so people may see more.';
  return policy.effect === 'DENY'
    ? 'It then stops refusing, so people may gain access.'
    : 'People then lose the access that only this policy gives.';
}

/** As the list of policies counts it. */
async function reachOf({ state, now, run }: Context, policy: SystemPolicy): Promise<Touches> {
  const { users, objects, columns } = await run(reachOver(state, policy, await coveredIn(state, policy), now));
  return [
    countedPeople(sizeOf(users)),
    ...(objects > 0 || columns === 0 ? [counted(objects, 'object')] : []),
    ...(columns > 0 ? [counted(columns, 'column')] : []),
  ];
}

/** The caller's own access, the policies whose whole scope the caller oversees, and users' end dates. */
export async function endingAccess(context: Context, q: string): Promise<Section> {
  const { rights, state, now } = context;
  const policies = engineOf(state)
    .root.policyIndex.policies.map((policy) => ({ policy, end: policy.validUntil ?? Infinity }))
    .filter(({ policy, end }) => end > now && end - now <= SOON_MS && overseesAll(rights, policy.scope))
    .sort((a, b) => a.end - b.end)
    .map(({ policy, end }): LazyRow => ({
      key: `policy ${policy.name}`,
      title: ['The policy ', { name: policy.name }, ` ends ${inDays(end, now)}`],
      detail: afterEnd(policy),
      touches: () => reachOf(context, policy),
      action: { label: 'Review', screen: 'policies/edit', query: { name: policy.name } },
    }));
  return sectionOf([...(await ownEnding(context)), ...policies, ...endingPeople(context)], q);
}

export async function exposedColumns({ viewer, rights, state, now }: Context, q: string): Promise<Section> {
  if (!viewer.overseesAny) return NO_ROWS;
  const { columns, people: readers } = await exposuresOf(rights, state, now);
  const [widest] = columns;
  if (!widest) return NO_ROWS;
  const row = {
    key: 'exposures',
    title: ['Sensitive columns are read in clear'],
    detail: `They are not masked for these people. The most widely read is ${widest.name}.`,
    touches: [countedPeople(readers), counted(columns.length, 'column')],
    action: { label: 'Review', screen: '', query: { show: 'clear' } },
  };
  return sectionOf([row], q);
}

export async function suggestedTags(context: Context, q: string): Promise<Section> {
  const { total, kinds } = await suggestionSummary(context);
  if (total === 0) return NO_ROWS;
  const row = {
    key: 'suggestions',
    title: [`${counted(total, 'suggested tag waits', 'suggested tags wait')} for review`],
    detail: `Some columns look like personal data (${listed(kinds, 3)}). A mask protects them only once they are tagged.`,
    touches: [counted(total, 'column')],
    action: { label: 'Review', screen: 'tags/suggestions' },
  };
  return sectionOf([row], q);
}
