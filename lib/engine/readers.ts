import { Refusal } from '../model/faults';
import { remember } from '../model/maps';
import { byText, normalize } from '../model/names';
import { notFound } from '../model/nearest';
import { type Assignment, type Column, type DataObject, type State, SYSTEM_ALL } from '../model/state';
import { listed, quote } from '../model/values';
import { readActionOf } from '../model/vocabulary';
import { outcomeOf } from './access';
import { type Engine, engineOf } from './engine';
import { ObjectEvaluator } from './object-evaluator';
import { requireObject, requirePerson } from './request';
import type { ContextNode, ResourceContext } from './resource-context';
import { both, type UserFilter, type UserList, type UserSet } from './user-set';
import type { Verdict } from './verdict';

/** The objects and users to list. Every given field must hold. */
export interface Focus {
  /** The full name of a catalog, schema, leaf or column. */
  readonly scope?: string;
  /** `tag` or `tag=value`, anywhere on a leaf's chain or on one of its columns. */
  readonly tag?: string;
  /** A group, for its members at any depth. */
  readonly group?: string;
  readonly user?: string;
}

/** Who may read one leaf. */
export interface Readers {
  readonly object: DataObject;
  /** Set if the scope is a column. */
  readonly column?: Column;
  /** The columns that have the tag in focus, by themselves or from above. */
  readonly tagged: readonly Column[];
  /** Empty on a leaf that is out of focus. */
  readonly users: UserList;
}

type HasTag = (assignments: readonly Assignment[]) => boolean;

/** Tests for a tag as a restriction does, so that re-tagging a child takes nothing out of a review. */
function tagTest({ tags }: State, text: string): HasTag {
  const [name = '', ...rest] = normalize(text).split('=');
  const value = rest.length > 0 ? rest.join('=') : undefined;
  const tag = name === SYSTEM_ALL.name ? SYSTEM_ALL : tags.byName.get(name);
  if (!tag) throw new Refusal('missing', notFound('tag', name, tags.byName.keys()));
  if (value !== undefined && tag.allowedValues?.includes(value) === false) {
    const values =
      tag.allowedValues.length > 0 ? `Its values are ${listed(tag.allowedValues.map(quote))}.` : 'It takes none.';
    throw new Refusal('missing', `The tag ${quote(name)} has no value ${quote(value)}. ${values}`);
  }
  if (tag === SYSTEM_ALL) return () => true;
  return (assignments) =>
    assignments.some((own) => own.tag === tag.id && (value === undefined || own.values.includes(value)));
}

function peopleIn(engine: Engine, { user, group }: Focus): UserSet {
  const { people, state } = engine;
  const users = user === undefined ? people.all : people.userIndex.setOf([requirePerson(engine, user).user.name]);
  if (group === undefined) return users;
  const found = state.groups.byName.get(normalize(group));
  if (!found) throw new Refusal('missing', notFound('group', group, state.groups.byName.keys()));
  return both(users, people.inGroup(found.id));
}

/**
 * The readers of each leaf in the scope, in order of name within each schema, worked out as they are asked for.
 * Every leaf is given, if only with no users, so that the caller can pause. Throws a `Refusal` at once for an unknown name.
 */
export function readersOf(state: State, at: number, focus: Focus, keep?: UserFilter): Iterable<Readers> {
  const engine = engineOf(state);
  const { people } = engine;
  const top = focus.scope === undefined ? undefined : requireObject(engine, focus.scope);
  const hasTag = focus.tag === undefined ? undefined : tagTest(state, focus.tag);
  const wanted = peopleIn(engine, focus);
  const evaluator = new ObjectEvaluator(engine, people, at);
  const column = top?.column;
  const nobody = people.list(0n);

  function* below(node: ContextNode, objects: Iterable<DataObject>): Generator<Readers> {
    const shared = new Map<ResourceContext, { access: Verdict; users: UserList }>();
    for (const object of [...objects].sort((a, b) => byText(a.fullName, b.fullName))) {
      const context = node.child(object);
      const action = readActionOf(object.type);
      if (!action) {
        yield* below(context, object.children.values());
        continue;
      }
      const columns = column ? [column] : object.columns;
      const isTagged = hasTag?.(context.assignments);
      const tagged = !hasTag ? [] : isTagged ? columns : columns.filter(({ tags }) => hasTag(tags));
      if (hasTag && !isTagged && tagged.length === 0) {
        yield { object, tagged, users: nobody };
        continue;
      }
      const { access, users: usual } = remember(shared, context, () => {
        const access = evaluator.access(context, action);
        return { access, users: people.list(both(access.allowed, wanted)) };
      });
      const { allowed } = column
        ? outcomeOf(evaluator, { context, object, column }, action, access)
        : evaluator.verdictOn(context, object, action, access);
      const users = allowed === access.allowed ? usual : people.list(both(allowed, wanted));
      yield { object, column, tagged, users: keep ? keep(object.fullName, users) : users };
    }
  }

  return top ? below(top.context.parent, [top.object]) : below(engine.root, state.catalogs.values());
}
