import { jsonWithList } from '../../reports/json-lines';
import type { Command } from '../command';
import { respond } from '../output';
import type { ServerOptions } from '../remote/client';
import { RemoteTarget } from '../rollout/remote';
import { verificationLines } from '../rollout/text';

async function run(name: string, options: ServerOptions & { all?: boolean }): Promise<void> {
  const remote = new RemoteTarget(name, options.metalake);
  const { target } = await remote.get();
  const verification = await remote.verify();
  const { drift, ...counts } = verification;
  await respond(
    {
      yes: verification.errors === 0,
      isPartial: Boolean(verification.unchecked),
      json: () => jsonWithList({ target: target.name, ...counts }, 'drift', drift),
      text: () => verificationLines(target, verification, options.all),
    },
    options,
  );
}

export function registerVerify(program: Command): void {
  program
    .command('verify')
    .summary('compare an engine with the simulator')
    .description(
      "Query a target's engine as its users, and report each cause of a difference, with its cure. Exit status 1 if a user's access differs, and 2 if not all could be checked.",
    )
    .argument('<target>', 'the name of a target')
    .option('--all', 'print every finding and statement of each cause, not only the first few')
    .withServerOptions()
    .examples('verify warehouse')
    .action(run);
}
