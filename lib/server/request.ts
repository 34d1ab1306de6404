/** Reading what a caller sent. */
import { z } from 'zod';
import { parseOrRefuse } from '../model/definitions';
import { text } from '../model/definitions/fields';
import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { mebibytes, quote } from '../model/values';

/** `true` or `false`, in any letter case. */
export const flag = z
  .stringbool({ truthy: ['true'], falsy: ['false'], error: ({ input }) => `${quote(input)} must be true or false.` })
  .meta({ type: 'boolean' })
  .optional();

export const wholeNumber = z
  .string()
  .regex(/^\d{1,9}$/, { error: ({ input }) => `Expected a whole number, not ${quote(input)}.` })
  .transform(Number)
  .meta({ type: 'integer' });

/** A body past the limit is refused unread if it states its length, and else as soon as it gets there. */
export async function bytesBody(request: Request, mostBytes: number): Promise<Buffer<ArrayBuffer>> {
  const tooLarge = (): Refusal => new Refusal('invalid', `The body is larger than ${mebibytes(mostBytes)}.`);
  if (Number(request.headers.get('content-length')) > mostBytes) throw tooLarge();
  const chunks: Uint8Array[] = [];
  const reader = request.body?.getReader();
  for (let size = 0, chunk; (chunk = (await reader?.read())?.value); chunks.push(chunk)) {
    size += chunk.length;
    if (size > mostBytes) throw tooLarge();
  }
  return Buffer.concat(chunks);
}

export async function textBody(request: Request, mostBytes: number): Promise<string> {
  const bytes = await bytesBody(request, mostBytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal('invalid', 'The body is not UTF-8 text.');
  }
}

/** A body must state its length, so that one past the limit is refused unread. */
export async function jsonBody(request: Request): Promise<unknown> {
  if (!(Number(request.headers.get('content-length') ?? NaN) <= LIMITS.requestBytes)) {
    throw new Refusal('invalid', `A request needs a Content-Length of at most ${LIMITS.requestBytes} bytes.`);
  }
  return parseJson(await request.text());
}

export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new Refusal('invalid', 'What was sent is not JSON.');
  }
}

/** A server action's arguments come from the browser, whatever their types say. */
export const asText = (value: string): string => parseOrRefuse(text, value);
export const asId = (value: number): number => parseOrRefuse(z.int32(), value);
/** Unlike `asText`, a refusal does not quote it. */
export const asSecret = (value: string): string => parseOrRefuse(z.string(), value);
