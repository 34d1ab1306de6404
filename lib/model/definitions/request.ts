import * as z from 'zod';
import type { AccessRequest } from '../state';
import { parseTime } from '../time';
import { compact, isMapping, quote } from '../values';
import { ACTIONS, NAMED_MASKS, REASONS } from '../vocabulary';
import { compound, mapping, name, names, text, time } from './fields';
import { MaskDef } from './policy';

export const RequestDef = mapping({
  user: name,
  action: z.enum(ACTIONS),
  object: compound,
  activeRoles: names.optional(),
  at: time.optional(),
});
export type RequestDef = z.infer<typeof RequestDef>;

const asking = { action: z.enum(ACTIONS).optional(), activeRoles: names.optional(), at: time.optional() };
export const WhoDef = z.strictObject({ object: compound, ...asking });
export const WhatDef = z.strictObject({ user: name, under: compound.optional(), ...asking });

/** A question that has been parsed, with its time as a number: `now`, unless it names one. */
export const timed = <Question extends { at?: string }>(
  question: Question,
  now: number,
): Omit<Question, 'at'> & { at: number } => ({
  ...question,
  at: question.at === undefined ? now : Number(parseTime(question.at)),
});

/** For a request that has been parsed. */
export function toRequest({ user, action, object, activeRoles, at }: RequestDef): AccessRequest {
  return compact({ user, action, object, activeRoles, at: at === undefined ? undefined : Number(parseTime(at)) });
}

/** Not `z.record()`, which drops a column named `__proto__`. */
export const ExpectedMasks = z
  .custom<Record<string, MaskDef>>(isMapping, '"masks" must map columns to masks.')
  .check((context) => {
    for (const [column, mask] of Object.entries(context.value)) {
      if (name.safeParse(column).success && MaskDef.safeParse(mask).success) continue;
      const message = `The mask of the column ${quote(column)} must be ${NAMED_MASKS.join(', ')} or { expression }, not ${quote(mask)}.`;
      context.issues.push({ code: 'custom', input: mask, path: [column], message });
    }
  })
  .meta({ type: 'object' });

export const TestDef = RequestDef.extend({
  name,
  expect: mapping({
    allowed: z.boolean().optional(),
    reason: z.enum(REASONS).optional(),
    filter: text.nullable().optional(),
    masks: ExpectedMasks.optional(),
    hidden: names.optional(),
  }),
});
export type TestDef = z.infer<typeof TestDef>;
