import { byText, columnName } from '../../model/names';
import { type Binding, type Column, type DataObject, type Guardrail, nameOf, type State } from '../../model/state';
import { counted } from '../../model/values';
import { isLeafType } from '../../model/vocabulary';
import { engineOf } from '../engine';
import { Judge } from '../judge';
import type { People } from '../people';
import { inScope } from '../request';
import { bindingMatches, columnOf, type Tagged } from '../selector';
import type { Site } from '../site';
import { remember, type Task } from '../support';
import { minus, NOBODY, sizeOf, type UserList, type UserSet } from '../user-set';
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
  private readonly binding: Binding;
  private readonly excepted = new Map<Site, UserSet>();

  constructor(
    private readonly reader: Reader,
    private readonly guardrail: Guardrail,
  ) {
    const { tag, value } = guardrail;
    this.binding = { tag, selector: value === undefined ? { type: 'ALL_VALUES' } : { type: 'TAG_VALUE', value } };
  }

  /** The leaf once, if the tag is on its own chain. Otherwise each column that has the tag. */
  breaches(site: Site, leaf: DataObject): Breach[] {
    if (!isLeafType(leaf.type)) return [];
    const found: Breach[] = this.covers(site)
      ? [{ users: this.offenders(site, leaf) }]
      : leaf.columns
          .filter(({ tags }) => tags.some(({ tag }) => tag === this.guardrail.tag))
          .map((column) => ({ column, users: this.offenders(site, leaf, column) }));
    return found.filter(({ users }) => users !== NOBODY);
  }

  /** Those who violate it on this column, or else on the leaf as a whole. */
  offenders(site: Site, leaf: DataObject, column?: Column): UserSet {
    const { scope, except } = this.guardrail;
    if (!inScope(scope, leaf.fullName) || !this.covers(column ? columnOf(site, column.tags) : site)) return NOBODY;
    const read = this.reader.read(site, leaf);
    const excepted = remember(this.excepted, site, () =>
      this.reader.judge.crowd.members(site.partyOf(except), 'active'),
    );
    const suspects = minus(read.allowed, excepted);
    if (suspects === NOBODY || leaf.columns.length === 0) return suspects;
    let users = NOBODY;
    for (const one of column ? [column] : leaf.columns) {
      users |= suspects & read.inClear(one);
      if (users === suspects) break;
    }
    return users;
  }

  /** As a restriction reads a tag, so that re-tagging a child hides nothing. */
  private covers(object: Tagged): boolean {
    return bindingMatches(this.binding, object, 'restriction');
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

  const inspector = new Inspector(new Reader(new Judge(engine.people, at)), guardrail);
  const found = new Map<string, UserSet>();
  for (const { site, objects } of engine.cohorts(scope)) {
    for (const leaf of objects) {
      for (const breach of inspector.breaches(site, leaf)) found.set(breachName(leaf, breach), breach.users);
    }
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
