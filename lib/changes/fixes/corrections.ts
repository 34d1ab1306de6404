/** Fixes that correct a slip in the text of a policy. */
import { suspectIn, unknownAttributes } from '../../engine';
import type { SubjectsDef } from '../../model/definitions';
import { checkFilter, checkMask } from '../../model/sql';
import { withAttributesRenamed } from '../../model/sql/quoting';
import type { State, SystemPolicy } from '../../model/state';
import { sqlOf } from '../../model/subjects';
import { abridged, allInWords, compact, quote } from '../../model/values';
import { amend, type Content, type Fix } from './fix';

/** The filter or the mask expression, edited. Other content has neither. */
function withSql({ filter, mask }: Content, edit: (sql: string) => string): Content {
  if (filter !== undefined) return { filter: edit(filter) };
  return typeof mask === 'object' ? { mask: { ...mask, expression: edit(mask.expression) } } : {};
}

/** Gives each attribute that nobody has its nearest name, if all of them have one. */
export function renameAttributes(state: State, policy: SystemPolicy): Fix[] {
  const unknown = unknownAttributes(state, policy);
  const names = new Map(unknown.flatMap(({ name, nearest }) => (nearest === undefined ? [] : [[name, nearest]])));
  if (names.size < unknown.length) return [];
  const inSql = (sql: string): string => withAttributesRenamed(sql, names);
  const inSubjects = (subjects?: SubjectsDef): SubjectsDef | undefined =>
    subjects?.matching && {
      ...subjects,
      matching: subjects.matching.map((entry) =>
        compact({
          ...entry,
          attributes: entry.attributes?.map((one) => ({ ...one, name: names.get(one.name) ?? one.name })),
        }),
      ),
    };
  const corrected = (content: Content): Content =>
    compact({ ...withSql(content, inSql), subjects: inSubjects(content.subjects), except: inSubjects(content.except) });
  return [
    {
      kind: 'correct',
      title: `Write ${allInWords([...names].map(([from, to]) => `${quote(to)} for ${quote(from)}`))} in ${policy.name}`,
      detail: 'It is the nearest name of an attribute that people have.',
      changes: [amend(state, policy, corrected)],
    },
  ];
}

/** A rewrite settles one warning, and can uncover another. */
const MOST_REWRITES = 20;

/** Rewrites the SQL as each of its warnings suggests, such as `current_user` for Ranger's `'${USER}'`. */
export function rewriteSql(state: State, policy: SystemPolicy): Fix[] {
  const check = policy.type === 'system_row_filter' ? checkFilter : checkMask;
  let sql: Parameters<typeof suspectIn>[0] | string | undefined = sqlOf(policy);
  let text: string | undefined;
  for (let round = 0; round < MOST_REWRITES && typeof sql === 'object'; round++) {
    const rewrite: string | undefined = suspectIn(sql).find((warning) => warning.rewrite)?.rewrite;
    if (rewrite === undefined) break;
    sql = check((text = rewrite));
  }
  const written = text;
  if (written === undefined) return [];
  return [
    {
      kind: 'correct',
      title: `Write ${abridged(written)} in ${policy.name}`,
      detail: `This replaces its ${policy.type === 'system_row_filter' ? 'filter' : 'mask expression'}.`,
      changes: [amend(state, policy, (content) => withSql(content, () => written))],
    },
  ];
}
