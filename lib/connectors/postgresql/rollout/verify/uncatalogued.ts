import type { Task } from '../../../../engine';
import { formatName, normalize, parseName, shortName } from '../../../../model/names';
import { distinct } from '../../../../model/values';
import type { Target } from '../../../../targets/target';
import { granteesOf, type PgRelation, runsAsInvoker } from '../installed';
import { isOfAnyTarget, isSeal, isSystemSchema, qualified } from '../names';
import { ownTablesIn } from '../own-tables';
import { BEHIND, handGrant } from './causes';
import { type Bypass, byGrantee, described, drift, isRead, type VerifyContext } from './context';

/** Gives the full name that a relation would have in our catalog. */
function namer({ plan }: VerifyContext, { catalog, under }: Target): (relation: PgRelation) => string {
  const siblings = new Map(plan.tables.map(({ table }) => [table.schema, table.fullName]));
  return ({ schema, name }) => {
    const sibling = parseName(siblings.get(schema) ?? '');
    const schemas = typeof sibling === 'string' ? [under ?? [], normalize(schema)].flat() : sibling.schemas;
    return formatName({ catalog: shortName(catalog), schemas, leaf: normalize(name) });
  };
}

/** The simulator gives nothing on a table that the catalog lacks, so any grant there that reaches a user gives more. */
export function* uncatalogued(context: VerifyContext, target: Target): Task<Bypass[]> {
  const { installed, plan, roleMembers } = context;
  const covered = new Set(
    [...plan.tables.map(({ relation }) => relation), ...plan.views.values()].map(({ oid }) => oid),
  );
  const own = ownTablesIn(installed);
  const nameOf = namer(context, target);
  const found: Bypass[] = [];
  for (const relation of installed.relations.values()) {
    if (relation.kind === 'S' || covered.has(relation.oid) || own.includes(relation)) continue;
    const object = nameOf(relation);
    const roles = granteesOf(relation).filter((role) => role.startsWith(installed.prefix));
    const members = distinct(roles.flatMap((role) => roleMembers.mappedIn(role)));
    const message = `Our roles have privileges on ${qualified(relation)}, where the simulator gives none.`;
    if (members.length > 0) found.push({ ...drift(message, members), object, cause: BEHIND });

    // A relation that shows the rows of one of our tables is checked with that table.
    const isExposing = installed.links.feeding(relation.oid).some((oid) => covered.has(oid));
    const isBuiltIn = relation.isOfExtension || isSystemSchema(relation.schema) || isSeal(relation.comment);
    if (isExposing || isBuiltIn || runsAsInvoker(relation)) continue;
    const schema = installed.schemas.get(relation.schema);
    const usage = schema?.grants.filter(({ privilege }) => privilege === 'USAGE').map(({ grantee }) => grantee) ?? [];
    const reaching = new Set([...usage, schema?.owner ?? []].flat().flatMap((role) => roleMembers.mappedIn(role)));
    for (const [grantee, grants] of byGrantee(relation, ({ grantee }) => isOfAnyTarget(grantee))) {
      const gainingLogins = roleMembers.mappedIn(grantee).filter((login) => reaching.has(login));
      const what = `${described(grantee, grants, relation)} on ${qualified(relation)}, which the catalog lacks.`;
      if (gainingLogins.length > 0)
        found.push({
          ...drift(what, gainingLogins, grants.some(isRead) ? gainingLogins : []),
          ...handGrant('uncatalogued', grantee, grants, relation),
          object,
        });
    }
    yield;
  }
  return found;
}
