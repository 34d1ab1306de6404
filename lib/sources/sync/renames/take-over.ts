/**
 * Restricts each successor as its predecessor was. Tags do that where they can. A scope, a denying grant, or a tag that
 * would also give access cannot be handed on so, and the successor gets a copy of the restriction instead.
 */
import { apply } from '../../../changes/apply';
import { anyBindingMatches, engineOf, inScope, lists, type ResourceContext, type Task } from '../../../engine';
import type { Change } from '../../../model/change';
import type { ObjectDef, PolicyDef } from '../../../model/definitions';
import { describeObject, describePolicy, describeScope } from '../../../model/describe';
import { LIMITS } from '../../../model/limits';
import { groupBy } from '../../../model/maps';
import { columnName, freeName, lineageOf } from '../../../model/names';
import { type Item, tagTextOf } from '../../../model/origins';
import { type State, SYSTEM_ALL, type SystemPolicy } from '../../../model/state';
import { tagsCompared } from '../../../model/subjects';
import { compact, distinct, listed, quote } from '../../../model/values';
import { actionsOf, hasColumns, isDataAction, isLeafType, readActionOf } from '../../../model/vocabulary';
import { type Action, type Privilege, TRAVERSAL_PRIVILEGES } from '../../../model/vocabulary';
import { foldCase, spellingsAmong } from '../../../model/spellings';
import { TAKEN_OVER } from '../gone';
import { successorMark } from '../marks';
import { reconciled, updateOf } from '../reconcile';
import { SyncReport } from '../report';
import { DENYING_GRANT, restrictionName, restrictionsAmong, usesOn } from '../restrictions';
import type { SyncContext } from '../context';
import { hasColumn, type SourceNode, type Tree } from '../tree';
import { DesiredState } from '../desired-state';
import { Successor } from './successor';
import type { Predecessor, PredecessorColumn, Succession } from './succession';

/** The context of a predecessor or of its column, with the successor's column that replaces it. */
interface PredecessorPart {
  readonly context: ResourceContext;
  readonly from: string;
  readonly column?: string;
  readonly isSure?: boolean;
}

/** Pairs columns by id within one table, or else by name. A column whose name has gone pairs with every new one. */
function* columnPairs(
  predecessor: Predecessor,
  { object, added }: Successor,
  node?: SourceNode,
): Generator<[PredecessorColumn, string]> {
  const isSameTable = predecessor.engineId !== undefined && predecessor.engineId === object.engineId;
  const spellingsOf = spellingsAmong(object.columns.map(({ name }) => name));
  const known = new Set(predecessor.columns.map(({ name }) => foldCase(name)));
  const isThere = (name: string): boolean => (node?.hasAllColumns ? hasColumn(node, name) : !added.includes(name));
  const others = object.columns.map(({ name }) => name).filter((name) => !known.has(foldCase(name)) && isThere(name));
  for (const column of predecessor.columns) {
    if (column.tags.length === 0) continue;
    const names =
      isSameTable && column.engineId !== undefined
        ? object.columns.filter(({ engineId }) => engineId === column.engineId).map(({ name }) => name)
        : spellingsOf(column.name);
    for (const name of isSameTable || names.some(isThere) ? names : [...names, ...others]) yield [column, name];
  }
}

/**
 * A source that lists only some columns may leave out a restricted one, whose tags need a place. A leaf that lists none
 * is read whole, and gets the unrestricted ones too so that they stay readable.
 */
function* unlistedColumns(
  { context, columns }: Predecessor,
  { object }: Successor,
  listsNone: boolean,
  at: number,
): Generator<string> {
  if (!hasColumns(object.type)) return;
  const spellingsOf = spellingsAmong(object.columns.map(({ name }) => name));
  const lacking = columns.filter(({ name }) => spellingsOf(name).length === 0);
  const ofAll = restrictionsAmong(context.column().policyGroups, at);
  const restricted = lacking.filter(
    ({ tags }) =>
      tags.length > 0 && restrictionsAmong(context.column(tags).policyGroups, at).some((one) => !ofAll.includes(one)),
  );
  for (const { name } of listsNone && restricted.length > 0 ? lacking : restricted) yield name;
}

const isTagged = ({ context, columns }: Predecessor): boolean =>
  [context.own, ...columns].some(({ tags }) => tags.length > 0);

function* predecessorParts(
  succession: Succession,
  successor: Successor,
  node?: SourceNode,
): Generator<PredecessorPart> {
  if ('column' in succession) {
    const { column, ofColumn } = succession;
    const from = columnName(succession.successor, ofColumn.name);
    return yield { context: successor.context.column(ofColumn.tags), from, column };
  }
  const { of: predecessor, isSure } = succession;
  const { context, fullName: from } = predecessor;
  yield { context, from, isSure };
  if (!hasColumns(context.type) || !hasColumns(successor.object.type)) return;
  yield { context: context.column(), from, column: '', isSure };
  for (const [{ name, tags }, column] of columnPairs(predecessor, successor, node))
    yield { context: context.column(tags), from: columnName(from, name), column, isSure };
}

class TakeOver {
  readonly changes: Change[] = [];
  private readonly copies = new Set<string>();

  constructor(
    private readonly run: SyncContext,
    private readonly state: State,
  ) {}

  add(fullName: string, successions: readonly Succession[], node?: SourceNode): void {
    const located = engineOf(this.state).locate(fullName);
    if (!located) return;
    const successor = new Successor(this.state, located);
    const denied = new Set<string>();
    const before = this.changes.length;
    const predecessors = successions.flatMap((succession) => ('of' in succession ? succession.of : []));
    for (const predecessor of node && !node.hasAllColumns ? predecessors : [])
      for (const name of unlistedColumns(predecessor, successor, located.object.columns.length === 0, this.run.at))
        successor.addColumn(name);
    for (const succession of successions) {
      for (const part of predecessorParts(succession, successor, node))
        for (const policy of restrictionsAmong(part.context.policyGroups, this.run.at))
          this.hand(policy, part, successor);
      if ('of' in succession && isLeafType(successor.object.type)) this.deny(succession.of, successor, denied);
    }
    const isChanged = successor.taken.length + successor.added.length > 0;
    const hasTaken = isChanged || this.changes.length > before;
    const recorded = predecessors.filter((predecessor) => predecessor.isGiven && (hasTaken || isTagged(predecessor)));
    const marks = recorded.map((predecessor) => successorMark(predecessor.fullName));
    if (isChanged || marks.length > 0) this.assign(describeObject(this.state, located.object), successor, marks);
  }

  private hand(old: SystemPolicy, part: PredecessorPart, successor: Successor): void {
    const { context, from, column, isSure } = part;
    const policy = this.state.policies.byId.get(old.id);
    if (!policy || policy.type === 'custom') return;
    const { fullName, type } = successor.object;
    const leafContext = context.type === 'COLUMN' ? (context.parent as ResourceContext) : context;
    // A table and a view are read by different actions.
    const [was, is] = [readActionOf(leafContext.type), readActionOf(type)];
    const action =
      policy.type === 'system_access_control' && was && is && lists(policy, was) && !lists(policy, is) && is;
    const copyName = `${policy.name} on ${fullName}`.slice(0, LIMITS.nameLength - 10);
    const holds = (): boolean =>
      successor
        .contextAt(column)
        .matches.all.some(({ policy: { id, name } }) => (id === policy.id && !action) || name.startsWith(copyName));
    // Without the values that its subjects compare, it would match and hold nobody.
    for (const [at, assignment] of context.assignments.entries()) {
      const place = context.type === 'COLUMN' && at < context.own.tags.length ? column : undefined;
      const isLacking = (value: string): boolean =>
        !successor
          .contextAt(column)
          .assignments.some(({ tag, values }) => tag === assignment.tag && values.includes(value));
      if (tagsCompared(old.subjects).includes(assignment.tag) && assignment.values.some(isLacking))
        successor.take(assignment, from, place);
    }
    if (holds()) return;

    const uses = usesOn(old, context);
    const onColumn = context.type === 'COLUMN' ? context.own.tags : [];
    let isWithheld = false;
    for (const [at, { tag, values }] of context.assignments.entries()) {
      const isOnColumn = at < onColumn.length;
      // The nearest assignments come first, and one further up is needed only if those are not enough.
      if (!isOnColumn && anyBindingMatches(policy, successor.contextAt(column))) break;
      if (!uses.some((use) => use.tag === tag)) continue;
      const named = values.filter((value) => uses.some((use) => use.tag === tag && use.value === value));
      const assignment = { tag, values: named.length > 0 ? named : values };
      if (!successor.take(assignment, from, isOnColumn ? column : undefined)) isWithheld = true;
    }
    const isOutOfReach = isWithheld || action || !inScope(policy.scope, fullName) || leafContext.type !== type;
    if (holds() || !isLeafType(type) || !(isSure || isOutOfReach)) return;
    this.copy(policy, copyName, part, successor, action || undefined);
  }

  private copy(
    policy: SystemPolicy,
    wanted: string,
    part: PredecessorPart,
    successor: Successor,
    action?: Action,
  ): void {
    const { state, run } = this;
    const { fullName } = successor.object;
    const isBound = anyBindingMatches(policy, successor.contextAt(part.column));
    // One that is bound to `system_all` covers every column, and one with the policy's bindings all that it would.
    if (this.copies.has(`${wanted}\0false`) || this.copies.has(`${wanted}\0${isBound}`)) return;
    const name = freeName(wanted, (each) => state.policies.byName.has(each) || this.copies.has(each));
    this.copies.add(name).add(`${wanted}\0${isBound}`);
    const def = describePolicy(state, policy);
    const selector = part.column === undefined ? undefined : { type: 'OBJECT_TYPE', value: 'COLUMN' };
    const content = compact({
      ...(def.content as object),
      scope: describeScope(fullName),
      ...(action && { actions: [action] }),
      // Setting another policy aside can give access.
      ...(!(part.isSure && isBound) && { supersedes: undefined }),
    });
    const value = {
      ...def,
      name,
      comment: `An import copied this from ${quote(policy.name)}, which restricted ${part.from}.`,
      content,
      bindings: isBound ? def.bindings : [compact({ tag: SYSTEM_ALL.name, selector })],
      origins: [{ source: TAKEN_OVER, itself: true }],
    };
    this.changes.push({ op: 'policy.create', value: value as PolicyDef });
    run.report.counts.policies.added++;
    const reason = `It gets the policy ${quote(name)}, a copy of ${restrictionName(policy)} that restricted ${quote(part.from)}.`;
    run.report.notes.push({ kind: 'taken-over', place: fullName, reason });
  }

  /** Copies the denying grants that reached the predecessor and do not reach the successor. */
  private deny({ context, fullName: from }: Predecessor, successor: Successor, denied: Set<string>): void {
    const { type, fullName } = successor.object;
    const data = actionsOf(type).filter(isDataAction);
    const read = readActionOf(context.type);
    const isDenied = (role: number, privilege: Privilege): boolean =>
      successor.context.grants.of(privilege).deny.roles.includes(role);
    for (const privilege of [...TRAVERSAL_PRIVILEGES, ...actionsOf(context.type as typeof type).filter(isDataAction)]) {
      for (const { role, effect } of context.grants.of(privilege).rules) {
        const isTraversal = !isDataAction(privilege);
        if (effect !== 'DENY' || (isTraversal && isDenied(role.id, privilege))) continue;
        const privileges = data
          .filter((action) => isTraversal || action === (privilege === read ? readActionOf(type) : privilege))
          .filter((action) => !isDenied(role.id, action) && !denied.has(`${role.id} ${action}`));
        if (privileges.length === 0) continue;
        for (const action of privileges) denied.add(`${role.id} ${action}`);
        this.changes.push({ op: 'grant.add', role: role.name, type, fullName, effect, privileges });
        const reason = `It takes over ${DENYING_GRANT} from ${quote(from)}.`;
        this.run.report.notes.push({ kind: 'taken-over', place: fullName, reason });
      }
    }
  }

  private assign(old: ObjectDef, { taken, added }: Successor, marks: readonly Item[]): void {
    const { run, state } = this;
    const { fullName: name } = old;
    const desired = new DesiredState();
    for (const { item, from } of taken) desired.add(item, TAKEN_OVER, from);
    for (const mark of marks) desired.add(mark, TAKEN_OVER, name);
    for (const ref of added) desired.add({ list: 'columns', ref }, TAKEN_OVER, name);
    const frame =
      added.length > 0 ? { ...old, columns: [...(old.columns ?? []), ...added.map((name) => ({ name }))] } : old;
    const task = { kind: 'object', name, old, frame, desired, isTakenBack: () => false } as const;
    const update = updateOf(old, reconciled<ObjectDef>({ ...run, state, report: new SyncReport() }, task));
    if (update) this.changes.push({ op: 'object.update', name, ...update });
    run.report.counts.assignments.added += taken.length;
    run.report.counts.columns.added += added.length;
    if (added.length > 0) {
      const reason = `Its source does not list all its columns, so it gets ${listed(added.map(quote), 3)} from what it may replace.`;
      run.report.notes.push({ kind: 'taken-over', place: name, reason });
    }
    for (const [column, entries] of groupBy(taken, ({ item }) => item.column)) {
      const place = column === undefined ? name : columnName(name, column);
      const tags = listed(distinct(entries.map(({ item }) => quote(tagTextOf(item)))));
      const others = distinct(entries.map(({ from }) => from)).filter((from) => from !== place);
      const from = others.length > 0 ? `from ${listed(others.map(quote), 3)}` : 'as it had before';
      const reason = `It takes ${tags} ${from}, until a person removes ${entries.length > 1 ? 'them' : 'it'}.`;
      run.report.notes.push({ kind: 'taken-over', place, reason });
    }
  }
}

/** The changes to `after`, the state that the import leaves otherwise. */
export function* takeOver(
  run: SyncContext,
  { nodes }: Tree,
  after: State,
  successions: readonly Succession[],
): Task<Change[]> {
  const levels = groupBy(successions, ({ successor }) => lineageOf(successor).length);
  let [state, changes, last]: [State, Change[], Change[]] = [after, [], []];
  // Outermost first, so that a leaf inherits what its schema has taken.
  for (const [, level] of [...levels].sort(([a], [b]) => a - b)) {
    if (last.length > 0) state = apply(state, last);
    const takingOver = new TakeOver(run, state);
    for (const [name, own] of groupBy(level, ({ successor }) => successor)) {
      takingOver.add(name, own, nodes.get(name));
      yield;
    }
    last = takingOver.changes;
    changes = changes.concat(last);
  }
  return changes;
}
