import type { Missing, Need } from '../../model/faults';
import { byText, lineageOf } from '../../model/names';
import type { State } from '../../model/state';
import { quote } from '../../model/values';
import { isOneOf, NODE_TYPES } from '../../model/vocabulary';

/** One privilege that the author of a write must have. */
export interface Demand extends Missing {
  /** Any one of these privileges is enough instead. */
  readonly or?: readonly Need[];
}

export type Where = Need['on'];

export const metalakeOf = ({ name }: State): Where => ({ type: 'METALAKE', name });

/** The object of this name, or else its nearest ancestor that exists and is not among `newNames`. */
export function nearestIn(state: State, fullName: string | undefined, newNames?: ReadonlySet<string>): Where {
  let where = metalakeOf(state);
  let level = state.catalogs;
  for (const name of fullName === undefined ? [] : lineageOf(fullName)) {
    const object = level.get(name);
    if (!object || newNames?.has(name)) break;
    where = { type: object.type, name };
    level = object.children;
  }
  return where;
}

const keyOf = ({ privilege, on }: Need): string =>
  `${privilege} ${on.type === 'METALAKE' ? '' : `${isOneOf(NODE_TYPES, on.type) ? 'OBJECT' : on.type} ${on.name}`}`;

/** Keeps each demand once, with the first cause that was given for it. */
export class Demands {
  private readonly byKey = new Map<string, Demand>();

  add(privilege: Need['privilege'], on: Where, toDo: string, or?: readonly Need[]): void {
    const demand = { privilege, on, toDo, or };
    const key = [demand, ...(or ?? [])].map(keyOf).join('\n');
    if (!this.byKey.has(key)) this.byKey.set(key, demand);
  }

  /** Whether this privilege is demanded with no alternative. */
  has(need: Need): boolean {
    return this.byKey.has(keyOf(need));
  }

  get all(): Demand[] {
    return [...this.byKey.values()];
  }
}

/** Each need once, in a fixed order, and without those that the same privilege on an ancestor covers. */
export function outermost<T extends Need>(needs: readonly T[]): T[] {
  const byKey = new Map(needs.toReversed().map((need) => [keyOf(need), need]));
  const isCovered = ({ privilege, on }: Need): boolean => {
    if (on.type === 'METALAKE') return false;
    const names = isOneOf(NODE_TYPES, on.type) ? lineageOf(on.name).slice(0, -1) : [];
    const above: Where[] = [{ type: 'METALAKE', name: '' }, ...names.map((name): Where => ({ type: 'SCHEMA', name }))];
    return above.some((ancestor) => byKey.has(keyOf({ privilege, on: ancestor })));
  };
  return [...byKey]
    .sort(([a], [b]) => byText(a, b))
    .map(([, need]) => need)
    .filter((need) => !isCovered(need));
}

const phrase = ({ privilege, on }: Need): string =>
  `${privilege === 'OWNER' ? 'being an OWNER of' : `${privilege} on`} the ${on.type.toLowerCase()} ${quote(on.name)}`;

export const demandSentence = (demand: Demand): string =>
  `To ${demand.toDo} takes ${[demand, ...(demand.or ?? [])].map(phrase).join(', or ')}.`;
