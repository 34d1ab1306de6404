import { InvalidArgumentError, Option, type Command } from 'commander';
import type { ServeOptions } from './server/start';

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 (any free one) to 65535.');
}

export const dataOption = (): Option =>
  new Option('--data <folder>', 'holds the generated key, and the embedded database unless DATABASE_URL is set')
    .env('TAGWARDEN_DATA')
    .default('./data');

export function registerServe(program: Command): void {
  program
    .command('serve')
    .description('start the console')
    .addOption(new Option('--port <number>', 'the port to listen on').env('PORT').argParser(parsePort).default(3000))
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .addOption(dataOption())
    .option('--bundle <file>', 'load this bundle if the store is empty')
    // Imported late, so that commands on files load neither Next nor the database.
    .action(async (options: ServeOptions) => (await import('./server/start')).serve(options));
}
