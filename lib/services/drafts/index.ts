/** Who may see a draft, and which steps may go into it. */
import { apply, lacking, loadSqlParser, needOn, requirePrivileges } from '../../changes';
import { changesDraft, type Draft, rebase, seesDraft, type DraftStep } from '../../changes/draft';
import { changesNothing } from '../../changes/edits';
import { runInSlices } from '../../changes/slices';
import { summaryOf } from '../../changes/summary';
import type { Change } from '../../model/change';
import { parseOrRefuse } from '../../model/definitions';
import { name as validName, text } from '../../model/definitions/fields';
import { isRefusal, Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { remember } from '../../model/maps';
import type { State } from '../../model/state';
import { approvalWanted } from '../../store/commit';
import type { ListedDraft } from '../../store/drafts';
import type { Requester } from '../requester';

/** Without a message, the difference that the step makes is put in words. */
type NewStep = Pick<DraftStep, 'changes'> & { readonly message?: string };

/** Each draft as it was last applied to a live state, by its id. */
const rebased = new WeakMap<State, Map<number, Draft>>();

const GONE = 'There is no such draft. It may have been discarded.';

/** The drafts that the requester may see and that have not been applied, the latest first. */
export async function listDrafts({ store, live, rights }: Requester): Promise<ListedDraft[]> {
  if (!rights.user) return [];
  const drafts = await store.drafts.list(live.metalakeId, rights.seesEveryone ? undefined : rights.user.id);
  // VIEW_ACCESS alone shows no proposal.
  return drafts.map((draft) => (changesDraft(rights, draft) ? draft : { ...draft, proposal: undefined }));
}

/** A draft that the requester may not see is refused as one that does not exist. */
export async function openDraft({ store, live, rights }: Requester, id: number): Promise<Draft> {
  const head = await store.drafts.head(live.metalakeId, id);
  if (!head || !seesDraft(rights, head)) throw new Refusal('missing', GONE);
  const known = remember(rebased, live.state, () => new Map<number, Draft>());
  const last = known.get(id);
  if (last?.version === head.version) return last;

  const stored = await store.drafts.withSteps(id);
  if (!stored) throw new Refusal('missing', GONE);
  await loadSqlParser();
  const draft = { ...stored, ...rebase(live.state, stored.appliedAs === undefined ? stored.steps : []) };
  known.set(id, draft);
  return draft;
}

export async function openToChange(requester: Requester, id: number): Promise<Draft> {
  const draft = await openDraft(requester, id);
  if (!changesDraft(requester.rights, draft))
    throw lacking("change someone else's draft", needOn(requester.state, 'OWNER'));
  if (draft.appliedAs === undefined) return draft;
  throw new Refusal('stale', `The draft "${draft.name}" has been applied already, as revision ${draft.appliedAs}.`);
}

async function applyStep(onto: State, changes: readonly Change[]): Promise<State> {
  await loadSqlParser();
  return apply(onto, changes);
}

/** The requester's privileges in the live state must cover all that the draft would do. Approval is judged later. */
const requirePrivilegesFor = ({ live, rights }: Requester, after: State, changes: readonly Change[]): Promise<void> =>
  runInSlices(requirePrivileges({ before: live.state, after, changes, at: Date.now(), actor: rights.caller }));

const authorOf = ({ actor, rights }: Requester): string => rights.user?.name ?? actor.name;

async function checkedStep(
  requester: Requester,
  onto: State,
  { message, changes }: NewStep,
): Promise<Omit<DraftStep, 'id'>> {
  const after = await applyStep(onto, changes).catch((error: unknown) => {
    if (onto === requester.state || !isRefusal(error) || error.kind !== 'stale') throw error;
    throw new Refusal('stale', 'In the draft this is not as you opened it. Show the draft, and make the edit there.');
  });
  await requirePrivilegesFor(requester, after, changes);
  if (changesNothing(onto, after))
    throw new Refusal('invalid', 'This changes nothing, so there is nothing to put in a draft.');
  return {
    author: authorOf(requester),
    message: parseOrRefuse(text, message ?? summaryOf(onto, after, changes)),
    changes,
  };
}

/** Answers with the draft's id. A first step that does not fit leaves no draft behind. */
export async function createDraft(requester: Requester, name: string, step?: NewStep): Promise<number> {
  const { store, live, rights } = requester;
  await requirePrivilegesFor(requester, live.state, []);
  const head = { name: parseOrRefuse(validName, name).trim(), author: authorOf(requester), authorId: rights.user?.id };
  const first = step && (await checkedStep(requester, live.state, step));
  if ((await store.drafts.list(live.metalakeId, head.authorId)).length >= LIMITS.openDrafts)
    throw new Refusal('invalid', `One person can have ${LIMITS.openDrafts} open drafts. Apply or discard one first.`);
  return store.drafts.create(live.metalakeId, head, first);
}

export async function addStep(requester: Requester, id: number, step: NewStep): Promise<void> {
  const draft = await openToChange(requester, id);
  if (draft.steps.length >= LIMITS.draftSteps)
    throw new Refusal('invalid', `A draft can have ${LIMITS.draftSteps} steps. Apply it, and start another.`);
  await requester.store.drafts.addStep(draft, requester.requireUser(), await checkedStep(requester, draft.state, step));
}

export async function removeStep(requester: Requester, id: number, step: number): Promise<void> {
  await requester.store.drafts.removeStep(await openToChange(requester, id), requester.requireUser(), step);
}

export async function discardDraft(requester: Requester, id: number): Promise<void> {
  await requester.store.drafts.delete(await openToChange(requester, id), requester.requireUser());
}

/** The state that one more step would give, and why the draft could then only be proposed. */
export async function previewStep(
  { actor, live }: Requester,
  before: State,
  changes: readonly Change[],
): Promise<{ before: State; after: State; refusal?: Refusal }> {
  const after = await applyStep(before, changes);
  return { before, after, refusal: await approvalWanted({ actor, before: live, after, changes }) };
}
