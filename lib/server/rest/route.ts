/** An entry of the route table. Its schemas parse the request, type the handler and make the OpenAPI document. */
import { z } from 'zod';
import { ApiRefusal, type Exception } from '../../model/api-refusal';
import { compound } from '../../model/definitions/fields';
import { isRefusal } from '../../model/faults';
import type { Frozen } from '../../model/values';
import { Requester } from '../../services/requester';
import type { Actor } from '../../store';
import { queryOf } from '../request';
import { jsonBody, parseQuickly, parseWire } from './input';

export const METALAKE = '/api/metalakes/{metalake}';

type Shape = z.ZodRawShape;
export type NoFields = Record<never, never>;

/** What the reference says of a route. */
export interface Description {
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** With `{name}` for each parameter. */
  readonly path: string;
  readonly summary: string;
  readonly description?: string;
  /** It answers without a sign-in. */
  readonly isOpen?: boolean;
  /** It succeeds with no body, or is there only to say why it never does. */
  readonly status?: 204 | 405;
  /** Media types beside JSON in which it takes its body, or replies. */
  readonly takes?: readonly string[];
  readonly gives?: readonly string[];
  /** A body that the handler reads by itself. */
  readonly upload?: z.ZodType;
  /** The parts in which it also takes `multipart/form-data`. */
  readonly form?: z.ZodType;
}

export interface Spec extends Description {
  /** Those of the path's parameters that are more than a name. */
  readonly params?: Shape;
  readonly query?: Shape;
  readonly body?: z.ZodType;
  readonly reply: z.ZodType;
}

type NamesIn<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | NamesIn<Rest> : never;
export type Parsed<Fields> = Fields extends Shape ? z.output<z.ZodObject<Fields>> : NoFields;

/** A request, as its route's schemas have parsed it. */
export interface Call<S extends Pick<Spec, 'path' | 'params' | 'query' | 'body'>> {
  readonly actor: Actor;
  readonly request: Request;
  readonly params: Record<Exclude<NamesIn<S['path']>, keyof S['params']>, string> & Parsed<S['params']>;
  readonly query: Parsed<S['query']>;
  readonly body: z.output<S['body']>;
}

type WithoutCode<T> = T extends object ? Omit<T, 'code'> : NoFields;

/** What a handler gives: the reply's fields but `code`, or else the whole response. */
export type Answer<S extends Spec> = Frozen<WithoutCode<z.input<S['reply']>>> | Response;
export type Answered<S extends Spec> = Answer<S> | Promise<Answer<S>>;

export interface Route extends Description {
  readonly params: z.ZodObject;
  readonly query: z.ZodObject;
  readonly body?: z.ZodType;
  readonly reply: z.ZodType;
  /** `params` are unescaped, and not yet checked. */
  run(actor: Actor, request: Request, params: object): Promise<Response>;
}

/** The schema of a reply with these fields. */
export const success = <Fields extends Shape>(
  fields: Fields,
): z.ZodObject<{ code: z.ZodLiteral<0> } & Fields, z.core.$strict> => z.strictObject({ code: z.literal(0), ...fields });

/** Gives a schema a name in the OpenAPI document, where it then stands once. */
export const named = <T extends z.ZodType>(id: string, schema: T, description?: string): T =>
  schema.meta({ id, description });

const paramsIn = (path: string): string[] => path.match(/(?<=\{)\w+/g) ?? [];

/** Any route. For one within a metalake, `read` and `write` do more of the work. */
export function route<const S extends Spec>(spec: S, handle: (call: Call<S>) => NoInfer<Answered<S>>): Route {
  const params = z.strictObject({
    ...Object.fromEntries(paramsIn(spec.path).map((name) => [name, compound])),
    ...spec.params,
  });
  // An unknown parameter is refused, as a misspelt `dryRun` must not write.
  const query = z.strictObject({ ...spec.query });
  async function run(actor: Actor, request: Request, given: object): Promise<Response> {
    const answer = await handle({
      actor,
      request,
      params: parseQuickly(params, given),
      query: parseQuickly(query, queryOf(request)),
      body: spec.body && parseWire(spec.body, await jsonBody(request)),
    } as Call<S>);
    if (answer instanceof Response) return answer;
    return spec.status ? new Response(null, { status: spec.status }) : Response.json({ code: 0, ...answer });
  }
  return { ...spec, params, query, run };
}

/** Handles a failure by giving a refusal of the kind `missing` a more exact exception. */
export const missingAs =
  (exception: Exception) =>
  (error: unknown): never => {
    throw isRefusal(error) && error.kind === 'missing' ? new ApiRefusal(exception, error.faults) : error;
  };

/** `Requester.open`, with Gravitino's exception for a metalake that is missing. */
export const open = (actor: Actor, metalake: string): Promise<Requester> =>
  Requester.open(actor, metalake).catch(missingAs('NoSuchMetalake'));

export type MetalakePath = `${typeof METALAKE}${string}`;
export type MetalakeSpec = Spec & { readonly path: MetalakePath };

export const metalakeIn = ({ params }: { params: object }): string => (params as { metalake: string }).metalake;

/** A route that reads a metalake, for its enabled users and the server's administrator. */
export const read = <const S extends MetalakeSpec>(
  spec: S,
  handle: (call: Call<S>, requester: Requester) => NoInfer<Answered<S>>,
): Route => route(spec, (call) => open(call.actor, metalakeIn(call)).then<Answer<S>>((opened) => handle(call, opened)));
