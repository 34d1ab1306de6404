/** What our own schema should hold: the function for `current_user`, people's attribute values, and the key of `HASH`. */
import type { Task } from '../../../engine';
import type { Intended } from '../../../targets/intended';
import { isHashed } from '../../../targets/outcomes';
import { changeValues, type ValueChanges } from './attribute-rows';
import { attributeTableIn, defineAttributeTable, dropAttributeTable } from './attribute-table';
import type { BoundTables } from './bind';
import { type BoundTable, usesUser } from './cases';
import { definePlanFunction } from './has-attribute';
import { defineKeyTable, dropKeyTable } from './hash-key';
import { dropFunction, PLAN_FUNCTION, USER_FUNCTION } from './own-functions';
import type { Planner } from './planner';
import { ownSchema } from './schemas';
import type { RolloutPart } from './steps';
import { defineUserFunction } from './user-name';

export const viewOf = ({ relation }: BoundTable): RolloutPart => `view ${relation.oid}`;

const namesUser = ({ cases }: BoundTable): boolean => cases.some(usesUser);

/** Makes what the tables need. Returns, by attribute, the logins whose values it writes. */
export function* makeOwn(
  planner: Planner,
  intended: Intended,
  { tables, needsKey, attributes }: BoundTables,
): Task<ValueChanges['outdated']> {
  const { installed, failures } = planner.context;
  const isLive = (part: RolloutPart): boolean => failures.causeOf(part) === undefined;
  const naming = tables.filter(namesUser);
  const functionParts = naming.flatMap((bound): RolloutPart[] => [viewOf(bound), `definition ${bound.relation.oid}`]);
  const keyParts = needsKey
    ? tables.filter(({ cases }) => cases.some(({ outcome }) => isHashed(outcome))).map(viewOf)
    : [];
  const valueParts: RolloutPart[] = attributes.size > 0 ? ['values'] : [];
  if (!planner.createSchema(ownSchema(installed), '', [...functionParts, ...keyParts, ...valueParts])) return new Map();

  const audiences = new Set(
    naming.flatMap(({ cases }) => cases.filter(usesUser).map(({ outcome }) => outcome.audience.logins)),
  );
  const named = new Set([...audiences].flat());
  if (named.size > 0) planner.run(defineUserFunction(installed, intended, named), ...functionParts);
  if (keyParts.some(isLive)) planner.run(defineKeyTable(installed), ...keyParts);
  if (!valueParts.some(isLive)) return new Map();
  const { statements, outdated } = yield* changeValues(installed, intended, attributes);
  planner.run([...defineAttributeTable(installed), ...definePlanFunction(installed), ...statements], 'values');
  return outdated;
}

/** Drops what no table needs. Returns whether anything is needed. */
export function dropOwn(planner: Planner, { tables, needsKey, attributes }: BoundTables): boolean {
  const { installed } = planner.context;
  const [own, needsName, needsValues] = [ownSchema(installed), tables.some(namesUser), attributes.size > 0];
  if (!needsName) planner.drop(own, dropFunction(installed, USER_FUNCTION), 'drop function');
  if (!needsKey) planner.drop(own, dropKeyTable(installed), 'drop key');
  if (!needsValues) {
    planner.drop(own, dropFunction(installed, PLAN_FUNCTION), 'drop values');
    planner.drop(attributeTableIn(installed)?.schema ?? own, dropAttributeTable(installed), 'drop values');
  }
  return needsName || needsKey || needsValues;
}
