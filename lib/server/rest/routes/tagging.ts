/** The tags of one object. */
import { z } from 'zod';
import { effectiveTags, type Located, contextOf } from '../../../engine';
import { ApiRefusal } from '../../../model/api-refusal';
import type { Change } from '../../../model/change';
import { name } from '../../../model/definitions/fields';
import { Refusal } from '../../../model/faults';
import { nameOf, type State, type Tag } from '../../../model/state';
import { fullNameOf } from '../../../model/tree';
import { type Frozen, distinct, quote } from '../../../model/values';
import { strings } from '../common-replies';
import { named, read, success, type Route } from '../route';
import { V2, versionIn } from '../version';
import { OBJECT, OBJECT_PARAMS, requireEntity, requireObject, requireTag } from '../wire/lookup';
import { audited, auditedOne, DETAILS, Names, namesOf, sortedByName } from '../wire/replies';
import { write } from '../write';
import { tagToWire, TagValue, WireTag } from './tags';

const ObjectTag = named('ObjectTag', WireTag.extend({ inherited: z.boolean(), assignmentValues: strings }));

type Effective = Tag & { readonly inherited: boolean; readonly assignmentValues: readonly string[] };

function effectiveOn(state: State, located: Located): Effective[] {
  const context = contextOf(located);
  const own = new Set(context.own.tags.map(({ tag }) => tag));
  return effectiveTags(context).map(({ tag, values }) => ({
    ...(state.tags.byId.get(tag) as Tag),
    inherited: !own.has(tag),
    assignmentValues: values,
  }));
}

function toWire(tag: Effective): Frozen<Omit<z.output<typeof ObjectTag>, 'audit'>> {
  return { ...tagToWire(tag), inherited: tag.inherited, assignmentValues: tag.assignmentValues };
}

const items = (value: z.ZodString): z.ZodOptional<z.ZodArray<z.ZodType<Item>>> =>
  z.array(z.union([name, z.strictObject({ name, value: value.optional() })])).optional();

type Item = string | { name: string; value?: string };

// A longer value may have come in a bundle, and must be removable.
const Retagging = z.strictObject({ tagsToAdd: items(TagValue), tagsToRemove: items(name) });

const pairOf = (item: Item): Exclude<Item, string> => (typeof item === 'string' ? { name: item } : item);
const isV2 = (request: Request): boolean => versionIn(request, 'content-type') === '2';

/** The two lists, without the names that cancel out. Each form has its own idea of what is malformed. */
function listsOf({ tagsToAdd, tagsToRemove }: z.output<typeof Retagging>, v2: boolean): [add: Item[], remove: Item[]] {
  const [add, remove] = [distinct(tagsToAdd ?? []), tagsToRemove ?? []];
  if (v2 ? add.length + remove.length === 0 : !tagsToAdd && !tagsToRemove)
    throw new Refusal('invalid', 'Name at least one tag, in "tagsToAdd" or "tagsToRemove".');
  const bare = [...add, ...remove].find((item) => typeof item === 'string');
  if (v2 && bare) throw new Refusal('invalid', `Version 2 takes a tag as { "name", "value" }, not as ${quote(bare)}.`);

  const keyOf = (item: Item): string => JSON.stringify(typeof item === 'string' ? item : [item.name, item.value]);
  const removed = new Set(remove.map(keyOf));
  const both = add.filter((item) => removed.has(keyOf(item)));
  const clash = both.find((item) => typeof item !== 'string');
  if (clash)
    throw new Refusal('invalid', `The tag ${quote(clash.name)} is both added and removed, with the same value.`);
  const cancelled = new Set(both);
  return [add.filter((item) => !cancelled.has(item)), remove.filter((item) => !cancelled.has(item))];
}

/** Removals run first. A plain name stands for the whole assignment, and `{ name, value }` for that one pair. */
function retagged(state: State, located: Located, [add, remove]: [Item[], Item[]]): Change[] {
  const object = fullNameOf(located);
  const own = new Map(contextOf(located).own.tags.map(({ tag, values }) => [nameOf(state.tags, tag), new Set(values)]));
  for (const item of remove) {
    const { name, value } = pairOf(item);
    const values = own.get(name);
    if (value !== undefined && !values?.delete(value)) continue;
    if (typeof item === 'string' || values?.size === 0) own.delete(name);
  }
  for (const item of add) {
    const { name, value } = pairOf(item);
    const values = own.get(name);
    const already = `${quote(object)} already has the tag ${quote(name)}`;
    if (values && typeof item === 'string') throw new ApiRefusal('TagAlreadyAssociated', `${already}.`);
    if (values?.size && value === undefined)
      throw new Refusal('invalid', `${already} with a value, so it cannot have it without one.`);
    own.set(name, value === undefined ? new Set() : (values ?? new Set<string>()).add(value));
  }
  const named = [...remove.map(pairOf).filter(({ name }) => state.tags.byName.has(name)), ...add.map(pairOf)];
  return distinct(named.map(({ name }) => name)).map((tag) => {
    const values = own.get(tag);
    if (!values) return { op: 'tag.unassign', object, tag };
    const added = add.map(pairOf).filter(({ name }) => name === tag);
    const given = added.flatMap(({ value }) => value ?? []);
    return { op: 'tag.assign', object, tag, values: [...values], ...(given.length === added.length && { given }) };
  });
}

const path = `${OBJECT}/tags`;
const params = OBJECT_PARAMS;

export const TAGGING_ROUTES: readonly Route[] = [
  read(
    {
      method: 'GET',
      path,
      summary: "List an object's tags",
      description: "Its own and its ancestors'. Of each tag the nearest assignment counts.",
      params,
      query: DETAILS,
      reply: z.union([Names, success({ tags: z.array(ObjectTag) })]),
    },
    async ({ params, query }, requester) => {
      const tags = sortedByName(effectiveOn(requester.state, requireObject(requester.state, params)));
      return query.details ? { tags: await audited(requester, tags, toWire) } : namesOf(tags);
    },
  ),
  read(
    {
      method: 'GET',
      path: `${path}/{tag}`,
      summary: "Get one of an object's tags",
      params,
      reply: success({ tag: ObjectTag }),
    },
    async ({ params }, requester) => {
      const effective = effectiveOn(requester.state, requireObject(requester.state, params));
      const { id } = requireEntity(requester.state, 'tag', params.tag);
      const tag = effective.find((tag) => tag.id === id);
      if (!tag)
        throw new ApiRefusal('NoSuchTag', `${quote(params.fullName)} does not have the tag ${quote(params.tag)}.`);
      return { tag: await auditedOne(requester, tag, toWire) };
    },
  ),
  write(
    {
      method: 'POST',
      path,
      summary: 'Tag and untag an object',
      description:
        'Removals run first. Adding a plain name that is there is a 409, and removing one takes all its values. ' +
        "{ name, value } adds or removes that one pair. The reply names the object's own tags afterwards.",
      params,
      body: Retagging,
      takes: [V2],
      gives: [V2],
      reply: Names,
    },
    {
      changes({ request, params, body }, state) {
        const lists = listsOf(body, isV2(request));
        const located = requireObject(state, params);
        for (const item of body.tagsToAdd ?? []) requireTag(state, pairOf(item).name);
        return retagged(state, located, lists);
      },
      reply({ request, params }, { state }) {
        const names = namesOf(effectiveOn(state, requireObject(state, params)).filter(({ inherited }) => !inherited));
        return isV2(request) ? Response.json({ code: 0, ...names }, { headers: { 'Content-Type': V2 } }) : names;
      },
    },
  ),
];
