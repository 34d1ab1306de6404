/** Fixes that correct a slip in the text of a policy. */
import { unknownAttributes } from '../../engine';
import type { SubjectsDef } from '../../model/definitions';
import { textLiteral } from '../../model/sql/print';
import type { State, SystemPolicy } from '../../model/state';
import { allInWords, compact, quote } from '../../model/values';
import { amend, type Content, type Fix } from './fix';

/** The filter or the mask expression, edited. Other content has neither. */
function withSql({ filter, mask }: Content, edit: (sql: string) => string): Content {
  if (filter !== undefined) return { filter: edit(filter) };
  return typeof mask === 'object' ? { mask: { ...mask, expression: edit(mask.expression) } } : {};
}

/** A quoted text or name is matched whole, so that nothing inside it is taken for a call. */
const ATTRIBUTE_CALL = /(\bhas_attribute\s*\(\s*)('(?:[^']|'')*')|'[^']*'|"[^"]*"/gi;

/** Gives each attribute that nobody has its nearest name, if all of them have one. */
export function renameAttributes(state: State, policy: SystemPolicy): Fix[] {
  const unknown = unknownAttributes(state, policy);
  const names = new Map(unknown.flatMap(({ name, nearest }) => (nearest === undefined ? [] : [[name, nearest]])));
  if (names.size < unknown.length) return [];
  const literals = new Map([...names].map(([from, to]) => [textLiteral(from), textLiteral(to)]));
  const inSql = (sql: string): string =>
    sql.replace(ATTRIBUTE_CALL, (whole, call?: string, name = '') =>
      call ? call + (literals.get(name) ?? name) : whole,
    );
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
