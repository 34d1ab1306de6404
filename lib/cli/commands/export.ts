import { writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import type { BundleDef } from '../../model/definitions';
import { Refusal } from '../../model/faults';
import { printable } from '../../model/printable';
import { examples } from '../options';
import { respond } from '../output';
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
  // A file named .json is read as JSON only.
  // Not at the top, where every command would wait for the YAML library.
  const { bundleYaml } = await import('../../model/bundle/write');
  const text = json || /\.json$/i.test(output ?? '') ? JSON.stringify(bundle, null, 2) : bundleYaml(bundle);
  const lines = text.replace(/\n$/, '').split('\n');
  if (output === undefined) return respond({ json: () => lines, text: () => lines }, {});
  await writeFile(output, `${lines.map(printable).join('\n')}\n`).catch(({ code }: NodeJS.ErrnoException) => {
    const why = code === 'ENOENT' ? 'its folder does not exist' : code;
    throw new Refusal('invalid', [{ message: `Cannot write this file: ${why}.`, path: [], file: output }]);
  });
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
