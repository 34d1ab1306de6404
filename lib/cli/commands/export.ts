import type { Command } from 'commander';
import type { BundleDef } from '../../model/definitions';
import { examples } from '../options';
import { writeBundle } from '../output';
import { Client, metalakeOption, SETTINGS_HELP } from '../remote/client';

interface Options {
  readonly metalake?: string;
  readonly output?: string;
  readonly json?: boolean;
}

async function run({ metalake: named, output, json }: Options): Promise<void> {
  const client = new Client();
  const metalake = await client.metalake(named);
  const bundle = await client.bundle<BundleDef>(metalake, ['metalake']);
  await writeBundle(bundle, { output, json });
}

export function registerExport(program: Command): void {
  program
    .command('export')
    .description("print a server's metalake as a bundle, sorted so that it diffs well")
    .option('--output <file>', 'write to this file; as JSON if its name ends in .json')
    .option('--json', 'JSON in place of YAML')
    .addOption(metalakeOption())
    .addHelpText('after', SETTINGS_HELP)
    .addHelpText('after', examples('export --output prod.yaml', 'export --metalake staging --json'))
    .action(run);
}
