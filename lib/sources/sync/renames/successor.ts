/** One object while it takes over restrictions. The engine says what matches it with each tag that it is given. */
import { allowsValue, needsValue } from '../../../changes/resolve/tags';
import { carriersBelow, carries } from '../../../changes/resolve/locks';
import { type Located, type Matches, readingOf, type ResourceContext, type ResourceAttributes } from '../../../engine';
import { NONE } from '../../../model/maps';
import type { Item } from '../../../model/origins';
import type { Assignment, DataObject, State, SystemPolicy } from '../../../model/state';
import { distinct } from '../../../model/values';
import { isLeafType } from '../../../model/vocabulary';
import { NEW_LEAVES } from '../restrictions';

const policiesIn = (matches: Matches): Set<SystemPolicy> =>
  new Set(matches.perPolicy().all.map(({ policy }) => policy));

/** The values that an allow's subjects or a restriction's exceptions ask for, which can come from the object's tags. */
const favouredValues = (matches: Matches, among?: ReadonlySet<SystemPolicy>): string[] =>
  matches
    .perPolicy()
    .all.filter(({ policy }) => among?.has(policy) ?? true)
    .flatMap(({ policy, reading, subjects, except }) =>
      ((reading === 'allow' ? subjects : except).matching ?? [])
        .flatMap(({ attributes }) => attributes)
        .flatMap(({ name, values }) => values.map((value) => JSON.stringify([policy.id, name, value]))),
    );

/** Whether an allow starts to match or asks for another value, or a restriction stops or excepts another value. */
function widens(old: Matches, now: Matches): boolean {
  if (old === now) return false;
  const [was, is] = [policiesIn(old), policiesIn(now)];
  if ([...was, ...is].some((policy) => !(readingOf(policy) === 'allow' ? was : is).has(policy))) return true;
  const known = new Set(favouredValues(old));
  return favouredValues(now, was).some((value) => !known.has(value));
}

/** Whether access widens on an object, or on anything that is or could be below it. */
function widensBelow(
  old: ResourceContext,
  now: ResourceContext,
  object: ResourceAttributes & Partial<Pick<DataObject, 'columns' | 'children'>>,
): boolean {
  if (widens(old.policyGroups, now.policyGroups)) return true;
  if (isLeafType(object.type))
    return [NONE, ...(object.columns ?? []).map(({ tags }) => tags)].some((tags) =>
      widens(old.columnClass(tags).policyGroups, now.columnClass(tags).policyGroups),
    );
  return [...NEW_LEAVES, ...(object.children?.values() ?? [])].some((child) =>
    widensBelow(old.child(child), now.child(child), child),
  );
}

function withAssignment(tags: readonly Assignment[], { tag, values }: Assignment): Assignment[] {
  const own = tags.find((assignment) => assignment.tag === tag)?.values ?? [];
  return [...tags.filter((assignment) => assignment.tag !== tag), { tag, values: distinct([...own, ...values]) }];
}

export class Successor {
  /** The tags that it has been given, each with the full name of the thing that it has them from. */
  readonly taken: { readonly item: Item; readonly from: string }[] = [];
  /** The columns that it has been given. */
  readonly added: string[] = [];
  /** The object with those tags and columns. */
  object: DataObject;
  context: ResourceContext;

  constructor(
    private readonly state: State,
    private readonly located: Located,
  ) {
    this.object = located.object;
    this.context = located.context;
  }

  /** The context of the object or of a column. The empty name, which no column has, gives that of an untagged column. */
  contextAt(column?: string): ResourceContext {
    return column === undefined ? this.context : this.context.column(this.tagsAt(column));
  }

  addColumn(name: string): void {
    this.added.push(name);
    this.object = { ...this.object, columns: [...this.object.columns, { name, tags: NONE }] };
  }

  /** Assigns the tag with these values, or else with none. Returns false if that gives access or the tag cannot stand there. */
  take({ tag: id, values }: Assignment, from: string, column?: string): boolean {
    const tag = this.state.tags.byId.get(id);
    const own = this.tagsAt(column).find((assignment) => assignment.tag === id);
    if (own && values.every((value) => own.values.includes(value))) return true;
    if (!tag || (tag.locked && !own && this.hasOnChain(id, column))) return false;
    const allowed = values.filter((value) => allowsValue(tag, value) && !own?.values.includes(value));
    const ways = [...(allowed.length > 0 ? [allowed] : []), ...(own || needsValue(tag) ? [] : [[]])];
    const given = ways.find((way) => this.tryOut({ tag: id, values: way }, column));
    for (const detail of given?.length === 0 ? [undefined] : (given ?? []))
      this.taken.push({ item: { list: 'tags', ref: tag.name, detail, column }, from });
    return given !== undefined;
  }

  private tagsAt(column?: string): readonly Assignment[] {
    const { tags, columns } = this.object;
    return column === undefined ? tags : (columns.find(({ name }) => name === column)?.tags ?? NONE);
  }

  private hasOnChain(tag: number, column?: string): boolean {
    const isAbove = carries({ tags: this.context.assignments }, tag);
    return isAbove || (column === undefined && carriersBelow(this.object, tag).length > 0);
  }

  private tryOut(assignment: Assignment, column?: string): boolean {
    const { object, context } = this;
    const tags = withAssignment(this.tagsAt(column), assignment);
    if (column !== undefined) {
      if (widens(context.columnClass(this.tagsAt(column)).policyGroups, context.columnClass(tags).policyGroups))
        return false;
      this.object = { ...object, columns: object.columns.map((own) => (own.name === column ? { ...own, tags } : own)) };
      return true;
    }
    const next = this.located.context.parent.child({ ...object, tags });
    if (widensBelow(context, next, object)) return false;
    [this.object, this.context] = [{ ...object, tags }, next];
    return true;
  }
}
