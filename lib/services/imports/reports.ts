/** An import in the console is a draft, and a report that is kept beside it. Whoever may see the draft may see both. */
import { lacking, needOn } from '../../changes';
import { changesDraft, seesDraft } from '../../changes/draft';
import type { Change } from '../../model/change';
import { Refusal } from '../../model/faults';
import { countNotes } from '../../model/import-notes';
import { LIMITS } from '../../model/limits';
import type { SheetMapping } from '../../model/sheet-mapping';
import type { ImportChoices, ImportHead, ImportReport, ImportSummary } from '../../sources/report';
import type { Count, Counted, SyncResult } from '../../sources/sync/result';
import { notAMember } from '../../store/actor';
import { addStep, createDraft, discardDraft, openDraft, removeStep } from '../drafts';
import type { Requester } from '../requester';

/** What a person can choose to do beside an import: drop what has gone, lift restrictions, or both. */
type Extra = 'drop' | 'lift' | 'both';

interface NewImport {
  readonly name: string;
  readonly report: ImportReport;
  readonly mapping?: SheetMapping;
  readonly changes: readonly Change[];
  /** What each choice would add to `changes`. A choice that is absent would add nothing. */
  readonly extras: Partial<Record<Extra, Pick<SyncResult, 'changes' | 'counts'>>>;
}

/** Each choice adds one step to the draft, which is recognised by this message. */
const STEPS: Readonly<Record<Extra, string>> = {
  drop: 'Drop what has gone from the source',
  lift: 'Lift restrictions',
  both: 'Drop what has gone from the source, and lift restrictions',
};

const extraOf = (message?: string | null): Extra | undefined =>
  (Object.keys(STEPS) as Extra[]).find((extra) => STEPS[extra] === message);

function refuseMissing(): never {
  throw new Refusal('missing', `There is no such import. Each person's latest ${LIMITS.keptImports} are kept.`);
}

function summaryOf({ report: { sources, counts, notes, gone }, mapping = [], extras }: NewImport): ImportSummary {
  return {
    sources,
    counts,
    mapping,
    dropped: extras.drop?.counts,
    lifted: extras.lift?.counts,
    droppedAndLifted: extras.both?.counts,
    notes: countNotes(notes),
    gone: gone.length,
    droppable: gone.filter(({ keptBecause }) => keptBecause === undefined).length,
    restricted: gone.filter(({ isRestricted }) => isRestricted).length,
  };
}

function withRemoved(summary: ImportSummary, extra: Extra): ImportSummary {
  const counts = { ...summary.counts };
  const more = { drop: summary.dropped, lift: summary.lifted, both: summary.droppedAndLifted }[extra];
  for (const [what, { removed }] of Object.entries(more ?? {}) as [Counted, Count][])
    counts[what] = { ...counts[what], removed: counts[what].removed + removed };
  return { ...summary, counts };
}

/** Answers with the import's id. An import that the requester lacks a privilege for leaves nothing behind. */
export async function saveImport(requester: Requester, made: NewImport): Promise<number> {
  const { store, live, rights } = requester;
  const { name, report, changes, extras } = made;
  if (!rights.user) throw notAMember(requester.metalake);
  return store.imports.add(live.metalakeId, rights.user, {
    name,
    draftId: changes.length > 0 ? await createDraft(requester, name, { message: name, changes }) : undefined,
    summary: summaryOf(made),
    notes: report.notes,
    gone: report.gone,
    dropping: { drop: extras.drop?.changes, lift: extras.lift?.changes, both: extras.both?.changes },
  });
}

/** The imports that the requester may see, the latest first, or the one with the id `only`. */
export async function listImports({ store, live, rights }: Requester, only?: number): Promise<ImportHead[]> {
  const all = await store.imports.find(live.metalakeId, only, Object.values(STEPS));
  return all
    .filter((stored) => seesDraft(rights, stored))
    .map((stored) => {
      const { id, name, author, at, summary, draftId, draft } = stored;
      const [appliedAs, extra] = [draft?.appliedAs ?? undefined, extraOf(draft?.steps[0]?.message)];
      return {
        ...{ id, name, author, appliedAs },
        at: at.getTime(),
        summary: extra ? withRemoved(summary, extra) : summary,
        status: draftId === null ? 'unchanged' : !draft ? 'discarded' : appliedAs ? 'applied' : 'draft',
        draft: draft?.id,
        drops: extra === 'drop' || extra === 'both',
        lifts: extra === 'lift' || extra === 'both',
        mayChange: changesDraft(rights, stored),
      };
    });
}

/** An import that the requester may not see is refused as one that does not exist. */
export const openImport = async (requester: Requester, id: number): Promise<ImportHead> =>
  (await listImports(requester, id))[0] ?? refuseMissing();

interface Lists extends Pick<ImportReport, 'notes' | 'gone'> {
  /** An older report holds a bare list, which is the changes that drop. */
  readonly dropping: Change[] | Partial<Record<Extra, Change[]>>;
}

export async function importList<List extends keyof Lists>(
  requester: Requester,
  id: number,
  list: List,
): Promise<Lists[List]> {
  await openImport(requester, id);
  return (await requester.store.imports.list<Lists[List]>(id, list)) ?? refuseMissing();
}

/** Gives the import's draft the one step that drops what has gone or lifts restrictions, or takes that step out. */
export async function chooseRemovals(requester: Requester, id: number, { drops, lifts }: ImportChoices): Promise<void> {
  const { store, live } = requester;
  const head = await openImport(requester, id);
  if (!head.mayChange) throw lacking("change someone else's import", needOn(live.state, 'OWNER'));
  if (head.status === 'applied' || head.status === 'discarded')
    throw new Refusal('stale', `This import has been ${head.status}. Import the source again.`);
  if (head.drops === drops && head.lifts === lifts) return;
  const extra = drops && lifts ? 'both' : drops ? 'drop' : lifts ? 'lift' : undefined;
  const stored = await importList(requester, id, 'dropping');
  const changes = extra && (Array.isArray(stored) ? { drop: stored } : stored)[extra];
  if (extra && !changes?.length) throw new Refusal('invalid', 'That would change nothing in this import.');

  let draft = head.draft === undefined ? undefined : await openDraft(requester, head.draft);
  const old = draft?.steps.find(({ message }) => extraOf(message));
  if (draft && old && draft.steps.length > 1) await removeStep(requester, draft.id, old.id);
  else if (draft && old) {
    await discardDraft(requester, draft.id);
    await store.imports.setDraft(id, null);
    draft = undefined;
  }
  if (!extra || !changes) return;
  const step = { message: STEPS[extra], changes };
  if (draft) await addStep(requester, draft.id, step);
  else await store.imports.setDraft(id, await createDraft(requester, head.name, step));
}
