import * as z from 'zod';
import { append } from '../model/maps';
import { isMapping, quote, type Mapping } from '../model/values';

type Path = readonly PropertyKey[];

/** Not `z.record()`, which drops a key named `__proto__`. */
export const anyMapping = z.custom<Mapping>(isMapping, { params: { expected: 'object' } });

const KINDS: ReadonlyMap<unknown, string> = new Map([
  ['string', 'text'],
  ['number', 'a number'],
  ['boolean', 'true or false'],
  ['array', 'a list'],
  ['object', 'a mapping'],
]);

const childOf = (value: unknown, step: PropertyKey): unknown =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, step) ? Reflect.get(value, step) : undefined;

/** What is wrong, as a clause: `"tags[2].tag" must be text, not 7`. */
function flawOf(issue: z.core.$ZodIssue, input: unknown): string {
  const found = issue.path.reduce(childOf, input);
  const subject = issue.path.length > 0 ? quote(z.core.toDotPath(issue.path)) : 'it';
  if (issue.code === 'unrecognized_keys') return `${subject} has the unknown key ${quote(issue.keys[0])}`;
  if (found === undefined) return `${subject} is missing`;
  const kind = KINDS.get('expected' in issue ? issue.expected : issue.code === 'custom' && issue.params?.expected);
  return kind ? `${subject} must be ${kind}, not ${quote(found)}` : `${subject} cannot be ${quote(found)}`;
}

export const flawsIn = ({ issues }: z.ZodError, input: unknown): string[] => issues.map((one) => flawOf(one, input));

/** A copy without the values at these paths. Undefined if the value itself goes, or lacks something that it needs. */
function without(value: unknown, paths: readonly Path[], depth = 0): unknown {
  const below = new Map<PropertyKey, Path[]>();
  for (const path of paths) {
    const step = path[depth];
    if (step === undefined || childOf(value, step) === undefined) return undefined;
    append(below, step, path);
  }
  const keep = (child: unknown, step: PropertyKey): unknown => {
    const inner = below.get(step);
    return inner ? without(child, inner, depth + 1) : child;
  };
  if (Array.isArray(value)) return value.map(keep).filter((child) => child !== undefined);
  return Object.fromEntries(Object.entries(value as Mapping).map(([key, child]) => [key, keep(child, key)]));
}

/**
 * Parses all of `input` that has the right shape, so that one bad entry does not cost a list its others. Each flaw is
 * reported. Undefined if nothing usable is left.
 */
export function salvage<T extends z.ZodType>(
  schema: T,
  input: unknown,
  report: (flaw: string) => void,
): z.output<T> | undefined {
  let parsed = schema.safeParse(input);
  for (const issue of parsed.error?.issues ?? []) report(flawOf(issue, input));
  // Each round takes away a level of the schema at least.
  for (let rest = input; !parsed.success; parsed = schema.safeParse(rest)) {
    const paths = parsed.error.issues.map(({ path }) => path);
    rest = without(rest, paths);
    if (rest === undefined) return undefined;
  }
  return parsed.data;
}
