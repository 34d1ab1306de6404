import { objectNotFound } from '../../model/lookup';
import { NONE, remember } from '../../model/maps';
import { byText } from '../../model/names';
import { type Column, type DataObject, type Guardrail, type Id, nameOf, type State } from '../../model/state';
import { tagsCompared } from '../../model/subjects';
import { fullNameOf } from '../../model/tree';
import { counted } from '../../model/values';
import { type Action, isLeafType } from '../../model/vocabulary';
import { engineOf, type Resource } from '../engine';
import { ViewClosure } from '../lineage/closure';
import { viewsIn } from '../lineage/graph';
import { sourcesOf } from '../lineage/sources';
import type { ObjectEvaluator } from '../object-evaluator';
import type { People } from '../people';
import { actionOn, requireObject } from '../request';
import type { ResourceContext } from '../resource-context';
import { columnClassesOf } from '../resource-class';
import { columnOf } from '../selector';
import type { Task } from '../task';
import { both, either, minus, NOBODY, sizeOf, type UserFilter, type UserList, type UserSet } from '../user-set';
import { effectiveUsersOf } from '../policy-result';
import { coveredBy, type Guarded, guardedBy, type GuardedPart } from './guarded';
import { sharedEvaluator } from './state-at';

/** Each of these users reads this leaf or column in clear, and is no exception. */
export interface Violation {
  readonly object: string;
  readonly users: UserList;
}

/** A violation on one leaf: of one column, or else of the leaf as a whole. */
export interface LeafViolation {
  /** The full name of that column or leaf. */
  readonly name: string;
  readonly column?: Column;
  readonly users: UserSet;
}

/** Checks one guardrail against the leaves of one state. */
export class GuardrailChecker {
  private readonly excepted = new Map<ResourceContext, UserSet>();
  private readonly comparedTags: readonly Id[];
  /** The users to whom a view passes on something guarded, if they may read it. */
  private readonly passedOn: ViewClosure<UserSet>;

  constructor(
    private readonly evaluator: ObjectEvaluator,
    private readonly guardrail: Guardrail,
    private readonly guarded: Guarded = guardedBy(guardrail),
  ) {
    this.comparedTags = tagsCompared(guardrail.except);
    this.passedOn = new ViewClosure(evaluator.engine, (view) => this.passedOnBy(view), either);
  }

  /** One violation for a leaf that is guarded whole or reads something guarded, and one for each other guarded column. */
  violationsOn(context: ResourceContext, leaf: DataObject): readonly LeafViolation[] {
    if (!isLeafType(leaf.type)) return NONE;
    const part = this.guarded({ context, object: leaf });
    if (part !== 'whole' && part.length === 0 && !leaf.reads) return NONE;
    return [undefined, ...(part === 'whole' ? NONE : part)].flatMap((column) => {
      const users = this.violatorsOn(context, leaf, part, column);
      return users === NOBODY ? NONE : { name: fullNameOf({ object: leaf, column }), column, users };
    });
  }

  /** The users who violate the guardrail on this column, or else on the leaf as a whole. */
  violators({ context, object }: Resource, column?: Column): UserSet {
    return this.violatorsOn(context, object, this.guarded({ context, object }), column);
  }

  private violatorsOn(context: ResourceContext, leaf: DataObject, part: GuardedPart, column?: Column): UserSet {
    const isGuarded = part === 'whole' || (!!column && part.includes(column));
    const passed = leaf.reads && !column ? this.passedOn.of({ context, object: leaf }) : NOBODY;
    if (!isGuarded && !passed) return NOBODY;
    const read = this.evaluator.read(context, leaf);
    const candidatesOn = (tags?: Column['tags']): UserSet =>
      either(both(read.allowed, passed), isGuarded ? minus(read.allowed, this.exceptedOn(context, tags)) : NOBODY);
    if (leaf.columns.length === 0) return candidatesOn();
    const usual = candidatesOn();
    let users = NOBODY;
    for (const one of column ? [column] : leaf.columns) {
      const left = minus(this.compares(one.tags) ? candidatesOn(one.tags) : usual, users);
      if (left) users |= left & read.inClear(one);
    }
    return users;
  }

  /**
   * Where a deny or a mask stands on the source, the view is refused, or a person has reviewed it. A column is taken to be
   * passed on unless the view masks or hides its own column of that name. Exceptions are those on the source.
   */
  private passedOnBy({ context, object: view }: Resource): UserSet {
    const { evaluator } = this;
    const obscuredOn = (leaf: ResourceContext, action: Action, tags: Column['tags']): UserSet =>
      evaluator.column(leaf.columnClass(tags), { action, results: evaluator.resultsOn(leaf, action) }).obscured;
    let users = NOBODY;
    for (const source of sourcesOf(evaluator.engine, view)) {
      const part = this.guarded(source);
      if (part !== 'whole' && part.length === 0) continue;
      const denies = evaluator
        .resultsOn(source.context, source.action)
        .filter(({ match }) => match.reading !== 'allow');
      const undenied = minus(evaluator.principals.all, effectiveUsersOf(denies));
      if (source.columns.length === 0) users = either(users, minus(undenied, this.exceptedOn(source.context)));
      for (const { name, tags } of source.columns) {
        if (part !== 'whole' && !part.some((column) => column.name === name)) continue;
        const counterpart = view.columns.find((column) => column.name === name);
        const covered = counterpart
          ? obscuredOn(context, actionOn({ context, object: view }), counterpart.tags)
          : NOBODY;
        const open = minus(undenied, this.exceptedOn(source.context, tags));
        users = either(users, minus(open, either(obscuredOn(source.context, source.action, tags), covered)));
      }
    }
    return users;
  }

  private compares(tags: Column['tags']): boolean {
    return tags.some(({ tag }) => this.comparedTags.includes(tag));
  }

  /** The exceptions on a leaf, or on its column that has these tags. */
  private exceptedOn(leaf: ResourceContext, tags: Column['tags'] = NONE): UserSet {
    const { principals } = this.evaluator;
    const on = (context: ResourceContext): UserSet =>
      principals.members(context.resolveSubjects(this.guardrail.except, 'restriction', 'except'), 'active');
    return this.compares(tags) ? on(leaf.column(tags)) : remember(this.excepted, leaf, () => on(leaf));
  }
}

export const toViolations = (found: ReadonlyMap<string, UserSet>, people: People): Violation[] =>
  Array.from(found, ([object, users]) => ({ object, users: people.list(users) })).sort((a, b) =>
    byText(a.object, b.object),
  );

/**
 * The counterexamples of a guardrail, by object, with all held roles active. A row filter excuses nothing. Only those
 * that `keep` keeps count.
 */
export function* violations(
  state: State,
  guardrail: Guardrail,
  at: number,
  keep: UserFilter = (_object, users) => users,
): Task<Violation[]> {
  const engine = engineOf(state);
  const scope = guardrail.scope === undefined ? undefined : engine.locate(guardrail.scope);
  if (guardrail.scope !== undefined && !scope) return [];

  const checker = new GuardrailChecker(sharedEvaluator({ state, at }), guardrail);
  const found = new Map<string, UserSet>();
  const inspect = (context: ResourceContext, leaf: DataObject): void => {
    for (const { name, users } of checker.violationsOn(context, leaf)) {
      const { set } = keep(name, engine.people.list(users));
      if (set) found.set(name, set);
    }
  };
  const covers = coveredBy(guardrail);
  for (const resourceClass of engine.classes(scope)) {
    const { context, objects } = resourceClass;
    const isTagged =
      covers(context) ||
      columnClassesOf(resourceClass).some(({ tags }) => tags.length > 0 && covers(columnOf(context, tags)));
    for (const leaf of isTagged ? objects : NONE) if (!leaf.reads) inspect(context, leaf);
    yield;
  }
  // Any view can read what is guarded, even one that is outside the scope.
  for (const view of viewsIn(state.catalogs)) {
    inspect(requireObject(engine, view.fullName).context, view);
    yield;
  }
  return toViolations(found, engine.people);
}

/** "2 people read 3 objects tagged pii=email in clear." */
export function violationSentence(state: State, { tag, value }: Guardrail, found: readonly Violation[]): string {
  const people = sizeOf(found.reduce((set, { users }) => set | users.set, NOBODY));
  const tagged = nameOf(state.tags, tag) + (value === undefined ? '' : `=${value}`);
  return `${counted(people, 'person reads', 'people read')} ${counted(found.length, 'object')} tagged ${tagged} in clear.`;
}

/** Why a guardrail fails without a counterexample: its scope names nothing, so it would hold whatever the policies say. */
export const missingScope = (state: State, { scope }: Guardrail): string | undefined =>
  scope === undefined || engineOf(state).locate(scope)
    ? undefined
    : `It guards nothing, as its scope does not exist. ${objectNotFound(state, scope)}`;
