/** Policies on tags, and through them on objects. */
import { z } from 'zod';
import { runInSlices } from '../../../changes/slices';
import { policyMatches, contextOf, startsAt, startsOf } from '../../../engine';
import { ApiRefusal } from '../../../model/api-refusal';
import { SelectorDef } from '../../../model/definitions';
import { describeSelector } from '../../../model/describe';
import { nameOf, type Policy, type State } from '../../../model/state';
import { type Frozen, quote } from '../../../model/values';
import { METALAKE, named, read, success, type Route } from '../route';
import { OBJECT, OBJECT_PARAMS, requireEntity, requireObject, requireTag, type Reference } from '../wire/lookup';
import {
  audited,
  auditedOne,
  DETAILS,
  metadataObjects,
  MetadataObjects,
  Names,
  namesOf,
  sortedByName,
} from '../wire/replies';
import { write } from '../write';
import { policyToWire, WirePolicy } from './policies';
import { tagToWire, WireTag } from './tags';

const BINDING = `${METALAKE}/tags/{tag}/policies/{policy}`;

const pairIn = (state: State, { tag, policy }: { tag: string; policy: string }): { tag: string; policy: string } => ({
  tag: requireTag(state, tag).name,
  policy: requireEntity(state, 'policy', policy).name,
});

const bind = write(
  {
    method: 'PUT',
    path: BINDING,
    summary: 'Bind a policy to a tag',
    description:
      'Binding again replaces the selector. Without one, the tag only has to be there. The tag system_all is on every object.',
    body: z.strictObject({ selector: SelectorDef.optional() }),
    reply: success({ policy: z.string(), tag: z.string(), selector: SelectorDef.optional() }),
  },
  {
    changes: ({ params, body }, state) => [{ op: 'policy.bind', ...pairIn(state, params), ...body }],
    reply: ({ params: { policy, tag }, body }) => ({ policy, tag, ...body }),
  },
);

const unbind = write(
  {
    method: 'DELETE',
    path: BINDING,
    summary: 'Unbind a policy from a tag',
    description: 'It succeeds too if they were not bound.',
    status: 204,
    reply: success({}),
  },
  { changes: ({ params }, state) => [{ op: 'policy.unbind', ...pairIn(state, params) }], reply: () => ({}) },
);

const policiesOfTag = read(
  {
    method: 'GET',
    path: `${METALAKE}/tags/{tag}/policies`,
    summary: 'List the policies that are bound to a tag',
    query: DETAILS,
    reply: z.union([
      Names,
      success({ associations: z.array(z.strictObject({ policy: WirePolicy, selector: SelectorDef })) }),
    ]),
  },
  async ({ params, query }, requester) => {
    const { state } = requester;
    const { id } = requireTag(state, params.tag);
    const bound = sortedByName(state.policies.byId.values()).flatMap((policy) =>
      policy.bindings.filter(({ tag }) => tag === id).map(({ selector }) => ({ ...policy, selector })),
    );
    if (!query.details) return namesOf(bound);
    const all = await audited(requester, bound, (each) => ({
      ...policyToWire(each, requester),
      selector: describeSelector(state, each.selector),
    }));
    return { associations: all.map(({ selector, ...policy }) => ({ policy, selector })) };
  },
);

const tagsOfPolicy = read(
  {
    method: 'GET',
    path: `${METALAKE}/policies/{policy}/tags`,
    summary: 'List the tags that a policy is bound to',
    query: DETAILS,
    reply: z.union([
      Names,
      success({ associations: z.array(z.strictObject({ tag: WireTag, selector: SelectorDef })) }),
    ]),
  },
  async ({ params, query }, requester) => {
    const { state } = requester;
    const { bindings } = requireEntity(state, 'policy', params.policy);
    const bound = sortedByName(
      bindings.map(({ tag, selector }) => ({ ...requireTag(state, nameOf(state.tags, tag)), selector })),
    );
    if (!query.details) return namesOf(bound);
    const all = await audited(requester, bound, (each) => ({
      ...tagToWire(each),
      selector: describeSelector(state, each.selector),
    }));
    return { associations: all.map(({ selector, ...tag }) => ({ tag, selector })) };
  },
);

const objectsOfPolicy = read(
  {
    method: 'GET',
    path: `${METALAKE}/policies/{policy}/objects`,
    summary: 'List the objects at which a policy starts to match',
    description:
      "Those that carry one of its tags, or whose parent it does not match. Only what the caller's listings hold.",
    reply: MetadataObjects,
  },
  async ({ request, params }, requester) => {
    const policy = requireEntity(requester.state, 'policy', params.policy);
    return metadataObjects(requester, await runInSlices(startsOf(requester.state, policy), request.signal));
  },
);

const ObjectPolicy = named('ObjectPolicy', WirePolicy.extend({ inherited: z.boolean() }));
type Derived = Policy & { readonly inherited: boolean };

function derivedFor(state: State, object: Reference): Derived[] {
  const context = contextOf(requireObject(state, object));
  return sortedByName(state.policies.byId.values())
    .filter((policy) => policyMatches(policy, context))
    .map((policy) => ({ ...policy, inherited: !startsAt(policy, context) }));
}

const derivedToWire =
  (state: State) =>
  (policy: Derived): Frozen<Omit<z.output<typeof ObjectPolicy>, 'audit'>> => ({
    ...policyToWire(policy, { state }),
    inherited: policy.inherited,
  });

const path = `${OBJECT}/policies`;
const params = OBJECT_PARAMS;

const ofObject = [
  read(
    {
      method: 'GET',
      path,
      summary: 'List the policies that match an object',
      description: 'The enabled ones whose scope and bindings match it, whatever their dates and subjects.',
      params,
      query: DETAILS,
      reply: z.union([Names, success({ policies: z.array(ObjectPolicy) })]),
    },
    async ({ params, query }, requester) => {
      const policies = derivedFor(requester.state, params);
      if (!query.details) return namesOf(policies);
      return { policies: await audited(requester, policies, derivedToWire(requester.state)) };
    },
  ),
  read(
    {
      method: 'GET',
      path: `${path}/{policy}`,
      summary: 'Get a policy that matches an object',
      params,
      reply: success({ policy: ObjectPolicy }),
    },
    async ({ params }, requester) => {
      const derived = derivedFor(requester.state, params);
      const { id, name } = requireEntity(requester.state, 'policy', params.policy);
      const policy = derived.find((policy) => policy.id === id);
      if (!policy)
        throw new ApiRefusal('NoSuchPolicy', `The policy ${quote(name)} does not match ${quote(params.fullName)}.`);
      return { policy: await auditedOne(requester, policy, derivedToWire(requester.state)) };
    },
  ),
  read(
    { method: 'POST', path, summary: 'Always refused: policies are bound to tags only', status: 405, reply: z.never() },
    () => {
      const advice = `Bind it with PUT ${BINDING}, and tag the object.`;
      throw new ApiRefusal('UnsupportedOperation', `A policy cannot be put on an object. ${advice}`);
    },
  ),
];

export const BINDING_ROUTES: readonly Route[] = [
  bind,
  unbind,
  policiesOfTag,
  tagsOfPolicy,
  objectsOfPolicy,
  ...ofObject,
];
