/** `current_user` in a filter or mask is the Tagwarden user's name. One function looks it up, for all the tables. */
import { byText } from '../../../model/names';
import { type Intended, onlyUser } from '../../../targets/intended';
import { literal } from '../dialect';
import type { Installed } from './installed';
import { defineFunction, functionName, USER_FUNCTION } from './own-functions';

/** NULL for any role but a login with one user, and so after `SET ROLE` to a role of ours. Evaluated once per query. */
export const userNameSql = (installed: Installed): string => `(SELECT ${functionName(installed, USER_FUNCTION)}())`;

/** Makes the function know these logins. */
export function defineUserFunction(installed: Installed, intended: Intended, logins: ReadonlySet<string>): string[] {
  const pairs = [...logins].sort(byText).flatMap((login) => {
    const user = onlyUser(intended, login);
    return user === undefined ? [] : `${JSON.stringify(login)}: ${JSON.stringify(user)}`;
  });
  const result = `CAST(${literal(`{${pairs.join(', ')}}`)} AS jsonb) ->> CAST(CURRENT_USER AS text)`;
  return defineFunction(installed, USER_FUNCTION, 'text STABLE', result);
}
