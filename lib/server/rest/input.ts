/** From the parts of a request to what its schemas allow. */
import { z } from 'zod';
import { parseOrRefuse } from '../../model/definitions';
import { schemaFor } from '../../model/definitions/shape';
import { type Fault, isRefusal, Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { isMapping, quote } from '../../model/values';
import { textBody } from '../request';

const spelling = (options: Iterable<unknown>, value: unknown): unknown =>
  [...options].find((option) => typeof value === 'string' && String(option).toLowerCase() === value.toLowerCase()) ??
  value;

/** In a policy, leaving one of these out widens it, and a null is more likely a script's unset variable. */
const NEVER_NULL = new Set(['scope', 'schema', 'table', 'types']);

/** Gravitino's clients write an enum in any letter case, and `null` for a field that they leave out. */
function tolerate(schema: z.core.$ZodType, input: unknown): unknown {
  if (schema instanceof z.ZodOptional) return input === null ? undefined : tolerate(schema.unwrap(), input);
  if (schema instanceof z.ZodLazy) return tolerate(schema._zod.innerType, input);
  if (schema instanceof z.ZodEnum) return spelling(schema.options, input);
  if (schema instanceof z.ZodArray && Array.isArray(input)) return input.map((item) => tolerate(schema.element, item));
  if (schema instanceof z.ZodObject && isMapping(input)) {
    const fields = new Map<string, z.ZodType>(Object.entries(schema.shape));
    return Object.fromEntries(
      Object.entries(input).map(([key, value]) => [
        key,
        value === null && NEVER_NULL.has(key) ? value : tolerate(fields.get(key) ?? z.unknown(), value),
      ]),
    );
  }
  if (!(schema instanceof z.ZodUnion)) return input;
  const key = schema instanceof z.ZodDiscriminatedUnion ? schema.def.discriminator : undefined;
  const spelt =
    key !== undefined && isMapping(input)
      ? { ...input, [key]: spelling(schema._zod.propValues?.[key] ?? [], input[key]) }
      : input;
  return tolerate(schemaFor(schema, spelt), spelt);
}

/** Gravitino's clients show only the message, so one that quotes nothing to find it by is given its place. */
function placed(fault: Fault): Fault {
  const { message, path } = fault;
  if (path.length === 0 || message.includes('"')) return fault;
  return { ...fault, message: `In ${quote(path.join('.'))}: ${message}` };
}

/** Throws a Refusal with every fault. */
export function parseWire<T extends z.ZodType>(schema: T, input: unknown): z.output<T> {
  try {
    return parseOrRefuse(schema, tolerate(schema, input));
  } catch (error) {
    throw isRefusal(error) ? new Refusal(error.kind, error.faults.map(placed)) : error;
  }
}

/** As `parseWire`, for a schema that takes no `null`. Most input needs none of the tolerance, which costs more than a decision. */
export const parseQuickly = <T extends z.ZodType>(schema: T, input: unknown): z.output<T> =>
  schema.safeParse(input).data ?? parseWire(schema, input);

/** No body at all counts as `{}`. */
export async function jsonBody(request: Request): Promise<unknown> {
  const text = await textBody(request, LIMITS.requestBytes);
  try {
    return JSON.parse(text || '{}');
  } catch (error) {
    // V8 may quote a stretch of the body, which can hold a password.
    const { message } = error as Error;
    throw new Refusal('invalid', `The body is not JSON${message.includes('"') ? '' : `: ${message}`}.`);
  }
}
