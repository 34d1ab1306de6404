import { postgresqlDriver } from './postgresql';
import type { Driver, Target } from './target';
import { trinoDriver } from './trino';

export const driverOf = (target: Target): Driver =>
  (target.kind === 'trino' ? trinoDriver : postgresqlDriver)(target, { signal: target.signal });
