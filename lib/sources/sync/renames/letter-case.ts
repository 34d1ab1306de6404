/** Gives schemas, leaves and columns the letter case that their database has, in which a rollout must find them. */
import { renameChanges, type RenamePair } from '../../../changes/renaming';
import type { Task } from '../../../engine';
import { columnName, quotePart, shortName } from '../../../model/names';
import type { State } from '../../../model/state';
import { quote } from '../../../model/values';
import { isLeafType } from '../../../model/vocabulary';
import type { Tree } from '../tree';
import { renameSchema } from './schemas';
import type { Restructuring } from './restructuring';

const respelled = (fullName: string, spelling: string): string =>
  fullName.slice(0, -quotePart(shortName(fullName)).length) + quotePart(spelling);

export function* respellSchemas(state: State, { nodes }: Tree, step: Restructuring): Task<void> {
  for (const { fullName, existing, spelling } of nodes.values()) {
    if (spelling === undefined || existing?.type !== 'SCHEMA') continue;
    renameSchema(state, existing, respelled(fullName, spelling), step);
    yield;
  }
}

export function* respellLeaves(state: State, { nodes }: Tree, step: Restructuring): Task<void> {
  const pairs: RenamePair[] = [];
  for (const { fullName, existing, spelling } of nodes.values()) {
    if (spelling === undefined || !existing || !isLeafType(existing.type)) continue;
    const place = respelled(fullName, spelling);
    pairs.push([fullName, place]);
    const reason = `It was ${quote(fullName)}, and keeps its tags, owners and grants.`;
    step.notes.push({ kind: 'renamed', place, reason });
    yield;
  }
  for (const change of renameChanges(state, pairs)) step.changes.push(change);
}

export function* respellColumns(state: State, { nodes }: Tree, step: Restructuring): Task<void> {
  const pairs: RenamePair[] = [];
  for (const { fullName: successor, existing, columns } of nodes.values()) {
    const given = new Set<string>();
    for (const column of existing?.columns ?? []) {
      const spelling = columns.get(column.name)?.spelling;
      if (spelling === undefined) continue;
      // Of several that differ only in case, one gets the name and the others hand it their restrictions.
      if (given.has(spelling)) {
        step.successions.push({ successor, column: spelling, ofColumn: column });
        continue;
      }
      given.add(spelling);
      const place = columnName(successor, spelling);
      pairs.push([columnName(successor, column.name), place]);
      step.notes.push({ kind: 'renamed', place, reason: `It was ${quote(column.name)}, and keeps its tags.` });
    }
    yield;
  }
  for (const change of renameChanges(state, pairs)) step.changes.push(change);
}
