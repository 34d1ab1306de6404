import { Option } from 'commander';
import { explain } from '../../engine';
import { Refusal } from '../../model/faults';
import type { Action } from '../../model/vocabulary';
import { whileReading } from '../child';
import type { Command } from '../command';
import { loadFile, readText } from '../files';
import { actionOption, activeRolesOf, type FileOptions, rolesOption } from '../options';
import type { Answer } from '../output';
import { explanationLines } from '../text/decision';
import { answerBatch } from './batch';

interface Options extends FileOptions {
  readonly user?: string;
  readonly action?: Action;
  readonly object?: string;
  readonly roles?: string[];
  readonly batch?: string;
}

async function answer(file: string, { user, action, object, roles, batch, at }: Options): Promise<Answer> {
  if (batch !== undefined) {
    const requests = await whileReading(batch, () => readText(batch));
    return answerBatch(await loadFile(file), requests, at);
  }
  if (user === undefined || action === undefined || object === undefined) {
    const missing = Object.entries({ user, action, object }).flatMap(([name, value]) =>
      value === undefined ? [`--${name}`] : [],
    );
    throw new Refusal(
      'invalid',
      `Give --user, --action and --object, or else --batch. Missing: ${missing.join(', ')}.`,
    );
  }
  const state = await loadFile(file);
  const request = { user, action, object, at, activeRoles: activeRolesOf(state, roles) };
  const decision = explain(state, request);
  return {
    yes: decision.allowed,
    json: () => [JSON.stringify(decision)],
    text: () => explanationLines(request, decision),
  };
}

export function registerCheck(program: Command): void {
  program
    .command('check')
    .summary('decide one request, and say why')
    .description('Decide whether a user may take an action on an object, and say why. Exits with 1 if not.')
    .argument('<file>', 'a bundle, in YAML or JSON')
    .option('--user <name>', 'who asks')
    .addOption(actionOption('what they ask to do, such as SELECT_TABLE'))
    .option('--object <fullName>', 'a catalog, schema, table or other object, or a column')
    .addOption(rolesOption())
    .addOption(
      new Option('--batch <requests.jsonl>', 'decide a JSON request a line, and exit with 0').conflicts([
        'user',
        'action',
        'object',
        'roles',
      ]),
    )
    .examples(
      'check prod.yaml --user alice --action SELECT_TABLE --object lakehouse.finance.orders',
      'check prod.yaml --batch requests.jsonl --json',
    )
    .answerWith(answer);
}
