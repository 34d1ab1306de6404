import { createHash } from 'node:crypto';
import type { Change } from '../../model/change';
import { Refusal } from '../../model/faults';
import type { SyncOptions } from '../../sources';
import type { ImportReport } from '../../sources/report';
import { requireKeptVisible } from '../../sources/visibility';
import { rightsIn, type Snapshot } from '../../store';
import { droppedBetween } from '../../store/dropped';
import type { Requester } from '../requester';
import { submit, type Submitted, type WriteOptions } from '../write';
import { type ImportInput, importName, type ImportOptions, readImport } from './read';

/** What a dry run, a proposal and a write all say of the import. */
export interface Imported extends ImportReport {
  /** False if the metalake already says what the source does. */
  readonly hasChanges: boolean;
  readonly digest: string;
}

/** Imports as one revision, with no draft. With `digest`, only the changes of the dry run that gave it are accepted. */
export async function applyImport(
  reader: Requester,
  input: ImportInput,
  options: ImportOptions & Pick<SyncOptions, 'dropMissing' | 'liftRestrictions'> & { readonly digest?: string },
  write: WriteOptions,
): Promise<[Submitted, Imported]> {
  const { requester, compare } = await readImport(reader, input, options);
  const { actor, live } = requester;
  const choices = { dropMissing: options.dropMissing, liftRestrictions: options.liftRestrictions };
  let [result, comparedAt] = [await compare(live.state, choices), live.revision];
  let imported!: Imported;
  const changesFor = async (current: Snapshot): Promise<Change[]> => {
    // Another write came in between. This one now holds the lock, under which the store cannot say what was dropped.
    if (current.revision !== comparedAt) {
      result = await compare(current.state, { ...choices, dropped: droppedBetween(live, current.state) });
      comparedAt = current.revision;
    }
    const { changes, ...report } = result;
    requireKeptVisible(rightsIn(actor, current), report.notes);
    const digest = createHash('sha256').update(JSON.stringify(changes)).digest('base64url');
    if (digest !== (options.digest ?? digest))
      throw new Refusal('stale', 'The source has changed since its plan was made. Look at the plan again.');
    imported = { ...report, hasChanges: changes.length > 0, digest };
    return changes;
  };
  return [await submit(requester, changesFor, { ...write, message: write.message ?? importName(input) }), imported];
}
