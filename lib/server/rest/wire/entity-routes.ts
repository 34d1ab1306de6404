/** The routes that users, groups, roles, tags, policies and collections all have. */
import { z } from 'zod';
import { definitionOf, registryFor, registryKey } from '../../../changes/edits';
import type { Rights } from '../../../changes';
import type { Defs } from '../../../changes/steps/entities';
import { knows, requireKnowing } from '../../../changes/visible-definitions';
import type { Entities } from '../../../changes/workspace';
import { type Change, type EntityKind, isPerson } from '../../../model/change';
import { nameOf, SYSTEM_ALL, type State } from '../../../model/state';
import { rightsIn, type Actor } from '../../../store';
import { METALAKE, read, success, type Frozen, type Live, type NoFields, type Route } from '../route';
import { write } from '../write';
import { refuseIfTaken, requireEntity } from './lookup';
import { audited, auditedOne, DETAILS, Names, namesOf, sortedByName } from './replies';
import type { Updates } from './updates';

/** What a reply depends on, beside the thing itself. */
export interface View<Query = NoFields> {
  readonly state: State;
  readonly rights: Rights;
  readonly query: Query;
}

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
  toWire(entity: Entities[K], view: View<Parsed<Query>>): Frozen<Omit<z.output<Wire>, 'audit'>>;
  /** For people: whether this one is the caller's own, which they may read even if they may not know the others. */
  isOwn?(name: string, rights: Rights): boolean;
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
  private readonly plural: string;
  private readonly path: `${typeof METALAKE}/${string}`;

  constructor(private readonly wire: EntityWire<K, Wire, Body, Query>) {
    this.plural = registryKey(wire.kind);
    this.path = `${METALAKE}/${this.plural}`;
    this.reply = success({ [wire.kind]: wire.schema });
  }

  /** The reply that holds the one of this name. */
  async one(
    { actor, query }: { actor: Actor; query: object },
    live: Live,
    name: string,
  ): Promise<Record<string, object>> {
    const entity = requireEntity(live.state, this.wire.kind, name);
    return { [this.wire.kind]: await auditedOne(live, entity, this.converter(actor, live, query)) };
  }

  /** `filter` adds parameters that narrow the list. */
  list<Filter extends z.ZodRawShape = NoFields>(
    filter?: Filter,
    select?: (state: State, query: Parsed<Filter>) => (entity: Entities[K]) => boolean,
  ): Route {
    const { plural, path, wire } = this;
    const reply: z.ZodType<object> = z.union([Names, success({ [plural]: z.array(wire.schema) })]);
    const query: typeof DETAILS = { ...DETAILS, ...wire.query, ...filter };
    return read({ method: 'GET', path, summary: `List ${plural}`, query, reply }, async ({ actor, query }, live) => {
      const rights = rightsIn(actor, live);
      const all = sortedByName(registryFor(live.state, wire.kind).byId.values()) as Entities[K][];
      const known =
        !isPerson(wire.kind) || knows(rights, wire.kind) ? all : all.filter(({ name }) => wire.isOwn?.(name, rights));
      const shown = select ? known.filter(select(live.state, query as Parsed<Filter>)) : known;
      if (!query.details) return namesOf(shown);
      return { [plural]: await audited(live, shown, this.converter(actor, live, query)) };
    });
  }

  /** Create, get, update and delete. */
  others(): Route[] {
    const { wire, reply } = this;
    const { kind, updates } = wire;
    const query: NoFields | undefined = wire.query;
    const path = `${this.path}/{${kind}}` as const;
    const nameIn = ({ params }: { params: object }): string => (params as Record<K, string>)[kind];
    const has = (state: State, name: string): boolean => registryFor(state, kind).byName.has(name);
    const gone = success(Object.fromEntries(wire.gone.map((key) => [key, z.boolean()])));
    return [
      write(
        { method: 'POST', path: this.path, summary: `Create a ${kind}`, query, body: wire.body, reply },
        {
          changes({ body }, { state }) {
            refuseIfTaken(state, kind, body.name);
            return [{ op: `${kind}.create`, value: wire.toDefinition(body, state) } as Change];
          },
          reply: (call, after) => this.one(call, after, call.body.name),
        },
      ),
      read({ method: 'GET', path, summary: `Get a ${kind}`, query, reply }, (call, live) => {
        const rights = rightsIn(call.actor, live);
        if (isPerson(kind) && !wire.isOwn?.(nameIn(call), rights)) requireKnowing(rights, kind);
        return this.one(call, live, nameIn(call));
      }),
      write(
        { method: 'PUT', path, summary: `Change a ${kind}`, query, body: updates.body, reply },
        {
          changes(call, { state }) {
            const entity = requireEntity(state, kind, nameIn(call));
            const value = updates.patch(definitionOf(state, kind, entity) as Defs[K], call.body);
            refuseIfTaken(state, kind, value.name);
            return [{ op: `${kind}.update`, name: entity.name, value } as Change];
          },
          reply: (call, after, before) => {
            const { id } = requireEntity(before, kind, nameIn(call));
            return this.one(call, after, nameOf(registryFor(after.state, kind), id));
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
          changes: (call, { state }) =>
            has(state, nameIn(call)) || (kind === 'tag' && nameIn(call) === SYSTEM_ALL.name)
              ? [{ op: `${kind}.delete`, name: nameIn(call) } as Change]
              : [],
          reply: (call, _after, before) => Object.fromEntries(wire.gone.map((key) => [key, has(before, nameIn(call))])),
        },
      ),
    ];
  }

  private converter(actor: Actor, live: Live, query: object): (entity: Entities[K]) => object {
    const view = { state: live.state, rights: rightsIn(actor, live), query: query as Parsed<Query> };
    return (entity) => this.wire.toWire(entity, view) as object;
  }
}
