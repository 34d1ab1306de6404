import * as z from 'zod';
import { LIMITS } from '../limits';
import { isMapping, numberText, quote } from '../values';
import { name } from './fields';

export type AttributesDef = Record<string, string | string[]>;

function* problemsWith(attribute: string, given: unknown): Generator<[message: string, ...path: number[]]> {
  const values: unknown[] = [given].flat();
  for (const { message } of name.safeParse(attribute).error?.issues ?? []) yield [message];
  if (values.length > LIMITS.attributeValues)
    return yield [`The attribute ${quote(attribute)} has more than ${numberText(LIMITS.attributeValues)} values.`];
  for (const [at, value] of values.entries()) {
    const problem =
      typeof value === 'string'
        ? name.safeParse(value).error?.issues[0]?.message
        : `The attribute ${quote(attribute)} takes text or a list of texts, but found ${quote(value)}.`;
    if (problem) return yield Array.isArray(given) ? [problem, at] : [problem];
  }
}

/** Each attribute's value, or its list of values. Not `z.record()`, which drops an attribute named `__proto__`. */
export const AttributesDef = z
  .custom<AttributesDef>(isMapping, '"attributes" must map names to values, as in { region: [eu, us] }.')
  .check(({ value, issues }) => {
    const entries = Object.entries(value);
    if (entries.length > LIMITS.attributes) {
      const message = `A user or group can have at most ${LIMITS.attributes} attributes.`;
      issues.push({ code: 'custom', input: value, message });
      return;
    }
    for (const [attribute, given] of entries)
      for (const [message, ...path] of problemsWith(attribute, given))
        issues.push({ code: 'custom', input: given, path: [attribute, ...path], message });
  })
  .meta({
    type: 'object',
    description: "Each attribute's value, or its list of values.",
    additionalProperties: { anyOf: [{ type: 'string' }, { type: 'array', items: { type: 'string' } }] },
  });
