import * as z from 'zod';
import { AttributesDef } from '../definitions/attributes';
import { name, names } from '../definitions/fields';
import { MaskDef } from '../definitions/policy';
import { ExpectedMasks } from '../definitions/request';
import { schemaFor } from '../definitions/shape';
import type { Path } from '../faults';
import { isMapping, type Mapping } from '../values';
import type { ParsedFile } from './source';

/** Where a null means "not given". Elsewhere that reading could widen access, as in a bare `scope:`. */
export const MAY_BE_NULL = new Set<unknown>([
  'comment',
  'allowedValues',
  'platform',
  'dataType',
  'selector',
  'except',
  'validFrom',
  'validUntil',
  'attributes',
  'dimension',
  'at',
]);

/** Lists that mean one thing empty and the opposite absent. A null could be either, so it is left to be refused. */
export const NEVER_NULL = new Set<unknown>(['types', 'activeRoles']);

function expectedAt(schema: z.core.$ZodType, root: unknown, path: Path): z.core.$ZodType | undefined {
  let value = root;
  let expected = schemaFor(schema, value);
  for (const step of path) {
    value = (value as Mapping)[step];
    if (expected instanceof z.ZodArray) expected = schemaFor(expected.element, value);
    else if (expected instanceof z.ZodObject && Object.hasOwn(expected.shape, step)) {
      expected = schemaFor(expected.shape[step] as z.core.$ZodType, value);
    } else if (expected === ExpectedMasks) expected = schemaFor(MaskDef, value);
    else if (expected === AttributesDef) expected = value === null || Array.isArray(value) ? names : name;
    else return undefined;
  }
  return expected;
}

/**
 * Reads each scalar that is not text as the schema expects it, in place: where text belongs it is the text as typed
 * (`007`, `1.10`), and where a list belongs a bare `key:` is an empty one.
 */
export function coerceScalars(source: ParsedFile, schema: z.ZodType): void {
  const texts: { holder: Mapping; key: string | number; path: Path }[] = [];
  const path: (string | number)[] = [];

  function coerce(holder: Mapping, key: string | number, value: unknown): void {
    path.push(key);
    if (typeof value === 'object' && value !== null) enter(value);
    else {
      const expected = expectedAt(schema, source.value, path);
      if (value === null && expected && MAY_BE_NULL.has(key)) delete holder[key];
      else if (value === null && expected instanceof z.ZodArray && !NEVER_NULL.has(key)) holder[key] = [];
      else if (expected instanceof z.ZodString) texts.push({ holder, key, path: [...path] });
    }
    path.pop();
  }

  function enter(value: unknown): void {
    if (Array.isArray(value)) {
      for (let i = 0; i < value.length; i++)
        if (typeof value[i] !== 'string') coerce(value as unknown as Mapping, i, value[i]);
    } else if (isMapping(value)) {
      for (const key in value) if (typeof value[key] !== 'string') coerce(value, key, value[key]);
    }
  }

  enter(source.value);
  if (texts.length === 0) return;
  const positions = source.locate(texts.map((text) => text.path));
  texts.forEach(({ holder, key }, i) => (holder[key] = positions[i]?.typed || holder[key]));
}
