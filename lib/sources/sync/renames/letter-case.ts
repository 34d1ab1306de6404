/** Gives schemas, leaves and columns the letter case that their database has, in which a rollout must find them. */
import type { Task } from '../../../engine';
import { quotePart, shortName } from '../../../model/names';
import type { State } from '../../../model/state';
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

export function* respellLeaves(_state: State, { nodes }: Tree, step: Restructuring): Task<void> {
  for (const { fullName, existing, spelling } of nodes.values()) {
    if (spelling === undefined || !existing || !isLeafType(existing.type)) continue;
    step.renameLeaf(fullName, respelled(fullName, spelling));
    yield;
  }
}

export function* respellColumns(_state: State, { nodes }: Tree, step: Restructuring): Task<void> {
  for (const { fullName: successor, existing, columns } of nodes.values()) {
    const given = new Set<string>();
    for (const column of existing?.columns ?? []) {
      const spelling = columns.get(column.name)?.spelling;
      if (spelling === undefined) continue;
      // Of several that differ only in case, one gets the name and the others hand it their restrictions.
      if (given.has(spelling)) step.successions.push({ successor, column: spelling, ofColumn: column });
      else step.renameColumn(successor, column.name, spelling);
      given.add(spelling);
    }
    yield;
  }
}
