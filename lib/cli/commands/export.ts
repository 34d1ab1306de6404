import type { BundleDef } from '../../model/definitions';
import type { Command } from '../command';
import { writeBundle } from '../output';
import { Client, type ServerOptions } from '../remote/client';

async function run({ metalake, output, json }: ServerOptions & { readonly output?: string }): Promise<void> {
  const bundle = await new Client(metalake).call<BundleDef>('GET', '/bundle', ['metalake']);
  await writeBundle(bundle, { output, json });
}

export function registerExport(program: Command): void {
  program
    .command('export')
    .description("print a server's metalake as a bundle, sorted so that it diffs well")
    .option('--output <file>', 'write to this file; as JSON if its name ends in .json')
    .option('--json', 'JSON in place of YAML')
    .withMetalakeOption()
    .examples('export --output prod.yaml', 'export --metalake staging --json')
    .action(run);
}
