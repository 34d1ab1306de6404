import { quotePart } from '../model/names';
import type { TargetMapping } from '../model/targets';

export type SchemaMapping = Pick<TargetMapping, 'under' | 'schemas'>;

/** The engine's name for a table's schema, or none if the target does not cover it. */
export function schemaNamer({ under, schemas = [] }: SchemaMapping): (path: readonly string[]) => string | undefined {
  const pairs = new Map(schemas.map(({ schema, as }) => [schema, as]));
  return (path) => {
    const paired = pairs.get(path.map(quotePart).join(':'));
    if (paired !== undefined || under === undefined) return paired ?? path.join(':');
    return path[0] === under && path.length > 1 ? path.slice(1).join(':') : undefined;
  };
}
