import type { NewColumn } from '../../engine';
import type { State } from '../../model/state';
import { mapPage, type Page, paged } from '../paging';
import { type Ref, refByName } from '../refs';

export interface NewColumnRow extends Pick<NewColumn, 'dataType' | 'looksLike'> {
  readonly column: Ref;
  /** The first of those who read it in clear, and how many they are. */
  readonly first: string;
  readonly users: number;
}

export const newColumnRows = (
  columns: readonly NewColumn[],
  after: State,
  page: number,
  size: number,
): Page<NewColumnRow> =>
  mapPage(paged(columns, page, size), ({ object, dataType, looksLike, users }) => ({
    column: refByName(object, after),
    dataType,
    looksLike,
    first: users.names()[0] ?? '',
    users: users.size,
  }));
