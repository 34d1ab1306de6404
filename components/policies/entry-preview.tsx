import { type ReactNode, useEffect } from 'react';
import { useView } from '@/components/console/use-view';
import { Preview, useSettled } from '@/components/preview/preview';
import type { Change } from '@/lib/model/change';
import { Offer } from './entry-offer';
import type { Entry } from './use-entry';

interface EntryPreviewProps {
  /** Absent: the form is not filled in yet. */
  readonly changes: readonly Change[] | undefined;
  readonly entry: Entry;
  /** The offer comes last, so that it moves nothing when it arrives on a page that is only being read. */
  readonly isUntouched?: boolean;
  /** Drawn between the offer and the preview. */
  readonly children?: ReactNode;
}

/** A write's preview, under the offer of any permission to enter that it lacks. The preview includes what is ticked. */
export function EntryPreview({ changes, entry, isUntouched, children }: EntryPreviewProps): ReactNode {
  const { settled } = useSettled(changes && entry.concerns(changes) ? changes : undefined);
  const { data, error, isCurrent } = useView('entryOffer', settled && { changes: settled }, {
    background: true,
    prefetch: false,
  });
  const offer = settled && !error ? data : undefined;
  useEffect(() => entry.note({ offer, changes: isCurrent && offer !== undefined ? settled : undefined }));
  const card = offer && <Offer offer={offer} isTaken={entry.takes(offer)} onChoose={(on) => entry.choose(offer, on)} />;
  return (
    <>
      {!isUntouched && card}
      {children}
      <Preview changes={changes && offer && entry.takes(offer) ? [...changes, ...offer.changes] : changes} />
      {isUntouched && card}
    </>
  );
}
