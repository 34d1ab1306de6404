import { Option } from 'commander';
import { whatCan, whoCan } from '../../engine';
import { Refusal } from '../../model/faults';
import { counted } from '../../model/values';
import type { Action } from '../../model/vocabulary';
import type { Command } from '../command';
import { loadFile } from '../files';
import { actionOption, activeRolesOf, type FileOptions, rolesOption } from '../options';
import type { Answer } from '../output';
import { indented } from '../text/words';

interface Options extends FileOptions {
  readonly user?: string;
  readonly object?: string;
  readonly action?: Action;
  readonly under?: string;
  readonly roles?: string[];
}

const listing = (key: string, names: readonly string[], heading: string): Answer => ({
  json: () => [JSON.stringify({ [key]: names })],
  text: () => [heading + (names.length > 0 ? ':' : '.'), ...indented(names)],
});

async function answer(file: string, { user, object, action, under, roles, at }: Options): Promise<Answer> {
  const subject = user ?? object;
  if (subject === undefined)
    throw new Refusal('invalid', 'Give --object to see who has access, or --user to see what they have access to.');
  const state = await loadFile(file);
  const query = { action, at, activeRoles: activeRolesOf(state, roles) };
  const may = `may ${action ? `${action} on` : 'read'}`;
  if (user === undefined) {
    const users = whoCan(state, { ...query, object: subject }).names();
    return listing('users', users, `${counted(users.length, 'user')} ${may} ${subject}`);
  }
  const objects = whatCan(state, { ...query, user, under });
  return listing(
    'objects',
    objects,
    `${user} ${may} ${counted(objects.length, 'object')}${under ? ` under ${under}` : ''}`,
  );
}

export function registerAccess(program: Command): void {
  program
    .command('access')
    .summary('list who can reach an object, or what a user can reach')
    .description('List the users who are allowed on an object, or the objects on which a user is allowed.')
    .argument('<file>', 'a bundle, in YAML or JSON')
    .addOption(new Option('--object <fullName>', 'list the users who are allowed on this').conflicts(['user', 'under']))
    .option('--user <name>', 'list the objects on which this user is allowed')
    .addOption(actionOption("the action (default: each leaf's read)"))
    .option('--under <fullName>', 'with --user: only this object and those below it')
    .addOption(rolesOption())
    .examples(
      'access prod.yaml --object lakehouse.finance.orders',
      'access prod.yaml --user alice --action MODIFY_TABLE --under lakehouse',
    )
    .answerWith(answer);
}
