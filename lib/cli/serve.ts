import { Option } from 'commander';
import type { Command } from './command';
import { wholeNumber } from './options';
import type { ServeOptions } from './server/start';

const parsePort = wholeNumber(0, 65535, 'A port is a number from 0 (any free one) to 65535.');

export function registerServe(program: Command): void {
  program
    .command('serve')
    .description('start the console')
    .addOption(new Option('--port <number>', 'the port to listen on').env('PORT').argParser(parsePort).default(3000))
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .withDataOption()
    .option('--bundle <file>', 'load this bundle if the store is empty')
    // Imported late, so that commands on files load neither Next nor the database.
    .action(async (options: ServeOptions) => (await import('./server/start')).serve(options));
}
