import * as z from 'zod';
import { readShape, schemaFor } from '../../model/definitions/shape';
import { Refusal } from '../../model/faults';
import { fingerprint } from '../../model/fingerprint';
import type { InputNode } from '../../model/input-node';

export interface PatchChange {
  readonly value: object;
  readonly seen?: string;
  readonly given?: object;
}

/**
 * The definition that a patch leaves, checked. `atStart` describes the thing as it was before this list of changes,
 * because what the list itself did to it is no surprise to its sender.
 */
export function patched<Schema extends z.ZodType>(
  schema: Schema,
  what: string,
  { now, atStart }: { now: object; atStart: () => object | undefined },
  { value, seen, given }: PatchChange,
  node: InputNode,
): z.output<Schema> {
  if (seen !== undefined && seen !== fingerprint(now) && seen !== fingerprint(atStart() ?? now)) {
    const message = `Someone else changed ${what} after you opened it. Load it again, then make your change.`;
    throw new Refusal('stale', [{ message, path: node.at('seen').path }]);
  }
  const known = schemaFor(schema, now);
  const merged = new Map<string, unknown>(Object.entries(now));
  for (const [key, field] of Object.entries(value ?? {})) {
    if (field === null && known instanceof z.ZodObject && Object.hasOwn(known.shape, key)) merged.delete(key);
    else if (field !== undefined) merged.set(key, field);
  }
  const origins = merged.get('origins');
  if (given && Array.isArray(origins)) merged.set('origins', [...origins, { ...given, byHand: true }]);
  return readShape(schema, Object.fromEntries(merged), node.at('value'));
}
