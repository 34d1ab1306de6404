/** What ends with a password that the administrator takes from its user. */
import { quote } from '../model/values';
import { getStore } from '../store';
import type { Transaction } from '../store/database';
import { withdrawAllOf } from '../store/proposals/closing';
import type { NewEvent } from '../store/security-log';
import type { CredentialHolder } from './holder';

const WITHDRAWN = 'The password was reset before the account was confirmed. Send it again if it was yours.';

/**
 * Whoever knew the password could have made the tokens. The inviter of an unconfirmed account could also have linked
 * their own identity, or sent a proposal that they may approve once the account is confirmed. Gives the events to record.
 */
export async function endWithPassword(tx: Transaction, { account, event }: CredentialHolder): Promise<NewEvent[]> {
  const { identities, inviters, tokens } = getStore();
  const names = await tokens.removeAll(tx, account);
  const events = names.map((name) => event('TOKEN_REVOKED', `${quote(name)}, with the password`));
  if (!(await inviters.has(tx, account))) return events;
  await withdrawAllOf(tx, account, WITHDRAWN);
  if (await identities.unlink(tx, account))
    events.push(event('IDENTITY_UNLINKED', 'With the password, as the account is not confirmed'));
  return events;
}
