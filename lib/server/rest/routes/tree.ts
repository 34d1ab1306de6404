/** Catalogs, schemas and leaves: the same five routes at each level. */
import { z } from 'zod';
import { ApiRefusal } from '../../../model/api-refusal';
import type { ObjectDef } from '../../../model/definitions';
import { compound, name, text } from '../../../model/definitions/fields';
import { describeView } from '../../../model/describe';
import { byText } from '../../../model/names';
import type { DataObject, State } from '../../../model/state';
import { compact, quote } from '../../../model/values';
import { hasColumns, isLeafType, type NodeType } from '../../../model/vocabulary';
import type { Requester } from '../../../services/requester';
import { strings } from '../common-replies';
import { named, read, success, type Route } from '../route';
import { columnDefinition, columnToWire, WireColumn } from '../wire/columns';
import { keep, keptFor, Properties, propertiesOf } from '../wire/kept';
import { LEVELS, type Level } from '../wire/levels';
import { nounOf } from '../wire/lookup';
import { changesFor, pathAfter, updatesOf, VIEW_FIELDS } from '../wire/object-updates';
import { audited, auditedOne, Dropped, ENTITY, listedTo, lower } from '../wire/replies';
import {
  childrenAt,
  fullNameAt,
  objectAt,
  ownName,
  refuseIfOccupied,
  requireObjectAt,
  type TreePath,
} from '../wire/tree-path';
import { write } from '../write';

const Identifiers = success({ identifiers: z.array(z.strictObject({ namespace: strings, name: z.string() })) });

interface Created extends Pick<ObjectDef, 'reads' | 'reviewed'> {
  name: string;
  comment?: string;
  provider?: string;
  columns?: z.output<typeof WireColumn>[];
}

function routesOf(type: NodeType, level: Level): Route[] {
  const { kept = {}, defaults = {}, dropFlag } = level;
  const key = lower(type);
  const plural = `${key}s`;
  const path = `${level.under}/${plural}` as const;
  const ownPath = `${path}/{${key}}` as const;

  const fields = {
    ...kept,
    ...(type === 'CATALOG' && { provider: text.optional().describe("The catalog's platform.") }),
    ...(hasColumns(type) && { columns: z.array(WireColumn).optional() }),
    ...(type === 'VIEW' && VIEW_FIELDS),
  };
  const Wire = named(nounOf(type), z.strictObject({ ...ENTITY, properties: Properties, ...fields, ...level.replied }));
  const reply: z.ZodType<object> = success({ [key]: Wire });
  const own = {
    name: type === 'SCHEMA' ? compound : name,
    comment: text.optional(),
    properties: Properties.optional(),
  };
  const body = z.strictObject({ ...own, ...fields }) as z.ZodType<unknown> as z.ZodType<Created>;
  const updates = updatesOf(type);

  const toWire = (state: State, object: DataObject): object => ({
    name: ownName(object),
    comment: object.comment,
    properties: propertiesOf(object),
    ...keptFor({ ...kept, ...level.replied }, object, defaults),
    ...(type === 'CATALOG' && { provider: object.platform || 'unknown' }),
    ...(hasColumns(type) && { columns: object.columns.map(columnToWire) }),
    ...describeView(state, object),
  });
  const one = async (requester: Requester, at: TreePath): Promise<object> => ({
    [key]: await auditedOne(requester, requireObjectAt(requester.state, type, at), (object) =>
      toWire(requester.state, object),
    ),
  });
  const pathOf = ({ params }: { params: object }, name?: string): TreePath => {
    const given = { ...params, ...(name !== undefined && { [key]: name }) } as Record<string, string | undefined>;
    return {
      catalog: given.catalog,
      schema: given.schema,
      leaf: level.under.includes('{schema}') ? given[key] : undefined,
    };
  };

  const listing: z.ZodType<object> = level.listQuery?.details
    ? z.union([Identifiers, success({ [plural]: z.array(Wire) })])
    : Identifiers;
  const list = read(
    {
      method: 'GET',
      path,
      summary: `List ${plural}`,
      description: 'Those on which the caller has some action, or that lead to one. All of them with VIEW_ACCESS.',
      query: { ...level.listQuery },
      reply: listing,
    },
    async (call, requester) => {
      const { details, parentSchema } = call.query as { details?: boolean; parentSchema?: string };
      const at = pathOf(call);
      const isListed = listedTo(requester);
      const objects = [...childrenAt(requester.state, { ...at, schema: at.schema ?? parentSchema }).values()]
        .filter((object) => object.type === type && isListed(object))
        .sort((a, b) => byText(a.fullName, b.fullName));
      if (details) return { [plural]: await audited(requester, objects, (object) => toWire(requester.state, object)) };
      const namespace = [requester.state.name, at.catalog, at.schema].filter((part) => part !== undefined);
      return { identifiers: objects.map((object) => ({ namespace, name: ownName(object) })) };
    },
  );

  const create = write(
    { method: 'POST', path, summary: `Create a ${key}`, description: level.onCreate, body, reply },
    {
      changes(call, state) {
        const { name, comment, provider, columns, reads, reviewed, ...rest } = call.body;
        const at = pathOf(call, name);
        refuseIfOccupied(state, type, at);
        const value = compact({
          type,
          fullName: fullNameAt(at),
          comment,
          platform: provider,
          columns: columns?.map((column) => columnDefinition(column)),
          reads,
          reviewed,
          gravitino: keep(rest, defaults),
        });
        return [{ op: 'object.create', value }];
      },
      reply: (call, after) => one(after, pathOf(call, call.body.name)),
    },
  );

  const alter = write(
    {
      method: 'PUT',
      path: ownPath,
      summary: `Change a ${key}`,
      description: isLeafType(type)
        ? 'A rename keeps its tags, owners and grants, and the scopes and views that name it follow.'
        : 'It cannot be renamed.',
      body: updates.body,
      reply,
    },
    {
      changes: (call, state) => changesFor(state, type, pathOf(call), updates, call.body),
      reply: (call, after) => one(after, call.body.updates.reduce(pathAfter, pathOf(call))),
    },
  );

  const drop = write(
    {
      method: 'DELETE',
      path: ownPath,
      summary: `Drop a ${key}`,
      description: 'Its grants, tags and owners go with it.',
      query: { ...dropFlag },
      reply: Dropped,
    },
    {
      changes(call, state) {
        const object = objectAt(state, pathOf(call));
        if (object?.type !== type) return [];
        const [flag = ''] = Object.keys(dropFlag ?? {});
        if (object.children.size > 0 && !(call.query as Record<string, boolean>)[flag]) {
          const advice = `Drop what is in it first, or add ${flag}=true.`;
          throw new ApiRefusal(
            type === 'CATALOG' ? 'NonEmptyCatalog' : 'NonEmptySchema',
            `${quote(object.fullName)} is not empty. ${advice}`,
          );
        }
        return [{ op: 'object.delete', name: object.fullName }];
      },
      reply: (call, _after, before) => ({ dropped: objectAt(before, pathOf(call))?.type === type }),
    },
  );

  const load = read({ method: 'GET', path: ownPath, summary: `Get a ${key}`, reply }, (call, requester) =>
    one(requester, pathOf(call)),
  );
  return [list, create, load, alter, drop];
}

export const treeRoutes = (...types: NodeType[]): Route[] => types.flatMap((type) => routesOf(type, LEVELS[type]));
