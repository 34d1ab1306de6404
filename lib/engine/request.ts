import { Refusal } from '../model/faults';
import { objectNotFound } from '../model/lookup';
import { isWithin, normalize } from '../model/names';
import { notFound } from '../model/nearest';
import { fullNameOf } from '../model/tree';
import { type Action, actionsOf, type ObjectType, readActionOf } from '../model/vocabulary';
import type { Engine, Located, Resource } from './engine';
import type { Person } from './person';

/** The circumstances of a question. */
export interface Moment {
  /** Milliseconds since the epoch. */
  readonly at: number;
  /** Absent: every held role is active. */
  readonly activeRoles?: readonly string[];
}

export const fits = (action: Action, { type }: { readonly type: ObjectType }): boolean =>
  type !== 'COLUMN' && actionsOf(type).includes(action);

/** The action asked about, by default the leaf's read. One that does not fit the object is an error, not a denial. */
export function actionOn(located: Resource, action: Action | undefined = readActionOf(located.object.type)): Action {
  const { type } = located.context;
  // Our own spelling of it compares faster than a caller's.
  for (const fitting of type === 'COLUMN' ? [] : actionsOf(type)) if (fitting === action) return fitting;
  const thing = `the ${located.column ? `column of a ${type}` : type} ${JSON.stringify(fullNameOf(located))}`;
  const problem = action ? `${action} does not fit ${thing}.` : `There is no read action on ${thing}.`;
  throw new Refusal('invalid', [
    { path: ['action'], message: `${problem} Use one of ${actionsOf(located.object.type).join(', ')}.` },
  ]);
}

export function requireObject(engine: Engine, fullName: string): Located {
  const located = engine.locate(fullName);
  if (!located) throw new Refusal('missing', objectNotFound(engine.state, fullName));
  return located;
}

export function requirePerson(engine: Engine, name: string, activeRoles?: readonly string[]): Person {
  const person = engine.person(name, activeRoles);
  if (!person) throw new Refusal('missing', notFound('user', normalize(name), engine.state.users.byName.keys()));
  return person;
}

/** Whether a scope takes in this object. */
export const inScope = (scope: string | undefined, fullName: string): boolean =>
  scope === undefined || isWithin(fullName, scope);
