import type { Command } from 'commander';
import type { BundleDef } from '../../model/definitions';
import { examples } from '../options';
import { writeBundle } from '../output';
import { Client, metalakeOption, type ServerOptions, SETTINGS_HELP } from '../remote/client';

async function run({ metalake: named, output, json }: ServerOptions & { readonly output?: string }): Promise<void> {
  const client = new Client();
  const metalake = await client.metalake(named);
  const bundle = await client.within<BundleDef>(metalake, 'GET', '/bundle', ['metalake']);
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
