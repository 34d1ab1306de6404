import { readFile, realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { WireRollout } from '../../server/rest/routes/targets';
import { digest } from '../../connectors/trino/identities';
import * as trino from '../../connectors/trino/rollout/file';
import { folderOf } from '../../connectors/trino/rollout/folder';
import type { KindAppliedByCommand } from '../../model/engines';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import type { RemoteTarget } from './remote';

/** How long Trino may take to read new rules. */
export const READ_WITHIN_MS = LIMITS.trinoReloadSeconds * 3000;

const Trust = z.object({
  /** When the rules were last known to be right. */
  confirmedAt: z.number(),
  /** When a policy starts or runs out, and they become wrong. */
  changesAt: z.number().optional(),
});
export type Trust = z.output<typeof Trust>;

export const trustAt = (confirmedAt: number, nextChange: string | undefined): Trust => ({
  confirmedAt,
  changesAt: nextChange === undefined ? undefined : Date.parse(nextChange),
});

/**
 * A second engine with a rules file fails to compile here. A watch closes rules even when no server names their engine,
 * so it would have to recognize the format from the file.
 */
const FORMATS: Record<KindAppliedByCommand, typeof trino> = { trino };

/** One target's part of Trino's rules file. */
export class RulesFile {
  constructor(
    readonly path: string,
    private readonly target: Pick<RemoteTarget, 'name' | 'metalake'>,
  ) {}

  install({ revision, at, rulesFile = '' }: WireRollout): Promise<trino.InstallResult> {
    const { name: target, metalake = '' } = this.target;
    return FORMATS.trino.installRules(this.path, { metalake, target, revision, at: Date.parse(at), rulesFile });
  }

  close(): Promise<trino.InstallResult> {
    return FORMATS.trino.closeRules(this.path, { metalake: this.target.metalake, target: this.target.name });
  }

  /** A folder that cannot be read may hold some. */
  mayHoldRules(): Promise<boolean> {
    return FORMATS.trino
      .holdsRules(this.path, { metalake: this.target.metalake, target: this.target.name })
      .catch(() => true);
  }

  unread(): Refusal {
    const check = 'Check that it is its security.config-file, and that security.refresh-period is set';
    return new Refusal('unavailable', `Trino has not read ${this.path}. ${check}.`);
  }

  /** It is kept on disk, so that a restart buys stale rules no time. What cannot be read is no trust at all. */
  trust(): Promise<Trust> {
    return this.trustFile()
      .then(async (file) => Trust.parse(JSON.parse(await readFile(file, 'utf8'))))
      .catch(() => ({ confirmedAt: 0 }));
  }

  async keep(trust: Trust): Promise<void> {
    await writeFile(await this.trustFile(), JSON.stringify(trust));
  }

  private async trustFile(): Promise<string> {
    return join(folderOf(await realpath(this.path)), `confirmed-${digest(this.target.name)}.json`);
  }
}
