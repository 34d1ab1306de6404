import * as z from 'zod';
import { finish, type Task } from '../engine';
import { Change, type EntityKind } from '../model/change';
import { readShape } from '../model/definitions';
import { InputNode } from '../model/input-node';
import type { State } from '../model/state';
import { isEqual } from '../model/values';
import { sweep } from './cascade';
import { checkInvariants } from './invariants';
import { replaceState } from './steps/bundle';
import { changeCheck } from './steps/checks';
import { createEntity, deleteEntity, updateEntity, updateMetalake } from './steps/entities';
import { bind, changeGrant, changeHolder, changeMember, unbind } from './steps/links';
import { changeAssignment, createObject, deleteObject, updateObject } from './steps/objects';
import { followRenames, renameObject } from './steps/rename';
import { type ApplyOptions, Workspace } from './workspace';

const List = z.array(z.unknown());

/**
 * The state after these changes, each seeing those before it; the same state if they change nothing. The input is not
 * trusted. Throws a Refusal with every fault, whose paths start with the change's index. Needs `loadSqlParser()` first.
 */
export const apply = (state: State, changes: readonly Change[]): State => finish(applying(state, changes));

/** As `apply`, with a pause after each change. */
export function* applying(state: State, changes: readonly Change[], options?: ApplyOptions): Task<State> {
  const root = new InputNode();
  const parsed: Change[] = [];
  for (const change of readShape(List, changes, root)) {
    parsed.push(readShape(Change, change, root.at(parsed.length)));
    yield;
  }
  let ws = new Workspace(state, false, options);
  for (const [index, change] of parsed.entries()) {
    const node = root.at(index);
    if (!node.at('op').isValid) continue;
    if (change.op !== 'object.rename') followRenames(ws);
    if (change.op === 'bundle.load')
      ws = new Workspace(replaceState(settle(ws), change.bundle, node.at('bundle')), false, options);
    else step(ws, change, node);
    yield;
  }
  const next = settle(ws);
  root.refuseIfFaulty();
  return isEqual(state, next) ? state : next;
}

function settle(ws: Workspace): State {
  followRenames(ws);
  sweep(ws);
  checkInvariants(ws);
  return ws.state;
}

const kindOf = (op: `${EntityKind}.${string}`): EntityKind => op.slice(0, op.indexOf('.')) as EntityKind;

function step(ws: Workspace, change: Exclude<Change, { op: 'bundle.load' }>, node: InputNode): void {
  switch (change.op) {
    case 'metalake.update':
      return updateMetalake(ws, change, node);
    case 'object.create':
      return createObject(ws, change.value, node);
    case 'object.update':
      return updateObject(ws, change, node);
    case 'object.delete':
      return deleteObject(ws, change.name, node);
    case 'object.rename':
      return renameObject(ws, change, node);
    case 'tag.assign':
    case 'tag.unassign':
      return changeAssignment(ws, change, node);
    case 'group.addMember':
    case 'group.removeMember':
      return changeMember(ws, change, node);
    case 'role.give':
    case 'role.take':
      return changeHolder(ws, change, node);
    case 'grant.add':
    case 'grant.remove':
      return changeGrant(ws, change, node);
    case 'policy.bind':
      return bind(ws, change, node);
    case 'policy.unbind':
      return unbind(ws, change, node);
    case 'test.create':
    case 'test.update':
    case 'test.delete':
      return changeCheck(ws, 'test', change, node);
    case 'guardrail.create':
    case 'guardrail.update':
    case 'guardrail.delete':
      return changeCheck(ws, 'guardrail', change, node);
    default:
      if (!('value' in change)) return deleteEntity(ws, kindOf(change.op), change.name, node);
      if ('name' in change) return updateEntity(ws, kindOf(change.op), change, node);
      return createEntity(ws, kindOf(change.op), change.value, node);
  }
}
