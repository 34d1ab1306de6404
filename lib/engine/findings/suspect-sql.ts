import { remember } from '../../model/maps';
import type { CheckedSql } from '../../model/sql/tree';
import { type SqlWarning, warningsOf } from '../../model/sql/warnings';

const known = new WeakMap<object, SqlWarning[]>();

/** The warnings that hold on every leaf. So each column that it names is taken to exist: one that does not is an error. */
export const suspectIn = (sql: Pick<CheckedSql, 'tree' | 'columns'>): SqlWarning[] =>
  remember(known, sql.tree, () => warningsOf(sql, [...sql.columns, { name: 'value' }]));
