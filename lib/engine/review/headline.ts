import { formatName, parseName } from '../../model/names';
import { counted, distinct } from '../../model/values';
import { type Action, actionsOf, isDataAction, LEAF_TYPES, LEAVES } from '../../model/vocabulary';
import type { ChangeKind, Plan } from '../plan';
import { minus, NOBODY, sizeOf, type UserSet } from '../user-set';
import type { NewColumn } from './new-columns';
import type { Risk, RiskKind } from './risks';

/** Some users on some objects. */
interface Reach {
  readonly action: Action;
  readonly users: UserSet;
  readonly objects: readonly string[];
}

const headcount = (reaches: readonly Reach[]): number =>
  sizeOf(reaches.reduce((set, { users }) => set | users, NOBODY));
const objectCount = (reaches: readonly Reach[]): number => new Set(reaches.flatMap(({ objects }) => objects)).size;
const isRead = ({ action }: Reach): boolean => Object.values(LEAVES).some(({ read }) => read === action);

/** "3 people gain", or after another clause on people "3 gain". */
const people = (reaches: readonly Reach[], verb: string, again = false): string =>
  again
    ? counted(headcount(reaches), `${verb}s`, verb)
    : counted(headcount(reaches), `person ${verb}s`, `people ${verb}`);

/** "table", if all are tables. */
function nounOf(reaches: readonly Reach[]): string {
  const actions = distinct(reaches.map(({ action }) => action));
  const [type, other] = LEAF_TYPES.filter((leaf) => actions.some((action) => actionsOf(leaf).includes(action)));
  return type && !other ? type.toLowerCase() : 'object';
}

const things = (reaches: readonly Reach[]): string => counted(objectCount(reaches), nounOf(reaches));

/** "read and write" only if each user gets both on each object that they get one on. */
function rightsOf(reaches: readonly Reach[]): string {
  const byObject = (some: readonly Reach[]): Map<string, UserSet> =>
    new Map(some.flatMap(({ users, objects }) => objects.map((object) => [object, users] as const)));
  const [reads, writes] = [byObject(reaches.filter(isRead)), byObject(reaches.filter((reach) => !isRead(reach)))];
  if (writes.size === 0) return 'read';
  if (reads.size === 0) return 'write';
  const alike = reads.size === writes.size && [...reads].every(([object, users]) => writes.get(object) === users);
  return alike ? 'read and write' : 'read or write';
}

function dataClauses(gained: readonly Reach[], lost: readonly Reach[]): string[] {
  const clause = (reaches: readonly Reach[], verb: string, again: boolean): string[] =>
    reaches.length > 0 ? [`${people(reaches, verb, again)} ${rightsOf(reaches)} on ${things(reaches)}`] : [];
  const both = gained.length > 0 && lost.length > 0;
  const mirrored = both && rightsOf(gained) === rightsOf(lost) && nounOf(gained) === nounOf(lost);
  return [...clause(gained, 'gain', false), ...(mirrored ? [people(lost, 'lose', true)] : clause(lost, 'lose', both))];
}

function leafOf(object: string): string {
  const parts = parseName(object);
  return typeof parts === 'string' ? object : formatName({ ...parts, column: undefined });
}

/** The changed reads that no risk speaks for. */
function beyondRisks(changed: readonly Reach[], risks: readonly Risk[]): Reach[] {
  const told = new Map<string, UserSet>();
  for (const { kind, object, users } of risks) {
    if (kind === 'EXPOSED' || kind === 'VIEW_OPENED') continue;
    const leaf = leafOf(object);
    told.set(leaf, users.set | (told.get(leaf) ?? NOBODY));
  }
  return changed
    .flatMap(({ action, users, objects }) =>
      objects.map((object) => ({ action, users: minus(users, told.get(object) ?? NOBODY), objects: [object] })),
    )
    .filter(({ users }) => users !== NOBODY);
}

const RISK_CLAUSES: readonly (readonly [RiskKind, (reaches: readonly Reach[]) => string])[] = [
  ['UNMASKED', ({ length }) => `${counted(length, 'column is', 'columns are')} unmasked`],
  ['EXPOSED', ({ length }) => `${counted(length, 'protected column is', 'protected columns are')} exposed`],
  ['UNFILTERED', (reaches) => `${things(reaches)} ${reaches.length === 1 ? 'is' : 'are'} unfiltered`],
  ['VIEW_OPENED', ({ length }) => `${counted(length, 'refused view opens', 'refused views open')}`],
];

/** "14 people gain read on 32 tables, 3 lose, 2 columns are unmasked". It counts distinct people and objects. */
export function headlineOf({ changes }: Plan, risks: readonly Risk[], newColumns: readonly NewColumn[]): string {
  const reach = (wanted: ChangeKind, onData: boolean): Reach[] =>
    changes
      .filter(({ kind, action }) => kind === wanted && isDataAction(action) === onData)
      .map(({ action, users, objects }) => ({ action, users: users.set, objects }));
  const clauses = dataClauses(reach('GAINED', true), reach('LOST', true));

  const namesPeople = clauses.length > 0;
  for (const [wanted, clause] of RISK_CLAUSES) {
    const reaches = risks
      .filter(({ kind }) => kind === wanted)
      .map(({ action, users, object }) => ({ action, users: users.set, objects: [object] }));
    if (reaches.length === 0) continue;
    clauses.push(clause(reaches) + (namesPeople ? '' : ` for ${counted(headcount(reaches), 'person', 'people')}`));
  }

  if (newColumns.length > 0) {
    const readers = sizeOf(newColumns.reduce((set, { users }) => set | users.set, NOBODY));
    const columns = counted(newColumns.length, 'new column becomes', 'new columns become');
    clauses.push(`${columns} readable${namesPeople ? '' : ` for ${counted(readers, 'person', 'people')}`}`);
  }

  const changed = beyondRisks(reach('CHANGED', true), risks);
  if (changed.length > 0) clauses.push(`${people(changed, 'see')} ${things(changed)} differently`);

  for (const [kind, verb] of [['GAINED', 'gain'] as const, ['LOST', 'lose'] as const]) {
    const reaches = reach(kind, false);
    if (reaches.length === 0) continue;
    clauses.push(`${people(reaches, verb)} stewardship rights on ${counted(objectCount(reaches), 'object')}`);
  }
  return clauses.join(', ') || "Nobody's access changes";
}
