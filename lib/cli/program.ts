import { CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { formatFault, isRefusal } from '../model/faults';
import { joinParent } from './child';
import { Command } from './command';
import { registerAccess } from './commands/access';
import { registerAccessReview } from './commands/access-review';
import { registerApply } from './commands/apply';
import { registerBackup } from './commands/backup';
import { registerResetKey } from './commands/reset-key';
import { registerCheck } from './commands/check';
import { registerConnection } from './commands/connection';
import { registerConvert } from './commands/convert';
import { registerExport } from './commands/export';
import { registerFindings } from './commands/findings';
import { registerImport } from './commands/import';
import { registerPlan } from './commands/plan';
import { registerRollout } from './commands/rollout';
import { registerTest } from './commands/test';
import { registerVerify } from './commands/verify';
import { EXIT, warn } from './output';
import { registerServe } from './serve';

joinParent();

const program = new Command('tagwarden')
  .description(description)
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: (text) => text.trimEnd().split('\n').forEach(warn) })
  .showHelpAfterError('Add --help to see the usage.')
  .addHelpText('after', '\nExit status: 0 yes, 1 no, 2 bad input or usage.');

registerCheck(program);
registerAccess(program);
registerAccessReview(program);
registerFindings(program);
registerTest(program);
registerPlan(program);
registerServe(program);
registerConvert(program);
registerExport(program);
registerApply(program);
registerImport(program);
registerConnection(program);
registerRollout(program);
registerVerify(program);
registerBackup(program);
registerResetKey(program);

// Standard error has nowhere to report that its own reader has left.
process.stderr.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (isRefusal(error)) error.faults.map(formatFault).forEach(warn);
  else if (!(error instanceof CommanderError)) console.error(error);
  // Never 1, which a script would take for a decision.
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.yes : EXIT.badInput;
}
