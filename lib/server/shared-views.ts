import { answer } from '../services/console';
import { contextFor } from '../services/console/context';

const shared = globalThis as { tagwardenViews?: { answer: typeof answer; contextFor: typeof contextFor } };

/** Next bundles its own copy of the views, which would work out and keep each state's findings and plans a second time. */
export function shareViews(): void {
  shared.tagwardenViews = { answer, contextFor };
}

/** The worker's views. Under `next dev` there are only Next's own. */
export const views = (): NonNullable<typeof shared.tagwardenViews> => shared.tagwardenViews ?? { answer, contextFor };
