import { formatName, parseName } from '../../model/names';
import { counted, countedPeople, distinct } from '../../model/values';
import { type Action, actionsOf, isDataAction, LEAF_TYPES, LEAVES } from '../../model/vocabulary';
import type { ChangeKind } from '../difference';
import type { Plan } from '../plan';
import { minus, NOBODY, sizeOf, type UserSet } from '../user-set';
import type { NewColumn } from './new-columns';
import type { Risk, RiskKind } from './risks';

/** Some users on some objects. */
interface AccessBlock {
  readonly action: Action;
  readonly users: UserSet;
  readonly objects: readonly string[];
}

const headcount = (blocks: readonly AccessBlock[]): number =>
  sizeOf(blocks.reduce((set, { users }) => set | users, NOBODY));
const objectCount = (blocks: readonly AccessBlock[]): number => new Set(blocks.flatMap(({ objects }) => objects)).size;
const isRead = ({ action }: AccessBlock): boolean => Object.values(LEAVES).some(({ read }) => read === action);

/** "3 people gain", or after another clause on people "3 gain". */
const people = (blocks: readonly AccessBlock[], verb: string, again = false): string =>
  again
    ? counted(headcount(blocks), `${verb}s`, verb)
    : counted(headcount(blocks), `person ${verb}s`, `people ${verb}`);

/** "table", if all are tables. */
function nounOf(blocks: readonly AccessBlock[]): string {
  const actions = distinct(blocks.map(({ action }) => action));
  const [type, other] = LEAF_TYPES.filter((leaf) => actions.some((action) => actionsOf(leaf).includes(action)));
  return type && !other ? type.toLowerCase() : 'object';
}

const things = (blocks: readonly AccessBlock[]): string => counted(objectCount(blocks), nounOf(blocks));

/** "read and write" only if each user gets both on each object that they get one on. */
function rightsOf(blocks: readonly AccessBlock[]): string {
  const byObject = (some: readonly AccessBlock[]): Map<string, UserSet> =>
    new Map(some.flatMap(({ users, objects }) => objects.map((object) => [object, users] as const)));
  const [reads, writes] = [byObject(blocks.filter(isRead)), byObject(blocks.filter((block) => !isRead(block)))];
  if (writes.size === 0) return 'read';
  if (reads.size === 0) return 'write';
  const alike = reads.size === writes.size && [...reads].every(([object, users]) => writes.get(object) === users);
  return alike ? 'read and write' : 'read or write';
}

function dataClauses(gained: readonly AccessBlock[], lost: readonly AccessBlock[]): string[] {
  const clause = (blocks: readonly AccessBlock[], verb: string, again: boolean): string[] =>
    blocks.length > 0 ? [`${people(blocks, verb, again)} ${rightsOf(blocks)} on ${things(blocks)}`] : [];
  const both = gained.length > 0 && lost.length > 0;
  const mirrored = both && rightsOf(gained) === rightsOf(lost) && nounOf(gained) === nounOf(lost);
  return [...clause(gained, 'gain', false), ...(mirrored ? [people(lost, 'lose', true)] : clause(lost, 'lose', both))];
}

function leafOf(object: string): string {
  const parts = parseName(object);
  return typeof parts === 'string' ? object : formatName({ ...parts, column: undefined });
}

/** The changed reads that no risk covers. */
function beyondRisks(changed: readonly AccessBlock[], risks: readonly Risk[]): AccessBlock[] {
  const told = new Map<string, UserSet>();
  for (const { kind, object, users } of risks) {
    if (kind !== 'UNMASKED' && kind !== 'UNFILTERED') continue;
    const leaf = leafOf(object);
    told.set(leaf, users.set | (told.get(leaf) ?? NOBODY));
  }
  return changed
    .flatMap(({ action, users, objects }) =>
      objects.map((object) => ({ action, users: minus(users, told.get(object) ?? NOBODY), objects: [object] })),
    )
    .filter(({ users }) => users !== NOBODY);
}

const RISK_CLAUSES: readonly (readonly [RiskKind, (blocks: readonly AccessBlock[]) => string])[] = [
  ['UNMASKED', ({ length }) => `${counted(length, 'column is', 'columns are')} unmasked`],
  ['EXPOSED', ({ length }) => `${counted(length, 'protected column is', 'protected columns are')} exposed`],
  ['UNFILTERED', (blocks) => `${things(blocks)} ${blocks.length === 1 ? 'is' : 'are'} unfiltered`],
  ['VIEW_OPENED', ({ length }) => `${counted(length, 'refused view opens', 'refused views open')}`],
];

/** "14 people gain read on 32 tables, 3 lose, 2 columns are unmasked". It counts distinct people and objects. */
export function headlineOf({ changes }: Plan, risks: readonly Risk[], newColumns: readonly NewColumn[]): string {
  const block = (wanted: ChangeKind, onData: boolean): AccessBlock[] =>
    changes
      .filter(({ kind, action }) => kind === wanted && isDataAction(action) === onData)
      .map(({ action, users, objects }) => ({ action, users: users.set, objects }));
  const clauses = dataClauses(block('GAINED', true), block('LOST', true));

  const namesPeople = clauses.length > 0;
  for (const [wanted, clause] of RISK_CLAUSES) {
    const blocks = risks
      .filter(({ kind }) => kind === wanted)
      .map(({ action, users, object }) => ({ action, users: users.set, objects: [object] }));
    if (blocks.length === 0) continue;
    clauses.push(clause(blocks) + (namesPeople ? '' : ` for ${countedPeople(headcount(blocks))}`));
  }

  if (newColumns.length > 0) {
    const readers = sizeOf(newColumns.reduce((set, { users }) => set | users.set, NOBODY));
    const columns = counted(newColumns.length, 'new column becomes', 'new columns become');
    clauses.push(`${columns} readable${namesPeople ? '' : ` for ${countedPeople(readers)}`}`);
  }

  const changed = beyondRisks(block('CHANGED', true), risks);
  if (changed.length > 0) clauses.push(`${people(changed, 'see')} ${things(changed)} differently`);

  for (const [kind, verb] of [['GAINED', 'gain'] as const, ['LOST', 'lose'] as const]) {
    const blocks = block(kind, false);
    if (blocks.length === 0) continue;
    clauses.push(`${people(blocks, verb)} the right to edit or manage ${counted(objectCount(blocks), 'object')}`);
  }
  return clauses.join(', ') || "Nobody's access changes";
}
