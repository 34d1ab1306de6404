import { use, useRef, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { LensContext } from '@/components/console/lens';
import { read } from '@/components/console/read';
import { useWrite, type Write } from '@/components/console/use-write';
import type { Change } from '@/lib/model/change';
import type { PolicyDef } from '@/lib/model/definitions';
import type { Result } from '@/lib/model/faults';
import { inWords, isEqual } from '@/lib/model/values';
import type { EntryOffer } from '@/lib/services/policies/entry';
import { kindOf } from './draft';
import { OfferDialog } from './entry-offer';

interface Shown {
  readonly offer?: EntryOffer | null;
  /** Those that the offer answers. Absent while a newer answer is on its way. */
  readonly changes?: readonly Change[];
}

/** A preview's changes carry no `seen`. */
const unseen = (changes: readonly Change[]): unknown => changes.map((change) => ({ ...change, seen: undefined }));

/** A form's choice of whether its write also gives the missing permission to enter. */
export interface Entry {
  /** Whether these changes could make an allow apply where its people cannot enter. */
  concerns(changes: readonly Change[]): boolean;
  takes(offer: EntryOffer): boolean;
  choose(offer: EntryOffer, isTaken: boolean): void;
  /** Says which offer is on screen, and for which changes. */
  note(shown: Shown): void;
  /** Writes the changes, with the offer if it is taken. An offer that has not been on screen is shown first. */
  readonly write: Write;
}

/** What a tick agrees to. The name of a new role follows the policy's as it is typed, so it is no part of that. */
function termsOf({ changes, people, caution }: EntryOffer): string {
  const newRoles = changes.flatMap((change) => (change.op === 'role.create' ? [change.value.name] : []));
  const steps = changes
    .filter(({ op }) => op !== 'role.create')
    .map((step) =>
      'role' in step && newRoles.includes(step.role) ? { ...step, role: newRoles.indexOf(step.role) } : step,
    );
  return JSON.stringify([steps, people, caution]);
}

function enablesAllow(change: Change): boolean {
  if (change.op !== 'policy.create' && change.op !== 'policy.update') return false;
  // A form sends the whole policy, and the switch in the list only `enabled`.
  const { enabled, policyType } = change.value;
  return enabled === true && (!policyType || kindOf(change.value as PolicyDef) === 'ALLOW');
}

const mayAllowMore = (change: Change): boolean =>
  enablesAllow(change) || change.op === 'tag.assign' || change.op === 'object.create';

export function useEntry(): Entry {
  const { metalake, viewer, through } = useConsole();
  const write = useWrite();
  const lens = use(LensContext);
  // A refusal holds for the whole form, and a tick only for the offer that was ticked.
  const [agreed, agree] = useState<string | false>();
  const shown = useRef<Shown>({});
  const concerns: Entry['concerns'] = (changes) => viewer.overseesAny && changes.some(mayAllowMore);
  const takes: Entry['takes'] = (offer) =>
    agreed !== false &&
    offer.changes.length > 0 &&
    offer.lacks.length === 0 &&
    (!offer.caution || agreed === termsOf(offer));

  const accepted = async (changes: readonly Change[]): Promise<Result<EntryOffer | undefined>> => {
    // Only a policy's offer can be taken without a tick.
    if (!(agreed ?? changes.some(enablesAllow)) || !concerns(changes)) return { value: undefined };
    const seen = shown.current;
    // What keeps the offer from being read also refuses the write, which reports it at the right field.
    const offer =
      seen.changes && isEqual(unseen(seen.changes), unseen(changes))
        ? seen.offer
        : await read(metalake, lens, 'entryOffer', { changes: [...changes] }).catch(() => null);
    if (!offer || !takes(offer)) return { value: undefined };
    if (seen.offer && termsOf(seen.offer) === termsOf(offer)) return { value: offer };
    return through((report) => (
      <OfferDialog
        offer={offer}
        submit={(isTaken) => {
          if (!isTaken) agree(false);
          return report(Promise.resolve({ value: isTaken ? offer : undefined }));
        }}
      />
    ));
  };

  return {
    concerns,
    takes,
    choose: (offer, isTaken) => agree(isTaken && termsOf(offer)),
    note: (next) => void (shown.current = next),
    write: async (changes, message, toDraft) => {
      const choice = await accepted(changes);
      if (choice.failure) return choice;
      const offer = choice.value;
      if (!offer) return write(changes, message, toDraft);
      const whole = message && `${message}, and gave permission to enter ${inWords(offer.places)}`;
      return write([...changes, ...offer.changes], whole, toDraft);
    },
  };
}
