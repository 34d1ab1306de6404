/** How a filter or mask learns the name and the attribute values of the user who queries. */
import { listIn } from '../../../targets/attribute-values';
import { type Intended, onlyUser } from '../../../targets/intended';
import { literal } from '../dialect';
import { arraySql } from './attribute-rows';
import { hasAttributeSql, isKnownSql, type TestedColumn } from './has-attribute';
import type { Installed } from './installed';
import { userNameSql } from './user-name';

/** Each part gives SQL. */
export interface PgQuerier {
  /** NULL if it is not known. */
  readonly user: string;
  /** Whether the user's values of an attribute are known, even if there are none. */
  readonly isKnown: (attribute: string) => string;
  readonly hasAttribute: (attribute: string, text: string, tested?: TestedColumn) => string;
}

/** Whoever queries, as our own schema has them. */
export const installedQuerier = (installed: Installed): PgQuerier => ({
  user: userNameSql(installed),
  isKnown: (attribute) => isKnownSql(installed, attribute),
  hasAttribute: (...test) => hasAttributeSql(installed, ...test),
});

/** One login, with its name and values spelt out, so that `verify` checks their look-ups too. */
export function literalQuerier(intended: Intended, login: string): PgQuerier {
  const user = onlyUser(intended, login);
  return {
    user: `CAST(${user === undefined ? 'NULL' : literal(user)} AS text)`,
    isKnown: () => 'TRUE',
    hasAttribute(attribute, text) {
      const values = listIn(intended.attributes, attribute, login);
      return `(${text} = ANY (CAST(${values.length > 0 ? arraySql(values) : 'NULL'} AS text[])))`;
    },
  };
}
