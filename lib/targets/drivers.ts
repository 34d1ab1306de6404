import { Refusal } from '../model/faults';
import type { Driver, Target } from './target';

export function driverOf({ kind }: Target): Driver {
  throw new Refusal('invalid', `There is no driver for ${kind}.`);
}
