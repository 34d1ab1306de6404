/** A rollout that a person or a script asks for. Routes and server actions both come through here. */
import { isAppliedByServer } from '../../model/engines';
import { Refusal } from '../../model/faults';
import type { Compiled } from '../../model/targets';
import type { Requester } from '../requester';
import { preview } from './compile';
import { onlyByCommand, saveSwitch } from './link';
import { inTurn, openTarget, openToChange } from './opening';
import { approving, remove, run } from './run';

export interface RolloutRequest {
  readonly name: string;
  readonly dryRun?: boolean;
  readonly remove?: boolean;
  /** That of the preview that was read: it is refused if the access to give, or the SQL, is no longer the same. */
  readonly digest?: string;
}

export async function rollOut(requester: Requester, asked: RolloutRequest): Promise<Compiled> {
  const { actor } = requester;
  const { name, dryRun, digest } = asked;
  if (dryRun) return preview(await openTarget(requester, name), asked.remove);
  return inTurn(
    () => openToChange(requester, name, asked.remove),
    async (opened) => {
      const { settings } = opened.target;
      if (!isAppliedByServer(settings)) throw new Refusal('invalid', onlyByCommand(settings.kind, 'rollout'));
      if (!asked.remove) return run(opened, actor, digest);
      if (settings.automatic) {
        // A removal that is refused as stale must leave the switch on.
        if (digest !== undefined) approving(opened, digest)(await preview(opened, true));
        await saveSwitch(opened, actor, false);
      }
      return remove(opened, actor, digest);
    },
  );
}
