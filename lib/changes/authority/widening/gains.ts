import { EDIT_ACTIONS, isOneOf, type Privilege } from '../../../model/vocabulary';
import type { Demands, Where } from '../demand';

/** Something that someone gains on an object. */
export interface Gain {
  readonly toDo: string;
  /** If this is absent, every privilege is gained, as by a new `OWNER`. */
  readonly privilege?: Privilege;
}

export const OWNING: Gain = { toDo: 'make someone an OWNER' };

const isFull = ({ privilege }: Gain): boolean => !privilege || !isOneOf(EDIT_ACTIONS, privilege);

/** Whether the gains demand `MANAGE_GRANTS` already, so that no other gain on the object could ask for more. */
export const hasFull = (gains: readonly Gain[]): boolean => gains.some(isFull);

/** Of many gains, the few that make different demands: one that takes `MANAGE_GRANTS`, or else one for each `EDIT_*`. */
export function essential(gains: readonly Gain[]): Gain[] {
  if (gains.length < 2) return [...gains];
  const full = gains.find(isFull);
  return full ? [full] : EDIT_ACTIONS.flatMap((action) => gains.find(({ privilege }) => privilege === action) ?? []);
}

/** Passing on an `EDIT_*` action takes no more than having it. */
export function demandGains(demands: Demands, on: Where, gains: readonly Gain[]): void {
  for (const { toDo, privilege } of gains) {
    const isPassedOn = privilege && isOneOf(EDIT_ACTIONS, privilege);
    demands.add('MANAGE_GRANTS', on, toDo, isPassedOn ? [{ privilege, on }] : undefined);
  }
}
