import type { Task } from '../engine';
import type { Rights } from './authority';
import { hasOnMetalake, lacking, needOn } from './visibility';
import { hasSomewhere } from './somewhere';

const ON_METALAKE = ['MANAGE_USERS', 'MANAGE_GROUPS', 'CREATE_TAG', 'CREATE_POLICY', 'CREATE_ROLE'] as const;
const ON_OBJECTS = ['EDIT_TAGS', 'EDIT_STRUCTURE', 'EDIT_OWNERS', 'EDIT_METADATA'] as const;

/** Whether the caller could make any part of an import. Its changes are then authorized like any other write. */
export function* mayImport(rights: Rights): Task<boolean> {
  if (ON_METALAKE.some((privilege) => hasOnMetalake(rights, privilege))) return true;
  for (const privilege of ON_OBJECTS) if (yield* hasSomewhere(rights, privilege)) return true;
  return false;
}

export function* requireImporter(rights: Rights): Task<void> {
  if (yield* mayImport(rights)) return;
  const { state } = rights;
  throw lacking('import', needOn(state, 'EDIT_TAGS'), needOn(state, 'EDIT_STRUCTURE'), needOn(state, 'MANAGE_USERS'));
}
