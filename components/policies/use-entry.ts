import { use, useRef, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { LensContext } from '@/components/console/lens';
import { read } from '@/components/console/read';
import type { Change } from '@/lib/model/change';
import type { PolicyDef } from '@/lib/model/definitions';
import { inWords, isEqual } from '@/lib/model/values';
import type { EntryOffer } from '@/lib/services/policies/entry';
import { kindOf } from './draft';

interface Shown {
  readonly changes: readonly Change[];
  readonly offer: EntryOffer | null;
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
  note(shown: Shown | undefined): void;
  /** The write to send. The offer is read again, unless the one on screen is for these very changes. */
  complete(changes: Change[], message: string | undefined): Promise<[Change[], string | undefined]>;
}

/** What a tick agrees to. The name of a new role follows the policy's as it is typed, so it is no part of that. */
const termsOf = ({ places, people, caution }: EntryOffer): string => JSON.stringify([places, people, caution]);

function enablesAllow(change: Change): boolean {
  if (change.op !== 'policy.create' && change.op !== 'policy.update') return false;
  // A form sends the whole policy, and the switch in the list only `enabled`.
  const { enabled, policyType } = change.value;
  return enabled === true && (!policyType || kindOf(change.value as PolicyDef) === 'ALLOW');
}

const mayAllowMore = (change: Change): boolean =>
  enablesAllow(change) || change.op === 'tag.assign' || change.op === 'object.create';

export function useEntry(): Entry {
  const { metalake, viewer } = useConsole();
  const lens = use(LensContext);
  // A refusal holds for the whole form, and a tick only for the offer that was ticked.
  const [agreed, agree] = useState<string | false>();
  const shown = useRef<Shown>(undefined);
  const concerns: Entry['concerns'] = (changes) => viewer.overseesAny && changes.some(mayAllowMore);
  const takes: Entry['takes'] = (offer) =>
    agreed !== false &&
    offer.changes.length > 0 &&
    offer.lacks.length === 0 &&
    (!offer.caution || agreed === termsOf(offer));
  return {
    concerns,
    takes,
    choose: (offer, isTaken) => agree(isTaken && termsOf(offer)),
    note: (next) => void (shown.current = next),
    complete: async (changes, message) => {
      // Only a policy's offer can be taken without a tick.
      if (!(agreed ?? changes.some(enablesAllow)) || !concerns(changes)) return [changes, message];
      // What keeps the offer from being read also refuses the write, which reports it at the right field.
      const offer =
        shown.current && isEqual(unseen(shown.current.changes), unseen(changes))
          ? shown.current.offer
          : await read(metalake, lens, 'entryOffer', { changes }).catch(() => null);
      if (!offer || !takes(offer)) return [changes, message];
      const places = inWords(offer.places);
      return [[...changes, ...offer.changes], message && `${message}, and gave permission to enter ${places}`];
    },
  };
}
