import { z } from 'zod';
import { credentialsOf, readSecurityLog } from '../../auth';
import { SECURITY_KINDS, type SecurityEvent } from '../../model/accounts';
import { text } from '../../model/definitions/fields';
import { listParams, type Page, pageWithin } from '../paging';
import { view } from '../view';

const SIZE = 25;

export const credentials = view('members', z.object({ user: z.string() }), ({ requester }, { user }) =>
  credentialsOf(requester.actor, requester.metalake, user),
);

export const securityLog = view(
  'members',
  z.object({ ...listParams, q: listParams.q.pipe(text), kind: z.enum(SECURITY_KINDS).optional() }),
  async ({ requester: { actor, metalake } }, asked): Promise<Page<SecurityEvent>> => {
    const filter = { kind: asked.kind, search: asked.q.trim() };
    const { total } = await readSecurityLog(actor, metalake, { ...filter, skip: 0, take: 0 });
    const page = pageWithin(asked.page, total, SIZE);
    const { events } = await readSecurityLog(actor, metalake, { ...filter, skip: (page - 1) * SIZE, take: SIZE });
    return { items: events, total, page, size: SIZE };
  },
);
