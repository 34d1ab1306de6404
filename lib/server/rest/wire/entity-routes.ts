/** The routes that users, groups, roles, tags, policies and collections all have. */
import { z } from 'zod';
import { definitionOf, registryFor, registryKey } from '../../../changes/edits';
import type { Defs } from '../../../changes/steps/entities';
import type { Entities } from '../../../changes/workspace';
import type { Change, EntityKind } from '../../../model/change';
import { nameOf, SYSTEM_ALL, type State } from '../../../model/state';
import type { Frozen } from '../../../model/values';
import { requireVisible, visibleEntities } from '../../../services/catalog/entities';
import type { Requester } from '../../../services/requester';
import { METALAKE, read, success, type NoFields, type Route } from '../route';
import { write } from '../write';
import { refuseIfTaken, requireEntity } from './lookup';
import { audited, auditedOne, DETAILS, Names, namesOf, sortedByName } from './replies';
import type { Updates } from './updates';

type Parsed<Query extends z.ZodRawShape> = Partial<z.output<z.ZodObject<Query>>>;

export interface EntityWire<
  K extends EntityKind,
  Wire extends z.ZodType,
  Body extends z.ZodType,
  Query extends z.ZodRawShape,
> {
  readonly kind: K;
  readonly schema: Wire;
  /** Parameters that shape a reply. */
  readonly query?: Query;
  toWire(entity: Entities[K], requester: Requester, query: Parsed<Query>): Frozen<Omit<z.output<Wire>, 'audit'>>;
  readonly body: Body;
  toDefinition(body: z.output<Body>, state: State): Defs[K];
  readonly updates: Updates<Defs[K]>;
  /** The keys under which a delete says whether there was one. */
  readonly gone: readonly string[];
}

export class EntityRoutes<
  K extends EntityKind,
  Wire extends z.ZodType,
  Body extends z.ZodType<{ name: string }>,
  Query extends z.ZodRawShape = NoFields,
> {
  /** The schema of a reply that holds one. */
  readonly reply: z.ZodObject;

  constructor(private readonly wire: EntityWire<K, Wire, Body, Query>) {
    this.reply = success({ [wire.kind]: wire.schema });
  }

  /** The reply that holds the one of this name. */
  async one(requester: Requester, name: string, query: object = {}): Promise<Record<string, object>> {
    const entity = requireEntity(requester.state, this.wire.kind, name);
    return { [this.wire.kind]: await auditedOne(requester, entity, this.converter(requester, query)) };
  }

  /** List, create, get, update and delete. `filter` adds parameters that narrow the list. */
  routes<Filter extends z.ZodRawShape = NoFields>(
    filter?: Filter,
    select?: (all: Entities[K][], query: Parsed<Filter>, state: State) => Entities[K][],
  ): Route[] {
    const { wire, reply } = this;
    const { kind, updates } = wire;
    const plural: string = registryKey(kind);
    const all = `${METALAKE}/${plural}` as const;
    const path = `${all}/{${kind}}` as const;
    const query: NoFields | undefined = wire.query;
    const listQuery: typeof DETAILS = { ...DETAILS, ...query, ...filter };
    const listing: z.ZodType<object> = z.union([Names, success({ [plural]: z.array(wire.schema) })]);
    const gone = success(Object.fromEntries(wire.gone.map((key) => [key, z.boolean()])));
    const nameIn = ({ params }: { params: object }): string => (params as Record<K, string>)[kind];
    const has = (state: State, name: string): boolean => registryFor(state, kind).byName.has(name);
    return [
      read(
        { method: 'GET', path: all, summary: `List ${plural}`, query: listQuery, reply: listing },
        async ({ query }, requester) => {
          const visible = sortedByName(visibleEntities(requester, kind));
          const shown = select?.(visible, query as Parsed<Filter>, requester.state) ?? visible;
          if (!query.details) return namesOf(shown);
          return { [plural]: await audited(requester, shown, this.converter(requester, query)) };
        },
      ),
      write(
        { method: 'POST', path: all, summary: `Create a ${kind}`, query, body: wire.body, reply },
        {
          changes({ body }, state) {
            refuseIfTaken(state, kind, body.name);
            return [{ op: `${kind}.create`, value: wire.toDefinition(body, state) } as Change];
          },
          reply: ({ body, query }, after) => this.one(after, body.name, query),
        },
      ),
      read({ method: 'GET', path, summary: `Get a ${kind}`, query, reply }, (call, requester) => {
        requireVisible(requester, kind, nameIn(call));
        return this.one(requester, nameIn(call), call.query);
      }),
      write(
        { method: 'PUT', path, summary: `Change a ${kind}`, query, body: updates.body, reply },
        {
          changes(call, state) {
            const entity = requireEntity(state, kind, nameIn(call));
            const value = updates.patch(definitionOf(state, kind, entity) as Defs[K], call.body);
            refuseIfTaken(state, kind, value.name);
            return [{ op: `${kind}.update`, name: entity.name, value } as Change];
          },
          reply: (call, after, before) => {
            const { id } = requireEntity(before, kind, nameIn(call));
            return this.one(after, nameOf(registryFor(after.state, kind), id), call.query);
          },
        },
      ),
      write(
        {
          method: 'DELETE',
          path,
          summary: `Delete a ${kind}`,
          description: 'False if it was gone already.',
          reply: gone,
        },
        {
          changes: (call, state) =>
            has(state, nameIn(call)) || (kind === 'tag' && nameIn(call) === SYSTEM_ALL.name)
              ? [{ op: `${kind}.delete`, name: nameIn(call) } as Change]
              : [],
          reply: (call, _after, before) => Object.fromEntries(wire.gone.map((key) => [key, has(before, nameIn(call))])),
        },
      ),
    ];
  }

  private converter(requester: Requester, query: object): (entity: Entities[K]) => object {
    return (entity) => this.wire.toWire(entity, requester, query as Parsed<Query>) as object;
  }
}
