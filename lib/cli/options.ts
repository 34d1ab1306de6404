import { setFlagsFromString } from 'node:v8';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { nearest, notFound } from '../model/nearest';
import { normalize } from '../model/names';
import type { State } from '../model/state';
import { parseTime } from '../model/time';
import { ACTIONS, isOneOf, type Action } from '../model/vocabulary';
import { type Answer, respond, warn } from './output';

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

/** Node would optimize the SQL parser in the background, and not exit until done. The embedded database needs that. */
export const skipWasmOptimizer = (): void => setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');

/** Adds what every command on files shares. */
export const withFileOptions = (command: Command): Command =>
  command
    .hook('preAction', skipWasmOptimizer)
    .addOption(
      new Option('--at <time>', 'decide as of a date (2027-01-31) or a time with its zone')
        .argParser(parseAt)
        .default(Date.now(), 'now'),
    )
    .option('--json', 'print JSON, for programs');

/** Makes it a command on files that prints what `answer` gives for its arguments and options. */
export function answerWith<Args extends unknown[]>(command: Command, answer: (...args: Args) => Promise<Answer>): void {
  withFileOptions(command).action(async (...args) => respond(await answer(...(args as Args)), command.opts()));
}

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

export const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  tagwarden ${line}`).join('\n')}`;
