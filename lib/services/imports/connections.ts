/** The server's administrator sets connections up. The administrator and the metalake's owners may see and use them. */
import { z } from 'zod';
import { lacking, needOn } from '../../changes';
import { checkLogin } from '../../connectors';
import { addressOf, type ConnectionSummary, type Login, loginInput } from '../../model/connections';
import { parseOrRefuse } from '../../model/definitions';
import { name as validName } from '../../model/definitions/fields';
import { entitlementsInWords, type EntitlementTable, EntitlementTables } from '../../model/entitlements';
import { Refusal, refusalAt } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { byText, normalize, shortName } from '../../model/names';
import { notFound } from '../../model/nearest';
import { compact, isMapping, quote, unlessEmpty } from '../../model/values';
import { requireAdministrator, shownLogin, type StoredTarget } from '../../store';
import type { StoredConnection } from '../../store/connections';
import { sharersOf, sharingText } from '../logins';
import type { Requester } from '../requester';

const entitlementsOf = (row?: { name: string; entitlements?: string | null }): EntitlementTable[] =>
  JSON.parse(row?.entitlements ?? '[]') as EntitlementTable[];

const summaryOf = (row: StoredConnection): ConnectionSummary =>
  compact({
    name: row.name,
    kind: addressOf(row).kind,
    ...shownLogin(row),
    catalog: row.catalog ?? undefined,
    entitlements: unlessEmpty(entitlementsOf(row)),
  });

/** An import shows every name that the login can see, which no privilege short of ownership covers. */
async function visibleRows({ store, actor, live, rights }: Requester): Promise<StoredConnection[]> {
  if (!actor.isAdministrator && !rights.isOwner) throw lacking('see or use a connection', needOn(live.state, 'OWNER'));
  return store.connections.list(live.metalakeId);
}

export const listConnections = async (requester: Requester): Promise<ConnectionSummary[]> =>
  (await visibleRows(requester)).map(summaryOf);

/** A target's login can change the database, so only the administrator may import with it. */
async function targetsToImport(
  { store, actor, metalakeId }: Requester,
  rows: readonly StoredConnection[],
): Promise<StoredTarget[]> {
  if (!actor.isAdministrator) return [];
  return (
    (await store.targets.list(metalakeId))
      .filter(({ name, login }) => !rows.some((row) => row.name === name || row.url === login.url))
      // An import would bring its schemas in a second time, under the engine's names.
      .filter(({ settings: { mapping } }) => mapping.under === undefined && !mapping.schemas?.length)
      .sort((a, b) => byText(a.name, b.name))
  );
}

const summaryOfTarget = ({ name, login, settings }: StoredTarget): ConnectionSummary => ({
  name,
  kind: settings.kind,
  ...shownLogin(login),
  catalog: shortName(settings.mapping.catalog),
});

/** The targets that can stand in for a connection, as no connection has their name or their URL. */
export const importableTargets = async (requester: Requester): Promise<ConnectionSummary[]> =>
  (await targetsToImport(requester, await visibleRows(requester))).map(summaryOfTarget);

async function openTargetLogin(
  { store }: Requester,
  target: StoredTarget,
): Promise<{ connection: ConnectionSummary; login: Login }> {
  const login = await store.secrets.open(target.login);
  // A Trino URL without a catalog would import every catalog, and the target stands for one.
  const path = addressOf(login).database
    ? ''
    : `/${encodeURIComponent(shortName(target.settings.mapping.catalog).toLowerCase())}`;
  return { connection: summaryOfTarget(target), login: { ...login, url: login.url + path } };
}

/** The login has its password in the clear, for a connector. */
export async function openConnection(
  requester: Requester,
  name: string,
): Promise<{ connection: ConnectionSummary; login: Login }> {
  const rows = await visibleRows(requester);
  const row = rows.find((row) => row.name === normalize(name));
  if (row) return { connection: summaryOf(row), login: await requester.store.secrets.open(row) };
  const targets = await targetsToImport(requester, rows);
  const target = targets.find((target) => target.name === normalize(name));
  if (target) return openTargetLogin(requester, target);
  const known = [...rows, ...targets].map((row) => row.name);
  throw new Refusal('missing', notFound('connection', name, known));
}

export const ConnectionBody = z.strictObject({
  ...loginInput.shape,
  catalog: z.string().optional().describe('Our name for the database, or for the Trino catalog that the URL names.'),
  entitlements: EntitlementTables.optional().describe(
    "The tables whose rows each import reads into users' attributes. Absent: those that the connection has stay.",
  ),
});

/** The entitlement tables hold no secret, so they are checked apart, with faults that quote them. */
const GuardedBody = ConnectionBody.extend({ entitlements: z.unknown().optional() });

/** Unlike other input, a body with a fault is not quoted: any part of it may be the password. */
function parsed(body: unknown): z.output<typeof GuardedBody> {
  const given = isMapping(body) && Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null));
  const { data } = GuardedBody.safeParse(given);
  if (data) return data;
  const others = '"password", "passwordVariable" and "catalog"';
  throw new Refusal('invalid', `A connection takes "url", and optionally ${others}, each as text, and "entitlements".`);
}

const Settings = z.object({
  name: validName,
  catalog: validName.optional(),
  entitlements: EntitlementTables.optional(),
});

function passwordOf({ sealedPassword, passwordVariable }: StoredConnection): string {
  if (passwordVariable !== null) return `the password in ${passwordVariable}`;
  return sealedPassword === null ? 'no password' : 'an encrypted password';
}

/** Makes a connection, or replaces the one of that name. With `check`, only a login that works is saved. */
export async function saveConnection(
  requester: Requester,
  wanted: string,
  body: unknown,
  { dryRun, check = true }: { readonly dryRun?: boolean; readonly check?: boolean } = {},
): Promise<ConnectionSummary> {
  const { store, actor, metalakeId } = requester;
  requireAdministrator(actor, 'set up a connection');
  const given = parsed(body);
  // A name is shown and logged, and a URL in its place may hold a password.
  if (/:\/\//.test(`${wanted} ${given.catalog}`))
    throw new Refusal('invalid', 'A URL cannot be the name of a connection or of its catalog.');
  const settings = parseOrRefuse(Settings, {
    name: wanted,
    catalog: given.catalog || undefined,
    entitlements: given.entitlements,
  });
  const { name, catalog = null } = settings;
  if (/^\.\.?$/.test(name)) throw new Refusal('invalid', `A connection cannot be named ${quote(name)}.`);
  const rows = await visibleRows(requester);
  const old = rows.find((row) => row.name === name);
  if (!old && rows.length >= LIMITS.connections)
    throw new Refusal('invalid', `A metalake can have ${LIMITS.connections} connections. Delete one first.`);

  const entitlements = settings.entitlements ?? entitlementsOf(old);
  const row = {
    metalakeId,
    name,
    catalog,
    entitlements: entitlements.length > 0 ? JSON.stringify(entitlements) : null,
    ...(await store.secrets.seal(given, { old })),
  };
  if (catalog !== null && !addressOf(row).database)
    throw refusalAt('catalog', 'To give a Trino catalog another name here, end the URL with its name there.');
  if (check) await checkLogin(await store.secrets.open(row), { entitlements });
  const sharers = await sharersOf(store, metalakeId, { among: 'connections', name, old, next: row });
  const sharing = sharingText(sharers);
  const tables = entitlements.map((table) => `, reading the entitlements in ${entitlementsInWords(table)}`).join('');
  const detail = `${old ? 'Changed' : 'Made'} ${quote(name)}: ${row.url}, with ${passwordOf(row)}${tables}${sharing && `.${sharing}`}`;
  if (!dryRun) await store.connections.save(row, { kind: 'CONNECTION_SET', metalakeId, actor, detail }, sharers);
  return summaryOf(row);
}

/** Answers whether there was such a connection. What was imported from it stays. */
export async function deleteConnection(requester: Requester, name: string, dryRun?: boolean): Promise<boolean> {
  const { store, actor } = requester;
  requireAdministrator(actor, 'delete a connection');
  const row = (await visibleRows(requester)).find((row) => row.name === normalize(name));
  if (!row || dryRun) return row !== undefined;
  const detail = `${quote(row.name)}: ${row.url}`;
  await store.connections.delete(row, { kind: 'CONNECTION_DELETED', metalakeId: row.metalakeId, actor, detail });
  return true;
}
