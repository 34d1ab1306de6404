import { Refusal } from '../model/faults';
import type { Driver, Target } from './target';
import { trinoDriver } from './trino';

export function driverOf(target: Target): Driver {
  if (target.kind === 'trino') return trinoDriver(target, { signal: target.signal });
  throw new Refusal('invalid', `There is no driver for ${target.kind}.`);
}
