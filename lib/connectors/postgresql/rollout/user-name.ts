import { byText } from '../../../model/names';
import { type Intended, onlyUser } from '../../../targets/intended';
import { literal } from '../dialect';
import type { Installed } from './installed';
import { qualified, sealOf } from './names';
import { ownSchema } from './schemas';

/** `current_user` in a filter or mask is the Tagwarden user's name. One function looks it up, for all the tables. */
export const USER_FUNCTION = 'user_name';

const functionOf = (installed: Installed): string =>
  `${qualified({ schema: ownSchema(installed), name: USER_FUNCTION })}()`;

/** NULL for any role but a login with one user, and so after `SET ROLE` to a role of ours. Evaluated once per query. */
export const userNameSql = (installed: Installed): string => `(SELECT ${functionOf(installed)})`;

/** Makes the function know these logins. */
export function defineUserFunction(installed: Installed, intended: Intended, logins: ReadonlySet<string>): string[] {
  const pairs = [...logins].sort(byText).flatMap((login) => {
    const user = onlyUser(intended, login);
    return user === undefined ? [] : `${JSON.stringify(login)}: ${JSON.stringify(user)}`;
  });
  const name = functionOf(installed);
  // A body after RETURN is bound now, and not by each caller's search_path.
  const body = `RETURN CAST(${literal(`{${pairs.join(', ')}}`)} AS jsonb) ->> CAST(CURRENT_USER AS text)`;
  const seal = sealOf(body);
  if (installed.userFunction?.seal === seal) return [];
  return [
    `CREATE OR REPLACE FUNCTION ${name} RETURNS text LANGUAGE sql STABLE PARALLEL SAFE ${body}`,
    `GRANT EXECUTE ON FUNCTION ${name} TO PUBLIC`,
    `COMMENT ON FUNCTION ${name} IS ${literal(seal)}`,
  ];
}

export const dropUserFunction = (installed: Installed): string[] =>
  installed.userFunction ? [`DROP FUNCTION ${functionOf(installed)}`] : [];
