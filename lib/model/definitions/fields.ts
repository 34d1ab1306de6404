import * as z from 'zod';
import { LIMITS } from '../limits';
import { normalize } from '../names';
import { parseTime } from '../time';
import { isMapping, quote } from '../values';

/** No NUL and no half of a surrogate pair: a database can hold neither. */
const isStorable = (text: string): boolean => !/[\0\p{Cs}]/u.test(text);

/** Text in which the given function finds no problem. */
const textUnless = (problem: (text: string) => string | undefined): z.ZodString =>
  z
    .string()
    .refine((text) => problem(text) === undefined, { error: ({ input }) => problem(String(input)), abort: true });

function problemWith(text: string, most: number): string | undefined {
  if (text.length > most) return `${quote(text)} is longer than ${most} characters.`;
  return isStorable(text) ? undefined : `${quote(text)} holds a NUL or a broken Unicode character.`;
}

const filled = (most: number): z.ZodString =>
  textUnless((text) => (text.trim() === '' ? 'A name or value cannot be empty.' : problemWith(text, most))).overwrite(
    normalize,
  );

export const text = textUnless((value) => problemWith(value, LIMITS.textLength));
export const name = filled(LIMITS.nameLength);
export const names = z.array(name);

/** Text that holds names: a full name, `tag=value`, an attribute. It is taken apart where it is resolved. */
export const compound = filled(LIMITS.textLength);

/** Each is `tag` or `tag=value`. */
export const tags = z.array(compound).optional();

export const time = textUnless((value) => {
  const parsed = parseTime(value);
  return typeof parsed === 'string' ? parsed : undefined;
});

const comment = text.optional();

/** A mapping with these keys and no other, but for `comment`, which anything may have. */
export const mapping = <Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<Shape & { comment: typeof comment }, z.core.$strict> => z.strictObject({ ...shape, comment });

function isJson(value: unknown, depth: number): boolean {
  if (typeof value === 'string') return isStorable(value);
  if (value === null || typeof value === 'boolean' || Number.isFinite(value)) return true;
  if (depth === 0) return false;
  if (Array.isArray(value)) return value.every((item) => isJson(item, depth - 1));
  if (!isMapping(value) || value instanceof Date || value instanceof Map) return false;
  return Object.entries(value).every(([key, item]) => isStorable(key) && isJson(item, depth - 1));
}

/** Not `z.json()`, which has no limit of depth and drops a key named `__proto__`. */
export const json = z.unknown().refine((value) => isJson(value, LIMITS.contentDepth), {
  abort: true,
  error: `This must be JSON that nests at most ${LIMITS.contentDepth} levels deep, with finite numbers and no NUL.`,
});

/** Not `z.record()`, which drops a key named `__proto__`. */
export const properties = z.custom<Record<string, string>>(
  (value) => isMapping(value) && Object.values(value).every((item) => typeof item === 'string'),
  'Properties must be a mapping from text to text.',
);

function problemWithKept(value: string): string | undefined {
  try {
    const fields: unknown = JSON.parse(value);
    if (
      isMapping(fields) &&
      isJson(fields, LIMITS.contentDepth + 1) &&
      (fields.properties === undefined || properties.safeParse(fields.properties).success)
    )
      return;
  } catch {
    // The check below reports this, like any other invalid text.
  }
  return `${quote(value)} must be a mapping written as JSON, with no NUL, in which any "properties" map text to text.`;
}

/** See `Kept` in state.ts. */
export const gravitino = textUnless(
  (value) => problemWith(value, LIMITS.keptLength) ?? problemWithKept(value),
).optional();
