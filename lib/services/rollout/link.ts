/** The administrator's part: linking a target, changing it and unlinking it. */
import { addressOf, withDefaultUser } from '../../model/connections';
import { parseOrRefuse } from '../../model/definitions';
import { name as nameField } from '../../model/definitions/fields';
import { type EngineKind, ENGINES, enginesAppliedBy, isAppliedByServer } from '../../model/engines';
import { type Fault, type Path, Refusal, refusalAt } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { objectNotFound } from '../../model/lookup';
import { byText, quotePart, shortName } from '../../model/names';
import { notFound } from '../../model/nearest';
import type { Id, State } from '../../model/state';
import { TargetDef } from '../../model/targets';
import { findObject } from '../../model/tree';
import { compact, distinct, listed, quote } from '../../model/values';
import {
  type Actor,
  requireAdministrator,
  type SealedLogin,
  type Store,
  type StoredTarget,
  type TargetSettings,
} from '../../store';
import { sharersOf, sharingText } from '../logins';
import type { Requester } from '../requester';
import { inTurn, type Open, type Opened, openTarget } from './opening';
import { isOut } from './progress';

export function onlyByCommand(kind: EngineKind, command: string): string {
  const { name } = ENGINES[kind];
  return `The server cannot write ${name}'s rules. Run "tagwarden ${command}" beside ${name}.`;
}

/** An import from a whole server names its schemas `database:schema`. */
function outerSchema(state: State, catalog: string, database: string): string | undefined {
  const inner = [...(findObject(state, `${catalog}.${quotePart(database)}`)?.object.children.values() ?? [])];
  return inner.length > 0 && inner.every(({ type }) => type === 'SCHEMA') ? database : undefined;
}

function settingsOf(state: State, def: TargetDef, database: string, old?: TargetSettings): TargetSettings {
  const faults: Fault[] = [];
  const refuse = (message: string, ...path: Path): undefined => void faults.push({ message, path });
  const idOf = (user: string, ...path: Path): Id =>
    state.users.byName.get(user)?.id ?? refuse(notFound('user', user, state.users.byName.keys()), ...path) ?? 0;
  const refuseRepeats = (names: readonly string[], list: string, field: string): void => {
    const seen = new Set<string>();
    for (const [at, name] of names.entries())
      if (seen.size === seen.add(name).size) refuse(`${quote(name)} is listed twice.`, list, at, field);
  };

  const found = state.catalogs.get(quotePart(def.catalog)) ?? findObject(state, def.catalog)?.object;
  if (found?.type !== 'CATALOG') throw refusalAt('catalog', notFound('catalog', def.catalog, state.catalogs.keys()));
  const catalog = found.fullName;
  const schemaOf = (schema: string, ...path: Path): string => {
    const { object } = findObject(state, `${catalog}.${schema}`) ?? {};
    if (object?.type === 'SCHEMA') return object.fullName.slice(catalog.length + 1);
    return refuse(objectNotFound(state, `${catalog}.${schema}`), ...path) ?? schema;
  };

  const { kind, users = [], rulesFile, automatic = false } = def;
  if (def.under !== undefined) schemaOf(quotePart(def.under), 'under');
  const schemas = def.schemas?.map(({ schema, as }, at) => ({ schema: schemaOf(schema, 'schemas', at, 'schema'), as }));
  refuseRepeats(
    users.map(({ user }) => user),
    'users',
    'user',
  );
  refuseRepeats(schemas?.map(({ schema }) => schema) ?? [], 'schemas', 'schema');
  if (rulesFile !== undefined && isAppliedByServer(def))
    refuse(`Only ${enginesAppliedBy('command')} has a rules file.`, 'rulesFile');
  else if (rulesFile !== undefined && !/^(\/|[a-z]:\\).*\.json$/i.test(rulesFile))
    refuse(`${quote(rulesFile)} must be an absolute path that ends in .json.`, 'rulesFile');
  if (automatic && !isAppliedByServer(def)) refuse(onlyByCommand(kind, 'rollout --watch'), 'automatic');

  const mapping = compact({
    catalog,
    users: users.map(({ user, login }, at) => compact({ id: idOf(user, 'users', at, 'user'), login })),
    loginRules: def.loginRules,
    under: def.under ?? outerSchema(state, catalog, database || shortName(catalog)),
    schemas,
  });
  const operators = distinct((def.operators ?? []).map((user, at) => idOf(user, 'operators', at)));
  if (faults.length > 0) throw new Refusal('invalid', faults);
  return { kind, linkedIn: old?.linkedIn ?? state.name, mapping, rulesFile, operators, automatic };
}

/** A host may move. Another database would leave the first with access that nothing follows any more. */
function refuseMove(old: StoredTarget, kind: EngineKind, database: string): void {
  if (!isOut(old) || (old.settings.kind === kind && addressOf(old.login).database === database)) return;
  const message = `${quote(old.name)} is rolled out to ${old.login.url}. Remove its access there before you point it at another database or catalog.`;
  throw refusalAt('url', message);
}

async function loginOf(store: Store, metalakeId: number, def: TargetDef, old?: StoredTarget): Promise<SealedLogin> {
  const { kind, connection, url, password, passwordVariable } = def;
  if (connection === undefined) {
    if (url === undefined) throw refusalAt('url', 'Give a URL, or the name of a connection.');
    return store.secrets.seal({ ...def, url: withDefaultUser(url) }, { kind, old: old?.login });
  }
  if ((url ?? password ?? passwordVariable) !== undefined)
    throw refusalAt('connection', 'Give a connection, or a URL with its password, not both.');
  const all = await store.connections.list(metalakeId);
  const found = all.find(({ name }) => name === connection);
  // A name that is a URL may hold a password, and is not quoted.
  if (!found && connection.includes('://')) throw refusalAt('connection', 'A URL cannot be the name of a connection.');
  if (!found)
    throw refusalAt(
      'connection',
      notFound(
        'connection',
        connection,
        all.map(({ name }) => name),
      ),
    );
  return store.secrets.seal({ url: found.url }, { kind, old: found });
}

export async function linkTarget(
  { store, actor, metalake, metalakeId }: Requester,
  given: { name: string; def: unknown; dryRun?: boolean; isNew?: boolean },
): Promise<void> {
  requireAdministrator(actor, 'link or change a target');
  // A name is shown and logged, and a URL in its place may hold a password.
  if (/:\/\//.test(given.name)) throw refusalAt('name', 'A URL cannot be the name of a target.');
  const name = parseOrRefuse(nameField, given.name);
  const def = parseOrRefuse(TargetDef, given.def);
  if (/^\.\.?$/.test(name)) throw refusalAt('name', `A target cannot be named ${quote(name)}.`);
  await store.targets.exclusively(metalakeId, name, async () => {
    const all = await store.targets.list(metalakeId);
    const old = all.find((target) => target.name === name);
    if (old && given.isNew) throw refusalAt('name', `There is a target ${quote(name)} already.`);
    if (!old && all.length >= LIMITS.targets) throw refusalAt('name', `A metalake can have ${LIMITS.targets} targets.`);
    const login = await loginOf(store, metalakeId, def, old);
    const { database } = addressOf(login);
    if (old) refuseMove(old, def.kind, database);
    const settings = settingsOf((await store.current(metalake)).state, def, database, old?.settings);
    if (given.dryRun) return;
    // Taking a connection's password changes nobody else's.
    const replaced = def.connection === undefined ? old?.login : undefined;
    const sharers = await sharersOf(store, metalakeId, { among: 'targets', name, old: replaced, next: login });
    const detail = `${old ? 'Changed' : 'Linked'} ${quote(name)}: ${quote(settings.mapping.catalog)} to ${ENGINES[def.kind].name} at ${login.url}, ${switchText(settings.automatic)}.${sharingText(sharers)}`;
    await store.targets.save(
      metalakeId,
      name,
      login,
      settings,
      { kind: 'TARGET_LINKED', metalakeId, actor, detail },
      sharers,
    );
    // The new settings may fix the failure, so the next try is not put off.
    const { failure } = old?.progress ?? {};
    if (old && failure) await store.targets.note(old.id, { ...old.progress, failure: { ...failure, retryAt: 0 } });
  });
}

const switchText = (automatic: boolean): string => `automatic rollout ${automatic ? 'on' : 'off'}`;

export async function saveSwitch({ store, target }: Opened, actor: Actor, automatic: boolean): Promise<void> {
  const { id, metalakeId, name, settings } = target;
  if (!isAppliedByServer(settings))
    throw new Refusal('invalid', `Only a ${enginesAppliedBy('server')} target has this switch.`);
  const detail = `Changed ${quote(name)}: ${switchText(automatic)}.`;
  const event = { kind: 'TARGET_LINKED', metalakeId, actor, detail } as const;
  await store.targets.saveSettings(id, { ...settings, automatic }, event);
}

function administering(requester: Requester, name: string, toDo: string): Open {
  requireAdministrator(requester.actor, toDo);
  return async () => openTarget(await requester.reopen(), name);
}

export const setAutomatic = (requester: Requester, name: string, on: boolean): Promise<void> =>
  inTurn(administering(requester, name, 'change a target'), (opened) => saveSwitch(opened, requester.actor, on));

const LEFT_BEHIND = 'would stay in the engine, and no longer be revoked or run out';

const unlinking = (target: StoredTarget): string =>
  `${quote(target.name)}, at ${target.login.url}${isOut(target) ? ', with its access left in the engine' : ''}.`;

/** `force`: even if its access is still in the engine. */
export function unlinkTarget(
  requester: Requester,
  { name, force, dryRun }: { name: string; force?: boolean; dryRun?: boolean },
): Promise<void> {
  const { store, actor, metalakeId } = requester;
  return inTurn(administering(requester, name, 'unlink a target'), async ({ target }) => {
    if (isOut(target) && !force) {
      const advice = 'Remove that first, or unlink it by force.';
      throw new Refusal('invalid', `${quote(name)} is rolled out: its access ${LEFT_BEHIND}. ${advice}`);
    }
    const detail = unlinking(target);
    if (!dryRun) await store.targets.remove(target.id, { kind: 'TARGET_UNLINKED', metalakeId, actor, detail });
  });
}

/** Its targets go with it. Answers with those whose access stays in their engines, which takes `force`. */
export async function deleteMetalake(
  store: Store,
  actor: Actor,
  metalake: string,
  { revision, force, dryRun }: { revision?: number; force?: boolean; dryRun?: boolean } = {},
): Promise<string[]> {
  const toDo = 'delete a metalake';
  await store.securityLog.watch(actor, metalake, toDo, () => requireAdministrator(actor, toDo));
  const out = (await store.targets.list((await store.current(metalake)).metalakeId)).filter(isOut);
  const names = out.map(({ name }) => name).sort(byText);
  if (names.length > 0 && !force) {
    const advice = 'Remove that access first, or unlink them by force.';
    throw new Refusal(
      'invalid',
      `These targets are rolled out: ${listed(names.map(quote))}. Their access ${LEFT_BEHIND}. ${advice}`,
    );
  }
  if (dryRun) return names;
  await store.deleteMetalake(actor, metalake, revision);
  // In the server's own log, as the metalake's has gone.
  for (const target of out) {
    const detail = `The metalake ${quote(metalake)} was deleted, and with it ${unlinking(target)}`;
    await store.securityLog.record({ kind: 'TARGET_UNLINKED', actor, detail });
  }
  return names;
}
