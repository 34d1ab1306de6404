import type { NewColumn, Task } from '../../engine';
import { shortName } from '../../model/names';
import type { TagPattern } from '../../model/tag-patterns';
import { matcherOf } from './matcher';

/** The same columns, with those that a pattern recognises labelled and put first. */
export function* recognisedFirst(columns: readonly NewColumn[], patterns: readonly TagPattern[]): Task<NewColumn[]> {
  const match = matcherOf(patterns);
  const [recognised, others]: [NewColumn[], NewColumn[]] = [[], []];
  for (const column of columns) {
    const looksLike = match(shortName(column.object), column.dataType)?.pattern.label;
    if (looksLike === undefined) others.push(column);
    else recognised.push({ ...column, looksLike });
    yield;
  }
  return recognised.concat(others);
}
