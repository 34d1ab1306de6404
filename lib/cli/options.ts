import { setFlagsFromString } from 'node:v8';
import { InvalidArgumentError, Option } from 'commander';
import { nearest, notFound } from '../model/nearest';
import { normalize } from '../model/names';
import type { State } from '../model/state';
import { parseTime } from '../model/time';
import { ACTIONS, isOneOf, type Action } from '../model/vocabulary';
import { warn } from './output';

export interface FileOptions {
  readonly at: number;
  readonly json?: boolean;
}

export function parseAt(text: string): number {
  const time = parseTime(text);
  if (typeof time === 'string') throw new InvalidArgumentError(time);
  return time;
}

function parseAction(text: string): Action {
  if (isOneOf(ACTIONS, text)) return text;
  const hint = nearest(text, ACTIONS).length > 0 ? '' : ` The actions are ${ACTIONS.join(', ')}.`;
  throw new InvalidArgumentError(notFound('action', text, ACTIONS) + hint);
}

export function wholeNumber(least: number, most: number, refusal: string): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(refusal);
  };
}

/**
 * Node would optimize the SQL parser's WebAssembly in the background, and not exit until that is done. Commands that
 * open the embedded database keep the optimizer, as the database is slow without it.
 */
export const skipWasmOptimizer = (): void => setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');

export const actionOption = (description: string): Option =>
  new Option('--action <action>', description).argParser(parseAction);

export const rolesOption = (): Option =>
  new Option('--roles <a,b>', 'only these of the held roles are active; "" for none').argParser(
    (text: string, earlier: string[] = []) => [...earlier, text],
  );

/** Naming a role that does not exist is no error, but it is most likely a slip. */
export function warnIfNoRole({ byName }: State['roles'], name: string): void {
  if (!byName.has(name)) warn(`warning: ${notFound('role', name, byName.keys())}`);
}

/** Each `--roles` is one role's exact name, or else names with commas between them. */
export function activeRolesOf({ roles }: State, given: readonly string[] | undefined): string[] | undefined {
  const names = given
    ?.map(normalize)
    .flatMap((text) => (roles.byName.has(text) ? [text] : text.split(',').map((name) => name.trim())));
  const active = names?.filter((name) => name !== '');
  for (const name of active ?? []) warnIfNoRole(roles, name);
  return active;
}
