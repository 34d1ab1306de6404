import { runInSlices } from '../../../changes/slices';
import type { PostgresSession } from '../../../connectors/postgresql';
import { remember } from '../../../engine';
import { byText } from '../../../model/names';
import { counted, distinct, listed, quote } from '../../../model/values';
import type { Intended } from '../../intended';
import { literal, postgresqlDialect } from '../../sql/postgresql';
import type { Drift, Target, Verification } from '../../target';
import { type Bound, caseOf } from '../bind';
import { granteesOf } from '../held';
import { asDrift } from '../notes';
import { planRollout } from '../plan';
import { readHeld } from '../read';
import { onlyUser } from '../user-name';
import { People } from './people';
import { type Difference, Probe } from './probe';
import { POWERFUL, type Scene, waysRound } from './ways-round';
import { Windows } from './windows';

const SNAPSHOT = 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY';

const SHUT_OUT = `
  SELECT login FROM unnest($1::text[]) login WHERE NOT has_database_privilege(login, current_database(), 'CONNECT')`;

/** Every role whose members the database may treat differently on this table. */
function rolesThatCount({ held, plan }: Scene, bound: Bound, special: readonly string[]): string[] {
  const relations = [bound.relation, plan.views.get(bound) ?? bound.relation];
  const schemas = relations.flatMap(({ schema }) => held.schemas.get(schema) ?? []);
  return distinct([
    ...special,
    ...relations.flatMap((relation) => [relation.owner, ...granteesOf(relation)]),
    ...schemas.flatMap(({ owner, grants }) => [owner, ...grants.map(({ grantee }) => grantee)]),
    ...bound.relation.policies.flatMap(({ roles }) => roles),
  ]);
}

/** Asks as one login of each group, in one snapshot, so that others' writes make no difference. */
async function probeTable(
  session: PostgresSession,
  scene: Scene,
  intended: Intended,
  bound: Bound,
  groups: readonly (readonly string[])[],
): Promise<Drift[]> {
  const { held, plan, people } = scene;
  const dialect = postgresqlDialect(held.caseCollation);
  const view = plan.views.get(bound);
  const found = new Map<string, Difference & { logins: (readonly string[])[] }>();
  await session.query(SNAPSHOT);
  await session.query('SAVEPOINT clean');
  for (const logins of groups) {
    const login = logins.find((login) => onlyUser(intended, login)) ?? logins[0] ?? '';
    const user = onlyUser(intended, login);
    const outcome = people.caseOf(bound, login)?.outcome;
    // With the name itself, so that the function that looks it up is checked too.
    const expected =
      outcome && caseOf(dialect, bound, outcome, `CAST(${user === undefined ? 'NULL' : literal(user)} AS text)`);
    const probe = new Probe(session, dialect, bound, login, expected);
    const differences = await probe.differences(bound.relation);
    const inView = view ? await probe.differences(view, bound.needsView) : [];
    if (!view && expected && expected.direct.length < expected.visible.length) {
      inView.push({
        severity: 'error',
        message: 'cannot read the masked values or filtered rows, because it has no masking view',
      });
    }
    for (const one of [...differences, ...inView])
      remember(found, one.message, () => ({ ...one, logins: [] })).logins.push(logins);
  }
  await session.query('ROLLBACK');
  return Array.from(found.values(), ({ severity, message, logins: lists }) => {
    const logins = lists.flat().sort(byText);
    const who = logins.length === 1 ? quote(logins[0]) : `Each of ${listed(logins.map(quote), 3)}`;
    return { severity, object: bound.table.fullName, message: `${who} ${message}.`, logins };
  });
}

/** Compares the database with the simulator: by its catalog for every login, and by queries as real users. */
export async function verify(
  session: PostgresSession,
  target: Target,
  intended: Intended,
  signal?: AbortSignal,
): Promise<Verification> {
  await session.query(SNAPSHOT);
  const windows = await Windows.read(session);
  const held = await readHeld(session, target, intended, [...windows.oids]);
  const people = await People.read(session, held, intended);
  const shutOut = (await session.query<{ login: string }>(SHUT_OUT, [intended.logins])).map(({ login }) => login);
  await session.query('ROLLBACK');

  const plan = await runInSlices(planRollout(intended, held), signal);
  const scene = { held, plan, people };
  const found = [
    [...plan.obstacles, ...plan.notes].flatMap(asDrift),
    await runInSlices(waysRound(scene, windows), signal),
  ];
  const waiting = shutOut.filter((login) => plan.tables.some((bound) => people.caseOf(bound, login)));
  if (waiting.length > 0) {
    found.push([
      {
        severity: 'error',
        message: `These logins lack CONNECT on the database: ${listed(waiting.map(quote))}.`,
        logins: waiting,
      },
    ]);
  }
  if (plan.statements.length > 0) {
    found.push([
      { severity: 'warning', message: `A rollout would run ${counted(plan.statements.length, 'statement')}.` },
    ]);
  }

  // A superuser or a NOINHERIT login has one finding for all the tables.
  const isAsked = (login: string): boolean =>
    held.roles.get(login)?.inherits === true && !held.roles.get(login)?.isSuperuser;
  const special = [
    ...POWERFUL.keys(),
    ...intended.logins.filter((login) => held.roles.get(login)?.bypassesRowSecurity),
  ];
  const asked = new Map<readonly string[], readonly string[]>();
  let checked = 0;
  for (const bound of plan.tables) {
    const alike = people.alike(bound, rolesThatCount(scene, bound, special));
    const groups = alike
      .map((logins) => remember(asked, logins, () => logins.filter(isAsked)))
      .filter(({ length }) => length > 0);
    found.push(await probeTable(session, scene, intended, bound, groups));
    checked += groups.length;
  }
  const drift = found.flat();
  return {
    checked,
    drift: [
      ...drift.filter(({ severity }) => severity === 'error'),
      ...drift.filter(({ severity }) => severity !== 'error'),
    ],
  };
}
