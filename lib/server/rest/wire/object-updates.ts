/** The `updates` of a catalog, a schema or a leaf, as changes. A rename is a change of its own, so that it keeps the identity. */
import { z } from 'zod';
import { ApiRefusal } from '../../../model/api-refusal';
import type { Change } from '../../../model/change';
import { type ObjectDef, ReviewedDef, ViewSourceDef } from '../../../model/definitions';
import { compound, name } from '../../../model/definitions/fields';
import { describeObject } from '../../../model/describe';
import { columnName } from '../../../model/names';
import type { State } from '../../../model/state';
import { hasColumns, isLeafType, type NodeType } from '../../../model/vocabulary';
import { COLUMN_UPDATES } from './columns';
import { lower } from './replies';
import { fullNameAt, refuseIfOccupied, requireObjectAt, type TreePath } from './tree-path';
import { type Asked, COMMENT, PROPERTIES, update, Updates } from './updates';

const reads = z.array(ViewSourceDef).describe('The tables and views that it reads.');
const reviewed = z.array(ReviewedDef).describe('Restrictions on its sources that it is known not to show.');
export const VIEW_FIELDS = { reads: reads.optional(), reviewed: reviewed.optional() };

const VIEW_UPDATES = [
  update('setReads', { reads }, (_: ObjectDef, { reads }) => ({ reads })),
  update('setReviewed', { reviewed }, (_: ObjectDef, { reviewed }) => ({ reviewed })),
];

const RENAME = update('rename', { newName: name, newSchemaName: compound.optional() }, (_: ObjectDef) => ({}));

export const updatesOf = (type: NodeType): Updates<ObjectDef> =>
  new Updates<ObjectDef>([
    COMMENT,
    ...PROPERTIES,
    RENAME,
    ...(hasColumns(type) ? COLUMN_UPDATES : []),
    ...(type === 'VIEW' ? VIEW_UPDATES : []),
  ]);

type Step = Asked['updates'][number] & {
  newName?: string;
  newSchemaName?: string;
  oldFieldName?: string[];
  newFieldName?: string;
};

/** Where a leaf is after one update. */
export const pathAfter = (at: TreePath, step: Step): TreePath =>
  step['@type'] === 'rename' ? { ...at, schema: step.newSchemaName ?? at.schema, leaf: step.newName } : at;

export function changesFor(
  state: State,
  type: NodeType,
  at: TreePath,
  updates: Updates<ObjectDef>,
  body: Asked,
): Change[] {
  const object = requireObjectAt(state, type, at);
  const changes: Change[] = [];
  let def: ObjectDef = describeObject(state, object);
  let waiting: Step[] = [];
  const patchOf = (steps: Step[]): Partial<ObjectDef> => {
    const patch = updates.patch(def, { updates: steps });
    def = { ...def, ...patch };
    return patch;
  };
  const flush = (): void => {
    if (waiting.length > 0) changes.push({ op: 'object.update', name: object.fullName, value: patchOf(waiting) });
    waiting = [];
  };
  for (const step of body.updates as Step[]) {
    if (step['@type'] !== 'renameColumn') {
      waiting.push(step);
      continue;
    }
    flush();
    patchOf([step]);
    const inLeaf = (column = ''): string => columnName(object.fullName, column);
    changes.push({ op: 'object.rename', name: inLeaf(step.oldFieldName?.[0]), to: inLeaf(step.newFieldName) });
  }
  flush();
  const moved = body.updates.reduce(pathAfter, at);
  return moved === at ? changes : [...changes, leafRename(state, type, object.fullName, moved)];
}

function leafRename(state: State, type: NodeType, name: string, to: TreePath): Change {
  if (!isLeafType(type))
    throw new ApiRefusal(
      'UnsupportedOperation',
      `A ${lower(type)} cannot be renamed. Create another, and move its objects there.`,
    );
  refuseIfOccupied(state, type, to, name);
  return { op: 'object.rename', name, to: fullNameAt(to) };
}
