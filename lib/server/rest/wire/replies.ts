/** Parts that many replies share. */
import { z } from 'zod';
import { listedFor } from '../../../changes/listing';
import { ApiRefusal } from '../../../model/api-refusal';
import { byText } from '../../../model/names';
import type { DataObject, Id } from '../../../model/state';
import { fullNameOf, type Found } from '../../../model/tree';
import { OBJECT_TYPES } from '../../../model/vocabulary';
import type { Requester } from '../../../services/requester';
import { getStore } from '../../../store';
import { flag } from '../../request';
import { strings } from '../common-replies';
import { named, success } from '../route';

export const lower = <T extends string>(word: T): Lowercase<T> => word.toLowerCase() as Lowercase<T>;

/** An enum as a reply writes it. */
export const lowerEnum = <T extends string>(words: readonly T[]): z.ZodType<Lowercase<T>> =>
  z.enum(words.map(lower)) as z.ZodType<string> as z.ZodType<Lowercase<T>>;

const time = z.string().meta({ format: 'date-time' });

const Audit = named(
  'Audit',
  z.strictObject({
    creator: z.string(),
    createTime: time,
    lastModifier: z.string().optional(),
    lastModifiedTime: time.optional(),
  }),
);
export type Audit = z.output<typeof Audit>;

/** The fields that every entity's reply has. */
export const ENTITY = { name: z.string(), comment: z.string().optional(), audit: Audit };

/** Each thing on the wire, with its `audit`. One query serves them all. */
export async function audited<T extends { id: Id }, Wire extends object>(
  { metalakeId }: Pick<Requester, 'metalakeId'>,
  things: readonly T[],
  toWire: (thing: T) => Wire,
): Promise<(Wire & { audit: Audit })[]> {
  const ids = things.map(({ id }) => id);
  const audits = await getStore().history.audits(metalakeId, ids);
  return things.map((thing) => {
    const audit = audits.get(thing.id);
    if (!audit) throw new ApiRefusal('NoSuchMetalake', 'The metalake has just been deleted.');
    return { ...toWire(thing), audit };
  });
}

export async function auditedOne<T extends { id: Id }, Wire extends object>(
  within: Pick<Requester, 'metalakeId'>,
  thing: T,
  toWire: (thing: T) => Wire,
): Promise<Wire & { audit: Audit }> {
  return (await audited(within, [thing], toWire))[0] as Wire & { audit: Audit };
}

export const sortedByName = <T extends { name: string }>(things: Iterable<T>): T[] =>
  [...things].sort((a, b) => byText(a.name, b.name));

export const Names = success({ names: strings });

export const namesOf = (things: Iterable<{ name: string }>): { names: string[] } => ({
  names: sortedByName(things).map(({ name }) => name),
});

export const DETAILS = { details: flag.describe('Give the things themselves, not their names.') };

export const Dropped = success({ dropped: z.boolean().describe('False if it was gone already.') });

export const listedTo = ({ state, rights, now }: Requester): ((object: DataObject) => boolean) =>
  listedFor(state, rights.caller, now);

export const MetadataObjects = success({
  metadataObjects: z.array(z.strictObject({ type: lowerEnum(OBJECT_TYPES), fullName: z.string() })),
});

/** Those of them that the caller's listings hold. A column goes with its leaf. */
export function metadataObjects(
  requester: Requester,
  found: readonly Omit<Found, 'path'>[],
): Omit<z.output<typeof MetadataObjects>, 'code'> {
  const isListed = listedTo(requester);
  const listed = found
    .filter(({ object }) => isListed(object))
    .map((each) => ({ type: lower(each.column ? 'COLUMN' : each.object.type), fullName: fullNameOf(each) }));
  return { metadataObjects: listed.sort((a, b) => byText(a.fullName, b.fullName)) };
}
