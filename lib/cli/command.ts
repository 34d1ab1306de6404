import { Command as Commander, Option } from 'commander';
import { parseAt, skipWasmOptimizer } from './options';
import { type Answer, respond } from './output';

/** Adds the options and the help that several commands share. */
export class Command extends Commander {
  override createCommand(name?: string): Command {
    return new Command(name);
  }

  examples(...lines: string[]): this {
    return this.addHelpText('after', `\nExamples:\n${lines.map((line) => `  tagwarden ${line}`).join('\n')}`);
  }

  /** Gives it `FileOptions`. */
  withFileOptions(): this {
    const at = new Option('--at <time>', 'decide as of a date (2027-01-31) or a time with its zone');
    return this.hook('preAction', skipWasmOptimizer)
      .addOption(at.argParser(parseAt).default(Date.now(), 'now'))
      .option('--json', 'print JSON, for programs');
  }

  /** Makes it a command on files that prints what `answer` gives for its arguments and options. */
  answerWith<Args extends unknown[]>(answer: (...args: Args) => Promise<Answer>): this {
    return this.withFileOptions().action(async (...args) => respond(await answer(...(args as Args)), this.opts()));
  }

  withMetalakeOption(): this {
    const settings = '\nTAGWARDEN_URL names the server, and TAGWARDEN_TOKEN is the token to send.';
    return this.option('--metalake <name>', 'which metalake, if the server has several').addHelpText('after', settings);
  }

  /** Gives it `ServerOptions`. */
  withServerOptions(): this {
    return this.option('--json', 'print JSON, for programs').withMetalakeOption();
  }

  /** Gives it `WriteOptions`. */
  withWriteOptions(): this {
    return this.option('--dry-run', 'only show the plan')
      .option('--yes', 'do not ask')
      .option('--message <text>', 'what this is for, for the history')
      .option('--reason <text>', 'why it may break tests or guardrails')
      .option('--propose <reason>', 'if it needs approval, send it as a proposal with this reason')
      .withServerOptions();
  }

  withDataOption(): this {
    const description = 'holds the generated key, and the embedded database unless DATABASE_URL is set';
    return this.addOption(new Option('--data <folder>', description).env('TAGWARDEN_DATA').default('./data'));
  }
}
