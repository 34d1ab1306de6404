/** Reading what a caller sent. */
import { z } from 'zod';
import { parseOrRefuse } from '../model/definitions';
import { text } from '../model/definitions/fields';
import { Refusal } from '../model/faults';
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

export function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    const advice = 'Write "%" as "%25", and other letters as their bytes in UTF-8.';
    throw new Refusal('invalid', `${quote(text)} in the URL has a malformed percent escape. ${advice}`);
  }
}

/** A parameter that is given twice is refused. */
export function queryOf({ url }: Request): Record<string, string> {
  if (!url.includes('?')) return {};
  const { search, searchParams } = new URL(url);
  unescaped(search.slice(1));
  const given = new Map<string, string>();
  for (const [key, value] of searchParams) {
    if (given.has(key)) throw new Refusal('invalid', `The parameter ${quote(key)} is given twice.`);
    given.set(key, value);
  }
  return Object.fromEntries(given);
}

/** The bytes of the body, or infinity if it comes in chunks. */
export const lengthOf = ({ headers }: Request): number =>
  headers.has('transfer-encoding') ? Infinity : Number(headers.get('content-length'));

/** A body past the limit is refused unread if it states its length, and else as soon as it gets there. */
export async function bytesBody(request: Request, mostBytes: number, refusal?: Refusal): Promise<Buffer<ArrayBuffer>> {
  const tooLarge = (): Refusal => refusal ?? new Refusal('invalid', `The body is larger than ${mebibytes(mostBytes)}.`);
  const stated = request.headers.get('content-length');
  if (Number(stated) > mostBytes) throw tooLarge();
  if (stated !== null) return Buffer.from(await request.arrayBuffer());
  const chunks: Uint8Array[] = [];
  const reader = request.body?.getReader();
  for (let size = 0, chunk; (chunk = (await reader?.read())?.value); chunks.push(chunk)) {
    size += chunk.length;
    if (size > mostBytes) throw tooLarge();
  }
  return Buffer.concat(chunks);
}

const UTF_8 = new TextDecoder('utf-8', { fatal: true });

export async function textBody(request: Request, mostBytes: number): Promise<string> {
  const bytes = await bytesBody(request, mostBytes);
  try {
    return UTF_8.decode(bytes);
  } catch {
    throw new Refusal('invalid', 'The body is not UTF-8 text.');
  }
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
