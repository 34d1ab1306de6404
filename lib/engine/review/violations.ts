import { NONE, remember } from '../../model/maps';
import { byText, columnName } from '../../model/names';
import { type Column, type DataObject, type Guardrail, nameOf, type State } from '../../model/state';
import { counted } from '../../model/values';
import { type Action, isLeafType } from '../../model/vocabulary';
import { engineOf, type Target } from '../engine';
import { Closure } from '../lineage/closure';
import { viewsIn } from '../lineage/graph';
import { sourcesOf } from '../lineage/sources';
import { ObjectJudge } from '../object-judge';
import type { People } from '../people';
import { actionOn, inScope, requireObject } from '../request';
import type { Site } from '../site';
import type { Task } from '../task';
import { both, either, minus, NOBODY, sizeOf, type UserList, type UserSet } from '../user-set';
import { standing } from '../votes';
import { type Guarded, guardedBy, type GuardedPart } from './guarded';
import { Reader } from './reader';

/** Each of these users reads this leaf or column in clear, and is no exception. */
export interface Violation {
  readonly object: string;
  readonly users: UserList;
}

/** A violation on one leaf: of one column, or else of the leaf as a whole. */
export interface Breach {
  readonly column?: Column;
  readonly users: UserSet;
}

export const breachName = ({ fullName }: DataObject, { column }: Breach): string =>
  column ? columnName(fullName, column.name) : fullName;

/** Holds one guardrail against the leaves of one state. */
export class Inspector {
  private readonly excepted = new Map<Site, UserSet>();
  /** Those to whom a view passes on something guarded, if they may read it. */
  private readonly passedOn: Closure<UserSet>;

  constructor(
    private readonly reader: Reader,
    private readonly guardrail: Guardrail,
    private readonly guarded: Guarded = guardedBy(guardrail),
  ) {
    this.passedOn = new Closure(reader.judge.engine, (view) => this.passedOnBy(view), either);
  }

  /** One for the leaf, if it is guarded as a whole or reads something guarded, and one for each other guarded column. */
  breaches(site: Site, leaf: DataObject): Breach[] {
    if (!isLeafType(leaf.type)) return [];
    const part = this.guarded({ site, object: leaf });
    const found: Breach[] = [
      { users: this.offendersOn(site, leaf, part) },
      ...(part === 'whole' ? NONE : part).map((column) => ({
        column,
        users: this.offendersOn(site, leaf, part, column),
      })),
    ];
    return found.filter(({ users }) => users !== NOBODY);
  }

  /** Those who violate it on this column, or else on the leaf as a whole. */
  offenders({ site, object }: Target, column?: Column): UserSet {
    return this.offendersOn(site, object, this.guarded({ site, object }), column);
  }

  private offendersOn(site: Site, leaf: DataObject, part: GuardedPart, column?: Column): UserSet {
    const isGuarded = part === 'whole' || (!!column && part.includes(column));
    const passed = leaf.reads && !column ? this.passedOn.of({ site, object: leaf }) : NOBODY;
    if (!isGuarded && !passed) return NOBODY;
    const read = this.reader.read(site, leaf);
    const suspects = either(
      both(read.allowed, passed),
      isGuarded ? minus(read.allowed, this.exceptedOn(site)) : NOBODY,
    );
    if (suspects === NOBODY || leaf.columns.length === 0) return suspects;
    let users = NOBODY;
    for (const one of column ? [column] : leaf.columns) {
      users |= suspects & read.inClear(one);
      if (users === suspects) break;
    }
    return users;
  }

  /**
   * Where a deny or a mask stands on the source, the view is refused, or a person has reviewed it. A column is taken to be
   * passed on unless the view masks or hides its own column of that name. Exceptions are those on the source.
   */
  private passedOnBy({ site, object: view }: Target): UserSet {
    const { judge } = this.reader;
    const obscuredOn = (leaf: Site, action: Action, tags: Column['tags']): UserSet =>
      judge.column(leaf.kindOf(tags), { action, votes: judge.votesOn(leaf, action) }).obscured;
    let users = NOBODY;
    for (const source of sourcesOf(judge.engine, view)) {
      const part = this.guarded(source);
      if (part !== 'whole' && part.length === 0) continue;
      const denies = judge.votesOn(source.site, source.action).filter(({ match }) => match.reading !== 'allow');
      const open = minus(judge.crowd.all, either(standing(denies), this.exceptedOn(source.site)));
      if (source.columns.length === 0) users = either(users, open);
      for (const { name, tags } of source.columns) {
        if (part !== 'whole' && !part.some((column) => column.name === name)) continue;
        const twin = view.columns.find((column) => column.name === name);
        const covered = twin ? obscuredOn(site, actionOn({ site, object: view }), twin.tags) : NOBODY;
        users = either(users, minus(open, either(obscuredOn(source.site, source.action, tags), covered)));
      }
    }
    return users;
  }

  private exceptedOn(site: Site): UserSet {
    const { crowd } = this.reader.judge;
    return remember(this.excepted, site, () => crowd.members(site.partyOf(this.guardrail.except), 'active'));
  }
}

export const toViolations = (found: ReadonlyMap<string, UserSet>, people: People): Violation[] =>
  Array.from(found, ([object, users]) => ({ object, users: people.list(users) })).sort((a, b) =>
    byText(a.object, b.object),
  );

/** Every counterexample of a guardrail, by object, with all held roles active. A row filter excuses nothing. */
export function* violations(state: State, guardrail: Guardrail, at: number): Task<Violation[]> {
  const engine = engineOf(state);
  const scope = guardrail.scope === undefined ? undefined : engine.locate(guardrail.scope);
  if (guardrail.scope !== undefined && !scope) return [];

  const inspector = new Inspector(new Reader(new ObjectJudge(engine, engine.people, at)), guardrail);
  const found = new Map<string, UserSet>();
  const inspect = (site: Site, leaf: DataObject): void => {
    for (const breach of inspector.breaches(site, leaf)) found.set(breachName(leaf, breach), breach.users);
  };
  for (const { site, objects } of engine.cohorts(scope)) {
    for (const leaf of objects) inspect(site, leaf);
    yield;
  }
  // A view outside the scope can read what is inside it.
  for (const view of viewsIn(state.catalogs)) {
    if (!inScope(guardrail.scope, view.fullName)) inspect(requireObject(engine, view.fullName).site, view);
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
