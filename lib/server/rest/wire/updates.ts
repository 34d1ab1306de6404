/** Gravitino's `{ updates: [{ "@type", … }] }`, as edits of a definition. */
import { z } from 'zod';
import { name, text } from '../../../model/definitions/fields';
import { LIMITS } from '../../../model/limits';
import type { Commented, Kept } from '../../../model/state';
import { isEqual, type Mapping } from '../../../model/values';
import { keep, keptIn } from './kept';

/** One kind of update: its schema, and what it makes of a definition. */
export interface Update<Def> {
  readonly type: string;
  readonly schema: z.ZodObject;
  edit(def: Def, fields: never): Partial<Def>;
}

export const update = <Def, Shape extends z.ZodRawShape>(
  type: string,
  shape: Shape,
  edit: (def: Def, fields: z.output<z.ZodObject<Shape>>) => Partial<Def>,
): Update<Def> => ({ type, schema: z.strictObject({ '@type': z.enum([type]), ...shape }), edit });

export const RENAME = update('rename', { newName: name }, (_: { name: string }, { newName }) => ({ name: newName }));

export const COMMENT = update('updateComment', { newComment: text.optional() }, (_: Commented, { newComment }) => ({
  comment: newComment,
}));

function withProperty(thing: Kept, key: string, value?: string): Kept {
  const kept = keptIn(thing);
  const properties = new Map(Object.entries(kept.properties ?? {}));
  if (value === undefined) properties.delete(key);
  else properties.set(key, value);
  return { gravitino: keep({ ...kept, properties: Object.fromEntries(properties) }) };
}

const property = text.min(1, '"property" cannot be empty.');

export const PROPERTIES = [
  update('setProperty', { property, value: text }, (def: Kept, { property, value }) =>
    withProperty(def, property, value),
  ),
  update('removeProperty', { property }, (def: Kept, { property }) => withProperty(def, property)),
];

export type Asked = { updates: { '@type': string }[] };

/** The updates that one kind of thing takes. */
export class Updates<Def extends object> {
  readonly body: z.ZodType<Asked>;

  constructor(
    private readonly kinds: readonly { type: string; schema: z.ZodObject; edit(def: Def, fields: never): object }[],
  ) {
    const options = kinds.map(({ schema }) => schema) as [z.ZodObject, ...z.ZodObject[]];
    this.body = z.strictObject({
      updates: z
        .array(z.discriminatedUnion('@type', options))
        .max(LIMITS.apiUpdates, `A request takes at most ${LIMITS.apiUpdates} updates.`),
    }) as z.ZodType<unknown> as z.ZodType<Asked>;
  }

  /** Each update sees those before it. The patch holds only the fields that end up different. */
  patch(def: Def, { updates }: Asked): Mapping {
    const next = updates.reduce<Def>((edited, { '@type': wanted, ...fields }) => {
      const kind = this.kinds.find(({ type }) => type === wanted);
      return { ...edited, ...kind?.edit(edited, fields as never) };
    }, def);
    const changed = Object.entries(next).filter(([key, value]) => !isEqual(value, (def as Mapping)[key]));
    return Object.fromEntries(changed.map(([key, value]) => [key, value ?? null]));
  }
}
