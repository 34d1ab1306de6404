import type { z } from 'zod';
import { parseOrRefuse } from '../../model/definitions';
import { Refusal } from '../../model/faults';
import { notFound } from '../../model/nearest';
import { admit, type Context, type View } from '../view';
import * as VIEWS from './views';

export { VIEWS };

export type ViewName = keyof typeof VIEWS;
export type ParamsOf<Name extends ViewName> = z.input<(typeof VIEWS)[Name]['params']>;
export type AnswerOf<Name extends ViewName> = Awaited<ReturnType<(typeof VIEWS)[Name]['answer']>>;

export async function answer(context: Context, name: string, params: unknown): Promise<unknown> {
  const asked = new Map<string, View>(Object.entries(VIEWS)).get(name);
  if (!asked) throw new Refusal('missing', notFound('view', name, Object.keys(VIEWS)));
  admit(context, asked.audience);
  return asked.answer(context, parseOrRefuse(asked.params, params));
}
