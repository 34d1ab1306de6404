/** Tags that columns seem to lack. Nothing here writes: a person picks some, and they become a draft. */
import type { Task } from '../../engine';
import type { Change } from '../../model/change';
import { byText, columnName } from '../../model/names';
import type { Assignment, DataObject, State, Tag } from '../../model/state';
import { PII, type TagPattern } from '../../model/tag-patterns';
import { isSameWords, matcherOf, prefilterOf, type Hit } from './matcher';

export { recognisedFirst } from './new-columns';

export interface Suggestion extends Hit {
  /** The column's full name. */
  readonly name: string;
  readonly leaf: string;
  readonly dataType?: string;
  /** The values to assign. Absent if the tag allows none that fits the pattern. */
  readonly values?: readonly string[];
}

/** Finds the tag in any letter case, so that no near-duplicate is created. */
export const piiTag = ({ tags }: State): Tag | undefined =>
  tags.byName.get(PII) ?? [...tags.byName.values()].find(({ name }) => name.toLowerCase() === PII);

/** The pattern's value as the tag spells it; or else an allowed value that the pattern itself would find, as `SSN`. */
function valuesFor(tag: Tag | undefined, pattern: TagPattern): readonly string[] | undefined {
  const allowed = tag?.allowedValues;
  if (!allowed || allowed.includes(pattern.value)) return [pattern.value];
  if (allowed.length === 0) return [];
  const isName = (value: string): boolean => pattern.names.some((name) => isSameWords(name, value));
  const value = allowed.find((value) => isSameWords(value, pattern.value)) ?? allowed.find(isName);
  return value === undefined ? undefined : [value];
}

/** The suggestions for the columns that lack the tag, in order of name. */
export function* suggestionsOf(state: State, patterns: readonly TagPattern[]): Task<Suggestion[]> {
  const tag = piiTag(state);
  const [mayMatch, match] = [prefilterOf(patterns), matcherOf(patterns)];
  const valuesOf = new Map<TagPattern, readonly string[] | undefined>();
  for (const pattern of patterns) {
    valuesOf.set(pattern, valuesFor(tag, pattern));
    yield;
  }
  const own = ({ tags }: { tags: readonly Assignment[] }): Assignment[] => tags.filter((each) => each.tag === tag?.id);
  // Most columns are named like many others.
  const hits = new Map<string, Hit | undefined>();
  const found: Suggestion[] = [];

  function* visit(objects: Iterable<DataObject>, above: readonly Assignment[]): Task<void> {
    for (const object of [...objects].sort((a, b) => byText(a.fullName, b.fullName))) {
      const inherited = [...above, ...own(object)];
      // A locked tag stands only once on a chain.
      if (tag?.locked && inherited.length > 0) continue;
      for (const column of object.columns) {
        if (!mayMatch(column.name)) continue;
        const key = `${column.name}\0${column.dataType ?? ''}`;
        if (!hits.has(key)) {
          hits.set(key, match(column.name, column.dataType));
          yield;
        }
        const hit = hits.get(key);
        if (!hit || own(column).length > 0) continue;
        const values = valuesOf.get(hit.pattern);
        if (inherited.some((assignment) => (values ?? []).every((value) => assignment.values.includes(value))))
          continue;
        found.push({
          ...hit,
          name: columnName(object.fullName, column.name),
          leaf: object.fullName,
          dataType: column.dataType,
          values,
        });
      }
      if (object.children.size > 0) yield* visit(object.children.values(), inherited);
      yield;
    }
  }
  yield* visit(state.catalogs.values(), []);
  return found;
}

/** Creates the tag if there is none. Leaves out the suggestions that it does not allow. */
export function changesFor(state: State, suggestions: readonly Suggestion[]): Change[] {
  const existing = piiTag(state);
  const tag = existing?.name ?? PII;
  const creation: Change = { op: 'tag.create', value: { name: PII, comment: 'The kind of personal data in a column' } };
  const tagging = suggestions.flatMap(({ name, values }): Change[] =>
    values ? [{ op: 'tag.assign', object: name, tag, values: [...values] }] : [],
  );
  return existing ? tagging : [creation, ...tagging];
}
