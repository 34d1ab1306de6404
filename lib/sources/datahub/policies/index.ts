/** DataHub's policies as allows. One that would match more here than it does there is skipped. */
import type { Task } from '../../../engine';
import type { PolicyDef } from '../../../model/definitions';
import { describeScope } from '../../../model/describe';
import { LIMITS } from '../../../model/limits';
import { compact, distinct, listed, quote } from '../../../model/values';
import { actionsOf, isDataAction, type NodeType, type PolicyAction } from '../../../model/vocabulary';
import type { ObjectPath } from '../../inventory';
import { flawsIn } from '../../salvage';
import type { DataHubEntity } from '../entities';
import { tagOf } from '../labels';
import type { PlacedContext } from '../layout';
import { present, type DataHubContext } from '../context';
import { unwrapUnions } from '../records';
import { idOf } from '../urn';
import { Inexact, PolicyInfo, type Criterion } from './info';
import { intersect, PLACE_FIELDS, ScopeResolver, type Scopes } from './scopes';
import { subjectsOf } from './subjects';
import { bindingsOf, TagUses } from './tags';

/** Privileges that, all together, amount to these actions. `EDIT_TAGS` reaches columns, and so takes two. */
const PRIVILEGES: readonly (readonly [readonly string[], readonly PolicyAction[]])[] = [
  [['DATA_READ_ONLY'], ['SELECT_TABLE', 'SELECT_VIEW']],
  [['DATA_READ_WRITE'], ['SELECT_TABLE', 'SELECT_VIEW', 'MODIFY_TABLE']],
  [['EDIT_ENTITY_TAGS', 'EDIT_DATASET_COL_TAGS'], ['EDIT_TAGS']],
  [['EDIT_ENTITY_OWNERS'], ['EDIT_OWNERS']],
  [['EDIT_ENTITY'], ['EDIT_TAGS', 'EDIT_OWNERS', 'EDIT_METADATA']],
];

const OBJECT_TYPES: ReadonlyMap<string, readonly NodeType[]> = new Map([
  ['dataset', ['TABLE', 'VIEW', 'TOPIC', 'FILESET']],
  ['mlModel', ['MODEL']],
  ['container', ['SCHEMA']],
  ['dataPlatformInstance', ['CATALOG']],
]);

/** All of them must hold, each by any one of its values. */
function criteriaOf({ resources }: PolicyInfo): Criterion[] {
  if (resources?.privilegeConstraints?.criteria.length) throw new Inexact('"privilegeConstraints" cannot be said here');
  const criteria: Criterion[] = resources?.filter?.criteria ?? [
    ...(resources?.type == null ? [] : [{ field: 'TYPE', values: [resources.type] }]),
    ...(resources?.resources == null || resources.allResources ? [] : [{ field: 'URN', values: resources.resources }]),
  ];
  return criteria.map(({ field: given, values, condition }) => {
    const field = given.toUpperCase().replace(/^RESOURCE_(TYPE|URN)$/, '$1');
    if (field !== 'TYPE' && field !== 'TAG' && !PLACE_FIELDS.has(field))
      throw new Inexact(`a criterion on ${quote(given)} cannot be said here`);
    if ((condition ?? 'EQUALS') !== 'EQUALS')
      throw new Inexact(`the condition ${quote(condition)} cannot be said here`);
    if (values.length === 0)
      throw new Inexact(`its criterion on ${quote(given)} has no values, and so matches nothing`);
    return { field, values };
  });
}

/** The types of object that all the `TYPE` criteria take in. Undefined if there is no such criterion. */
function typesOf(criteria: readonly Criterion[]): NodeType[] | undefined {
  const lists = criteria.filter(({ field }) => field === 'TYPE').map(({ values }) => new Set(values));
  if (lists.length === 0) return undefined;
  return [...OBJECT_TYPES].flatMap(([entity, types]) => (lists.every((list) => list.has(entity)) ? types : []));
}

interface PolicyContext extends DataHubContext {
  readonly places: ScopeResolver;
  readonly tags: TagUses;
}

function definitionsOf(id: string, info: PolicyInfo, actions: PolicyAction[], context: PolicyContext): PolicyDef[] {
  const { places, tags } = context;
  const subjects = subjectsOf(info.actors);
  if (subjects.owners?.some(({ of }) => of === 'CATALOG')) places.checkInstances();
  const criteria = criteriaOf(info);
  const placing = criteria
    .filter(({ field }) => PLACE_FIELDS.has(field))
    .map((criterion) => places.scopesOf(criterion));
  const scopes: Scopes | undefined = placing.length > 0 ? placing.reduce(intersect) : undefined;
  if (scopes && scopes.size > LIMITS.policyScopes)
    throw new Inexact(`it names more than ${LIMITS.policyScopes} places`);
  const names = scopes && [...scopes.keys()];
  const wanted = criteria.filter(({ field }) => field === 'TAG').map((criterion) => tags.exactly(criterion, names));

  const types = typesOf(criteria);
  // Reads and writes are of tables and views only, so they need no selector to keep to datasets.
  const needsSelector = wanted.length > 1 || wanted[0]?.some(({ value }) => value !== undefined);
  const isAnyType = !types || (needsSelector && types.includes('TABLE') && actions.every(isDataAction));
  const typesIn = (path?: ObjectPath): (NodeType | undefined)[] =>
    isAnyType ? [undefined] : path ? places.typesIn(path, types) : types;

  const definitions = [...(scopes ?? [[]])].flatMap(([scope, path]) =>
    typesIn(path).flatMap((type): PolicyDef[] => {
      const fitting = type ? actions.filter((action) => actionsOf(type).includes(action)) : actions;
      if (fitting.length === 0) return [];
      const definition = {
        name: [`datahub_${id}`, type?.toLowerCase(), scope].filter(Boolean).join('_'),
        comment: [info.displayName, info.description].filter(Boolean).join(': ') || undefined,
        policyType: 'system_access_control' as const,
        enabled: (info.state ?? 'ACTIVE') === 'ACTIVE',
        content: compact({ actions: fitting, subjects, scope: scope === undefined ? undefined : describeScope(scope) }),
        bindings: bindingsOf(wanted, type),
      };
      return [compact(definition)];
    }),
  );
  if (definitions.length === 0) throw new Inexact('it can match no object here');
  return definitions;
}

function addPolicy(context: PolicyContext, { id, aspects, flawed, place: first }: DataHubEntity): void {
  const { inventory } = context;
  const { info: given, place = first } = aspects.dataHubPolicyInfo ?? {};
  const title = `The policy ${quote(typeof given?.displayName === 'string' ? given.displayName : id)}`;
  try {
    if (!given || flawed.length > 0) throw new Inexact('the files do not give all of it');
    const json = unwrapUnions(given);
    const { data: info, error } = PolicyInfo.safeParse(json);
    if (!info) throw new Inexact(listed(flawsIn(error, json), 3));
    if (info.type !== 'METADATA') throw new Inexact(`it is of type ${quote(info.type)}, which is about DataHub itself`);
    const held = PRIVILEGES.filter(([needed]) => needed.every((privilege) => info.privileges.includes(privilege)));
    if (held.length === 0) throw new Inexact('none of its privileges is an action here');
    const actions = distinct(held.flatMap(([, actions]) => actions));
    for (const definition of definitionsOf(id, info, actions, context)) inventory.policies.push({ definition, place });
    const valuesOf = (wanted: string): string[] =>
      criteriaOf(info).flatMap(({ field, values }) => (field === wanted ? values : []));
    // A selector can name only tags that exist.
    for (const urn of valuesOf('TAG')) inventory.tag(tagOf(idOf('tag', urn) ?? '', place).name, place);

    const skipAll = (what: string, names: readonly string[], taken: readonly string[]): void => {
      const left = distinct(names)
        .filter((name) => !taken.includes(name))
        .map(quote);
      if (left.length > 0) inventory.skip(place, `${title} is imported without the ${what}: ${listed(left, 4)}.`);
    };
    const mapped = held.flatMap(([privileges]) => privileges);
    skipAll('privileges that are no action here', info.privileges, mapped);
    skipAll('types that are no object here', valuesOf('TYPE'), [...OBJECT_TYPES.keys()]);
  } catch (error) {
    if (!(error instanceof Inexact)) throw error;
    inventory.skip(place, `${title} is not imported: ${error.message}.`);
  }
}

export function* addPolicies(context: PlacedContext): Task<void> {
  const policies = present(context, 'dataHubPolicy');
  if (policies.length === 0) return;
  const policyContext = { ...context, places: new ScopeResolver(context), tags: new TagUses(context) };
  for (const policy of policies) {
    addPolicy(policyContext, policy);
    yield;
  }
}
