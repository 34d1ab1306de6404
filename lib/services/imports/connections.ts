import { z } from 'zod';
import { checkLogin } from '../../connectors';
import { type ConnectionInput, type ConnectionSummary, loginInput } from '../../model/connections';
import { Refusal } from '../../model/faults';
import { isMapping } from '../../model/values';
import { type Actor, getStore, requireAdministrator, type Snapshot } from '../../store';

export const ConnectionBody = z.strictObject({
  ...loginInput.shape,
  catalog: z.string().optional().describe('Our name for the database, or for the Trino catalog that the URL names.'),
});

/** Unlike other input, a body with a fault is not quoted: any part of it may be the password. */
function parsed(body: unknown): ConnectionInput {
  const given = isMapping(body) && Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null));
  const { data } = ConnectionBody.safeParse(given);
  if (data) return data;
  const others = '"password", "passwordVariable" and "catalog"';
  throw new Refusal('invalid', `A connection takes "url", and optionally ${others}, each as text.`);
}

/** With `check`, only a connection that works is saved. */
export async function saveConnection(
  actor: Actor,
  live: Snapshot,
  name: string,
  body: unknown,
  { dryRun, check = true }: { readonly dryRun?: boolean; readonly check?: boolean },
): Promise<ConnectionSummary> {
  requireAdministrator(actor, 'set up a connection');
  const options = { dryRun, check: check ? checkLogin : undefined };
  return (await getStore()).connections.save(actor, live, { ...parsed(body), name }, options);
}
