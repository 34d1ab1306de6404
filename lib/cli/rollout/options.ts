import { resolve } from 'node:path';
import type { WireTarget } from '../../server/rest/routes/targets';
import { ENGINES, isAppliedByServer } from '../../model/engines';
import { Refusal } from '../../model/faults';
import { quote } from '../../model/values';
import type { ServerOptions } from '../remote/client';

export interface RolloutOptions extends ServerOptions {
  readonly dryRun?: boolean;
  readonly remove?: boolean;
  readonly yes?: boolean;
  readonly rulesFile?: string;
  readonly watch?: boolean;
  readonly maxAge: number;
}

const refuse = ({ name }: WireTarget, message: string): Refusal => new Refusal('invalid', `${quote(name)} ${message}`);

export function requireRollOut(target: WireTarget): void {
  if (target.mayRollOut) return;
  throw refuse(
    target,
    `takes MANAGE_GRANTS on all of the catalog ${quote(target.catalog)} to roll out, or being one of its operators.`,
  );
}

/** The file to write, if the command applies the rollout. Refuses what would otherwise be refused only after the question. */
export function fileFor(target: WireTarget, { rulesFile, watch, dryRun }: RolloutOptions): string | undefined {
  if (isAppliedByServer(target) && (watch || rulesFile !== undefined))
    throw refuse(
      target,
      `is a ${ENGINES[target.kind].name} target, with no rules file to write or watch. The server delivers its revocations, and with its switch on every revision.`,
    );
  if (dryRun) return undefined;
  requireRollOut(target);
  if (isAppliedByServer(target)) return undefined;
  const file = rulesFile ?? target.rulesFile;
  if (file === undefined)
    throw refuse(target, "names no rules file. Give --rules-file, the file that is Trino's security.config-file.");
  return resolve(file);
}
