import { Option } from 'commander';
import type { Command } from '../command';
import { wholeNumber } from '../options';
import type { RolloutOptions } from '../rollout/options';

export function registerRollout(program: Command): void {
  program
    .command('rollout')
    .summary('make an engine enforce the policies')
    .description(
      "Show the SQL for PostgreSQL or the rules for Trino, ask, and apply them. For Trino, run it on the coordinator's machine.",
    )
    .argument('<target>', 'the name of a target')
    .option('--dry-run', 'only show them')
    .option('--remove', 'take out all that was rolled out; for Trino, close access')
    .option('--yes', 'do not ask')
    .option('--rules-file <file>', "Trino: the file to write, in place of the target's own")
    .addOption(
      new Option('--watch', 'Trino: keep running, and follow every revision and date').conflicts(['dryRun', 'remove']),
    )
    .addOption(
      new Option('--max-age <seconds>', 'with --watch: close access when the rules have been unconfirmed this long')
        .argParser(wholeNumber(1, 9_999_999, 'An age is a whole number of seconds, from 1.'))
        .default(300),
    )
    .withServerOptions()
    .examples('rollout warehouse --dry-run', 'rollout lake --watch --yes --rules-file /etc/trino/rules.json')
    // Imported late, so that commands on files load no driver.
    .action(async (name: string, options: RolloutOptions) =>
      options.watch
        ? (await import('../rollout/watch')).watch(name, options)
        : (await import('../rollout/once')).rollOutOnce(name, options),
    );
}
