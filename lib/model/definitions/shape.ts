import * as z from 'zod';
import { nearest } from '../nearest';
import { InputNode } from '../input-node';
import { isMapping, quote, type Mapping } from '../values';

type Schema = z.core.$ZodType;

/** What `z.validate` passes. Without it zod keeps an issue for each of a million wrong items. */
const FIRST_FAULT: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };

/**
 * Parses `input`. Each fault is reported at its node, and a placeholder of the right kind replaces the faulty value, so
 * that the caller can go on to find the faults that only it can see.
 */
export function readShape<T extends z.ZodType>(schema: T, input: unknown, node: InputNode): z.output<T> {
  const parsed = schema.safeParse(input, FIRST_FAULT);
  return parsed.success ? parsed.data : (salvage(schema, input, node) as z.output<T>);
}

/** Parses `input`, or throws a Refusal with every fault. */
export function parseOrRefuse<T extends z.ZodType>(schema: T, input: unknown): z.output<T> {
  const node = new InputNode();
  const value = readShape(schema, input, node);
  node.refuseIfFaulty();
  return value;
}

/** The schema that really reads this input. A union that has no option for it gives its last. */
export function schemaFor(schema: Schema, input: unknown): Schema {
  if (schema instanceof z.ZodOptional) return schemaFor(schema.unwrap(), input);
  if (schema instanceof z.ZodLazy) return schemaFor(schema._zod.innerType, input);
  if (schema instanceof z.ZodNullable) return input === null ? schema : schemaFor(schema.unwrap(), input);
  if (!(schema instanceof z.ZodUnion)) return schema;
  const key = discriminatorOf(schema);
  const fits = (option: Schema): boolean =>
    key === undefined
      ? option instanceof z.ZodObject === isMapping(input)
      : isMapping(input) && kindsOf(option, key).includes(input[key] as string);
  return schema.options.find(fits) ?? schema.options.at(-1) ?? schema;
}

const discriminatorOf = (schema: Schema): string | undefined =>
  schema instanceof z.ZodDiscriminatedUnion ? schema.def.discriminator : undefined;

const kindsOf = (option: Schema, key: string): string[] => [...(option._zod.propValues?.[key] ?? [])].map(String);

function salvage(schema: Schema, input: unknown, node: InputNode): unknown {
  if (schema instanceof z.ZodOptional) return input === undefined ? undefined : salvage(schema.unwrap(), input, node);
  if (schema instanceof z.ZodLazy) return salvage(schema._zod.innerType, input, node);
  const chosen = schemaFor(schema, input);

  if (chosen instanceof z.ZodObject) {
    // Text in the place of a mapping was most likely meant as its name.
    if (!isMapping(input)) return salvageMapping(chosen, reject(node, 'a mapping', input, { name: input }), node);
    const key = discriminatorOf(schema);
    if (key === undefined || kindsOf(chosen, key).includes(input[key] as string)) {
      checkWhole(chosen, input, node);
      return salvageMapping(chosen, input, node);
    }
    // Which keys belong here depends on the kind, so none of them can be checked.
    salvage(z.enum(kindsOf(schema, key)), input[key], node.at(key));
    const known = Object.keys(chosen.shape).map((field) => {
      if (input[field] === undefined) node.at(field).markInvalid();
      return [field, input[field]];
    });
    return salvageMapping(chosen, Object.fromEntries(known) as Mapping, node);
  }

  if (chosen instanceof z.ZodArray) {
    if (!Array.isArray(input)) return reject(node, 'a list', input, []);
    if (input.length > 0) {
      checkWhole(chosen, input, node);
      return Array.from(input, (item, i) => readShape(chosen.element as z.ZodType, item, node.at(i)));
    }
  }

  const parsed = z.safeParse(chosen, input);
  if (parsed.success) return parsed.data;
  if (chosen instanceof z.ZodEnum) {
    const options = chosen.options.map(String);
    const offer = typeof input === 'string' ? nearest(input, options, 1)[0] : undefined;
    if (!offer) return reject(node, `one of ${options.join(', ')}`, input, options[0]);
    node.fault(`${quote(input)} is not allowed ${inField(node)}. Did you mean ${quote(offer)}?`);
    node.markInvalid();
    return offer;
  }
  if (chosen instanceof z.ZodBoolean) return reject(node, 'true or false', input, false);
  if (chosen instanceof z.ZodString && typeof input !== 'string') return reject(node, 'text', input, '');
  for (const { path, message } of parsed.error.issues) node.at(...path.map(String)).fault(message);
  node.markInvalid();
  return chosen instanceof z.ZodString ? '' : chosen instanceof z.ZodArray ? [] : undefined;
}

/** The rules of a list or a mapping as a whole, such as its length, which none of its parts would report. */
function checkWhole(schema: Schema, input: unknown, node: InputNode): void {
  if (!schema._zod.def.checks?.length) return;
  for (const { code, path, message } of z.safeParse(schema, input).error?.issues ?? [])
    if (path.length === 0 && code !== 'unrecognized_keys') node.fault(message);
}

function salvageMapping({ shape }: z.ZodObject, input: Mapping, node: InputNode): Mapping {
  const keys = Object.keys(shape);
  const given = new Map(Object.entries(input));
  for (const key of Object.keys(input).filter((key) => !keys.includes(key))) {
    const [meant] = nearest(key, keys, 1);
    const known = keys.length > 0 ? `The keys here are ${keys.join(', ')}.` : 'None is taken here.';
    const hint = meant ? `Did you mean ${quote(meant)}?` : known;
    node.at(key).fault(`Unknown key ${quote(key)}. ${hint}`);
    if (!meant || given.has(meant)) continue;
    // Read on as if it were spelt right, so that what refers to it is not reported as well.
    given.set(meant, input[key]);
    node.at(meant).markInvalid();
  }
  const output: Mapping = {};
  for (const [key, field] of Object.entries(shape)) {
    const value = salvage(field as Schema, given.get(key), node.at(key));
    if (value !== undefined) output[key] = value;
  }
  return output;
}

function inField({ path }: InputNode): string {
  const key = path.findLast((step) => typeof step === 'string');
  return key === undefined ? 'here' : `in ${quote(key)}`;
}

function reject<T>(node: InputNode, expected: string, input: unknown, standIn: T): T {
  const key = node.path.at(-1);
  const missing = input === undefined && typeof key === 'string';
  node.fault(
    missing
      ? `${quote(key)} is missing: it takes ${expected}.`
      : `Expected ${expected} ${inField(node)}, but found ${key === 'password' ? 'something else' : quote(input)}.`,
  );
  node.markInvalid();
  return standIn;
}
