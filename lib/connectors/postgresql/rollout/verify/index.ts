import { runInSlices } from '../../../../changes/slices';
import { counted, listed, quote } from '../../../../model/values';
import type { Intended } from '../../../../targets/intended';
import type { Drift, Target, Verification } from '../../../../targets/target';
import type { PostgresSession } from '../../session';
import { isUsableLogin } from '../held';
import { asDrift } from '../notes';
import { planRollout } from '../plan';
import { readHeld } from '../read';
import { askAsUsers } from './as-users';
import { People } from './people';
import { SNAPSHOT } from './probe';
import type { Scene } from './scene';
import { uncatalogued } from './uncatalogued';
import { waysRound } from './ways-round';

const SHUT_OUT = `
  SELECT login FROM unnest($1::text[]) login WHERE NOT has_database_privilege(login, current_database(), 'CONNECT')`;

/** `SET ROLE` would not show it. */
function* unableToConnect({ plan, people }: Scene, shutOut: readonly string[]): Generator<Drift> {
  const logins = shutOut.filter((login) => plan.tables.some((bound) => people.caseOf(bound, login)));
  const message = `These logins lack CONNECT on the database: ${listed(logins.map(quote))}.`;
  if (logins.length > 0) yield { severity: 'error', message, logins };
}

/** Rows prove nothing where a table is empty or too large to read, or where two filters happen to agree today. */
function* outdated({ plan }: Scene, found: readonly Drift[]): Generator<Drift> {
  const explained = new Set(found.filter(({ severity }) => severity === 'error').map(({ object }) => object));
  const message = 'Its policies or its masking view are not those that the decisions need. A rollout mends that.';
  for (const { table } of plan.outdated)
    if (!explained.has(table.fullName)) yield { severity: 'error', object: table.fullName, message };
}

function* pending({ plan: { steps } }: Scene): Generator<Drift> {
  const message = `A rollout would run ${counted(steps.length, 'statement')}.`;
  if (steps.length > 0) yield { severity: 'warning', message };
}

/** Compares the database with the simulator: by its catalog for every login, and by queries as real users. */
export async function verify(
  session: PostgresSession,
  target: Target,
  intended: Intended,
  signal?: AbortSignal,
): Promise<Verification> {
  await session.query(SNAPSHOT);
  const held = await readHeld(session, target, intended, 'everything');
  const logins = intended.logins.filter((login) => isUsableLogin(held, login));
  const people = await People.read(session, held, logins);
  const shutOut = (await session.query<{ login: string }>(SHUT_OUT, [logins])).map(({ login }) => login);
  await session.query('ROLLBACK');

  const plan = await runInSlices(planRollout(intended, held), signal);
  const scene = { held, plan, people };
  const { checked, unchecked, drift: differences } = await askAsUsers(session, scene, intended);
  const found = [
    ...plan.notes.flatMap(asDrift),
    ...(await runInSlices(waysRound(scene), signal)),
    ...(await runInSlices(uncatalogued(scene, target), signal)),
    ...unableToConnect(scene, shutOut),
    ...differences,
  ];
  const drift = [...found, ...outdated(scene, found), ...pending(scene)];
  return {
    checked,
    unchecked,
    drift: drift.sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error')),
  };
}
