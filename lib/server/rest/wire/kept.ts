/** The fields of Gravitino's that a state keeps as JSON text: see `Kept`. */
import { z } from 'zod';
import { json, properties } from '../../../model/definitions/fields';
import { withSortedKeys } from '../../../model/export';
import { Refusal } from '../../../model/faults';
import { LIMITS } from '../../../model/limits';
import type { Kept } from '../../../model/state';
import { isEqual, isMapping, type Mapping } from '../../../model/values';

export const Properties = properties.meta({
  id: 'Properties',
  type: 'object',
  additionalProperties: { type: 'string' },
});

export const Stored = json.meta({
  description: "As in Gravitino's API. It is stored and returned, and decides nothing.",
});

export type KeptFields = Mapping & { readonly properties?: Record<string, string> };

export const keptIn = ({ gravitino }: Kept): KeptFields => JSON.parse(gravitino ?? '{}');

export const propertiesOf = (thing: Kept): Record<string, string> => keptIn(thing).properties ?? {};

/** Without what a reply says anyway, and with sorted keys, so that equal things are kept as equal text. */
export function keep(fields: KeptFields, defaults: Mapping = {}): string | undefined {
  const implied: Mapping = { properties: {}, ...defaults };
  const kept = Object.entries(fields).filter(([key, value]) => value !== undefined && !isEqual(value, implied[key]));
  const text = kept.length > 0 ? JSON.stringify(withSortedKeys(Object.fromEntries(kept))) : undefined;
  if (!text || text.length <= LIMITS.keptLength) return text;
  throw new Refusal(
    'invalid',
    `The properties and other stored fields come to more than ${LIMITS.keptLength} characters.`,
  );
}

/** The keys of the enums in a table's partitioning, distribution and sort orders. */
const ENUM_KEYS = new Set(['strategy', 'direction', 'nullOrdering']);

function withLowerEnums(field: unknown): unknown {
  if (Array.isArray(field)) return field.map(withLowerEnums);
  if (!isMapping(field)) return field;
  const spelt = (key: string, value: unknown): unknown =>
    ENUM_KEYS.has(key) && typeof value === 'string' ? value.toLowerCase() : value;
  return Object.fromEntries(Object.entries(field).map(([key, value]) => [key, spelt(key, value)]));
}

const LAYOUT = new Set(['partitioning', 'distribution', 'sortOrders']);

/** Those of a thing's kept fields that a reply has room for. A bundle may have put others there. */
export function keptFor(shape: z.ZodRawShape, thing: Kept, defaults: Mapping = {}): Mapping {
  const kept = { ...defaults, ...keptIn(thing) };
  const shown = Object.entries(kept).filter(([key]) => Object.hasOwn(shape, key));
  return Object.fromEntries(shown.map(([key, field]) => [key, LAYOUT.has(key) ? withLowerEnums(field) : field]));
}
