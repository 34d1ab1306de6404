import { z } from 'zod';
import { datesAfter, engineOf } from '../../engine';
import { endingUsers } from '../../model/enabled';
import { listed } from '../../model/values';
import { pageNumber, paged } from '../paging';
import { reviewFor } from './source';
import { view } from '../view';

/** Each coming moment at which a policy starts or ends, or a user whom the caller may see ends, with what that will do. */
export const future = view('members', z.object({ page: pageNumber }), async (context, { page }) => {
  const { policies } = engineOf(context.state).root.policyIndex;
  const users = context.viewer.knows.user ? endingUsers(context.state.users) : [];
  const moments = paged(datesAfter([...policies, ...users], context.now), page, 8);
  const items = [];
  for (const moment of moments.items) {
    const namesWhere = (field: 'validFrom' | 'validUntil'): string[] =>
      policies.filter((policy) => policy[field] === moment).map(({ name }) => name);
    const { headline, broken } = await reviewFor(context, { moment });
    items.push({
      moment,
      starts: namesWhere('validFrom'),
      ends: namesWhere('validUntil'),
      leaving: listed(users.flatMap(({ name, validUntil }) => (validUntil === moment ? name : []))),
      headline,
      broken: broken.length,
    });
  }
  return { ...moments, items };
});
