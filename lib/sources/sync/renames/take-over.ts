/**
 * Has each heir restricted as what it replaces was. Tags do that where they can. A scope, a denying grant, or a tag that
 * would also give access cannot be handed on so, and the heir gets a copy of the restriction instead.
 */
import { apply } from '../../../changes/apply';
import { anyBindingMatches, engineOf, inScope, lists, type Site, type Task } from '../../../engine';
import type { Change } from '../../../model/change';
import type { ObjectDef, PolicyDef } from '../../../model/definitions';
import { describeObject, describePolicy, describeScope } from '../../../model/describe';
import { LIMITS } from '../../../model/limits';
import { append, remember } from '../../../model/maps';
import { columnName, freeName, lineageOf } from '../../../model/names';
import { type Item, tagTextOf } from '../../../model/origins';
import { type State, SYSTEM_ALL, type SystemPolicy } from '../../../model/state';
import { compact, distinct, listed, quote } from '../../../model/values';
import { actionsOf, hasColumns, isDataAction, isLeafType, readActionOf } from '../../../model/vocabulary';
import { type Action, TRAVERSAL_PRIVILEGES } from '../../../model/vocabulary';
import { foldCase, spellingsAmong } from '../../spellings';
import { TAKEN_OVER } from '../gone';
import { successorMark } from '../marks';
import { reconciled, updateOf } from '../reconcile';
import { Report } from '../report';
import { DENYING_GRANT, restrictionName, restrictionsAmong, usesOn } from '../restrictions';
import type { Run } from '../run';
import { hasColumn, type Node, type Tree } from '../tree';
import { Wishes } from '../wishes';
import { Heir } from './heir';
import type { Former, FormerColumn, Succession } from './succession';

/** A site that something had, and the column of the heir that stands for it. */
interface Counterpart {
  readonly site: Site;
  readonly from: string;
  readonly column?: string;
  readonly isSure?: boolean;
}

/** By id within one table, else by name. A column whose name has gone may be any of those that are new. */
function* columnPairs(former: Former, { object, added }: Heir, node?: Node): Generator<[FormerColumn, string]> {
  const isSameTable = former.engineId !== undefined && former.engineId === object.engineId;
  const spellingsOf = spellingsAmong(object.columns.map(({ name }) => name));
  const known = new Set(former.columns.map(({ name }) => foldCase(name)));
  const isThere = (name: string): boolean => (node?.hasAllColumns ? hasColumn(node, name) : !added.includes(name));
  const others = object.columns.map(({ name }) => name).filter((name) => !known.has(foldCase(name)) && isThere(name));
  for (const column of former.columns) {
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
  { site, columns }: Former,
  { object }: Heir,
  listsNone: boolean,
  at: number,
): Generator<string> {
  if (!hasColumns(object.type)) return;
  const spellingsOf = spellingsAmong(object.columns.map(({ name }) => name));
  const lacking = columns.filter(({ name }) => spellingsOf(name).length === 0);
  const ofAll = restrictionsAmong(site.column().blocs, at);
  const restricted = lacking.filter(
    ({ tags }) => tags.length > 0 && restrictionsAmong(site.column(tags).blocs, at).some((one) => !ofAll.includes(one)),
  );
  for (const { name } of listsNone && restricted.length > 0 ? lacking : restricted) yield name;
}

const isTagged = ({ site, columns }: Former): boolean => [site.own, ...columns].some(({ tags }) => tags.length > 0);

function* counterparts(succession: Succession, heir: Heir, node?: Node): Generator<Counterpart> {
  if ('column' in succession) {
    const { column, ofColumn } = succession;
    return yield { site: heir.site.column(ofColumn.tags), from: columnName(succession.heir, ofColumn.name), column };
  }
  const { of: former, isSure } = succession;
  const { site, fullName: from } = former;
  yield { site, from, isSure };
  if (!hasColumns(site.type) || !hasColumns(heir.object.type)) return;
  yield { site: site.column(), from, column: '', isSure };
  for (const [{ name, tags }, column] of columnPairs(former, heir, node))
    yield { site: site.column(tags), from: columnName(from, name), column, isSure };
}

class Taking {
  readonly changes: Change[] = [];
  private readonly copies = new Set<string>();

  constructor(
    private readonly run: Run,
    private readonly state: State,
  ) {}

  add(fullName: string, successions: readonly Succession[], node?: Node): void {
    const located = engineOf(this.state).locate(fullName);
    if (!located) return;
    const heir = new Heir(this.state, located);
    const denied = new Set<string>();
    const before = this.changes.length;
    const leaves = successions.filter((succession) => 'of' in succession);
    for (const { of: former } of node && !node.hasAllColumns ? leaves : [])
      for (const name of unlistedColumns(former, heir, located.object.columns.length === 0, this.run.at))
        heir.addColumn(name);
    for (const succession of successions) {
      for (const counterpart of counterparts(succession, heir, node))
        for (const policy of restrictionsAmong(counterpart.site.blocs, this.run.at))
          this.hand(policy, counterpart, heir);
      if ('of' in succession && isLeafType(heir.object.type)) this.deny(succession.of, heir, denied);
    }
    const isChanged = heir.taken.length + heir.added.length > 0;
    const hasTaken = isChanged || this.changes.length > before;
    const marks = leaves
      .filter(({ of: former, isRecorded }) => isRecorded && (hasTaken || isTagged(former)))
      .map(({ of: former }) => successorMark(former.fullName));
    if (isChanged || marks.length > 0) this.assign(describeObject(this.state, located.object), heir, marks);
  }

  private hand(old: SystemPolicy, counterpart: Counterpart, heir: Heir): void {
    const { site, from, column, isSure } = counterpart;
    const policy = this.state.policies.byId.get(old.id);
    if (!policy || policy.type === 'custom') return;
    const { fullName, type } = heir.object;
    const leafSite = site.type === 'COLUMN' ? (site.parent as Site) : site;
    // A table and a view are read by different actions.
    const [was, is] = [readActionOf(leafSite.type), readActionOf(type)];
    const action =
      policy.type === 'system_access_control' && was && is && lists(policy, was) && !lists(policy, is) && is;
    const copyName = `${policy.name} on ${fullName}`.slice(0, LIMITS.nameLength - 10);
    const holds = (): boolean =>
      heir
        .siteAt(column)
        .matches.all.some(({ policy: { id, name } }) => (id === policy.id && !action) || name.startsWith(copyName));
    if (holds()) return;

    const uses = usesOn(old, site);
    const onColumn = site.type === 'COLUMN' ? site.own.tags : [];
    let isWithheld = false;
    for (const [at, { tag, values }] of site.assignments.entries()) {
      const isOnColumn = at < onColumn.length;
      // The nearest assignments come first, and one further up is needed only if those are not enough.
      if (!isOnColumn && anyBindingMatches(policy, heir.siteAt(column))) break;
      if (!uses.some((use) => use.tag === tag)) continue;
      const named = values.filter((value) => uses.some((use) => use.tag === tag && use.value === value));
      const assignment = { tag, values: named.length > 0 ? named : values };
      if (!heir.take(assignment, from, isOnColumn ? column : undefined)) isWithheld = true;
    }
    const isOutOfReach = isWithheld || action || !inScope(policy.scope, fullName) || leafSite.type !== type;
    if (holds() || !isLeafType(type) || !(isSure || isOutOfReach)) return;
    this.copy(policy, copyName, counterpart, heir, action || undefined);
  }

  private copy(policy: SystemPolicy, wanted: string, counterpart: Counterpart, heir: Heir, action?: Action): void {
    const { state, run } = this;
    const { fullName } = heir.object;
    const isBound = anyBindingMatches(policy, heir.siteAt(counterpart.column));
    // One that is bound to `system_all` covers every column, and one with the policy's bindings all that it would.
    if (this.copies.has(`${wanted}\0false`) || this.copies.has(`${wanted}\0${isBound}`)) return;
    const name = freeName(wanted, (each) => state.policies.byName.has(each) || this.copies.has(each));
    this.copies.add(name).add(`${wanted}\0${isBound}`);
    const def = describePolicy(state, policy);
    const selector = counterpart.column === undefined ? undefined : { type: 'OBJECT_TYPE', value: 'COLUMN' };
    const content = compact({
      ...(def.content as object),
      scope: describeScope(fullName),
      ...(action && { actions: [action] }),
      // Setting another policy aside can give access.
      ...(!(counterpart.isSure && isBound) && { supersedes: undefined }),
    });
    const value = {
      ...def,
      name,
      comment: `An import copied this from ${quote(policy.name)}, which restricted ${counterpart.from}.`,
      content,
      bindings: isBound ? def.bindings : [compact({ tag: SYSTEM_ALL.name, selector })],
      origins: [{ source: TAKEN_OVER, itself: true }],
    };
    this.changes.push({ op: 'policy.create', value: value as PolicyDef });
    run.report.counts.policies.added++;
    const reason = `It gets the policy ${quote(name)}, a copy of ${restrictionName(policy)} that restricted ${quote(counterpart.from)}.`;
    run.report.notes.push({ kind: 'taken-over', place: fullName, reason });
  }

  /** The denying grants that reached the former leaf and do not reach this one. */
  private deny({ site, fullName: from }: Former, { site: own, object }: Heir, denied: Set<string>): void {
    const { type, fullName } = object;
    const data = actionsOf(type).filter(isDataAction);
    const read = readActionOf(site.type);
    const isDenied = (role: number, privilege: Parameters<Site['grants']['of']>[0]): boolean =>
      own.grants.of(privilege).deny.roles.includes(role);
    for (const privilege of [...TRAVERSAL_PRIVILEGES, ...actionsOf(site.type as typeof type).filter(isDataAction)]) {
      for (const { role, effect } of site.grants.of(privilege).rules) {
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

  private assign(old: ObjectDef, { taken, added }: Heir, marks: readonly Item[]): void {
    const { run, state } = this;
    const { fullName: name } = old;
    const wishes = new Wishes();
    const byPlace = new Map<string, Heir['taken']>();
    for (const entry of taken) {
      const { item, from } = entry;
      wishes.add(item, TAKEN_OVER, from);
      append(byPlace, item.column === undefined ? name : columnName(name, item.column), entry);
    }
    for (const mark of marks) wishes.add(mark, TAKEN_OVER, name);
    for (const ref of added) wishes.add({ list: 'columns', ref }, TAKEN_OVER, name);
    const frame =
      added.length > 0 ? { ...old, columns: [...(old.columns ?? []), ...added.map((name) => ({ name }))] } : old;
    const task = { kind: 'object', name, old, frame, wishes, isTakenBack: () => false } as const;
    const update = updateOf(old, reconciled<ObjectDef>({ ...run, state, report: new Report([]) }, task));
    if (update) this.changes.push({ op: 'object.update', name, ...update });
    run.report.counts.assignments.added += taken.length;
    run.report.counts.columns.added += added.length;
    if (added.length > 0) {
      const reason = `Its source does not list all its columns, so it gets ${listed(added.map(quote), 3)} from what it may replace.`;
      run.report.notes.push({ kind: 'taken-over', place: name, reason });
    }
    for (const [place, entries] of byPlace) {
      const tags = listed(distinct(entries.map(({ item }) => quote(tagTextOf(item)))));
      const others = distinct(entries.map(({ from }) => from)).filter((from) => from !== place);
      const from = others.length > 0 ? `from ${listed(others.map(quote), 3)}` : 'as it had before';
      const reason = `It takes ${tags} ${from}, until a person removes ${entries.length > 1 ? 'them' : 'it'}.`;
      run.report.notes.push({ kind: 'taken-over', place, reason });
    }
  }
}

/** The changes to `after`, the state that the import leaves otherwise. */
export function* takeOver(run: Run, { nodes }: Tree, after: State, successions: readonly Succession[]): Task<Change[]> {
  const levels = new Map<number, Map<string, Succession[]>>();
  for (const succession of successions) {
    const heirs = remember(levels, lineageOf(succession.heir).length, () => new Map());
    append(heirs, succession.heir, succession);
  }
  let [state, changes, last]: [State, Change[], Change[]] = [after, [], []];
  // Outermost first, so that a leaf inherits what its schema has taken.
  for (const [, heirs] of [...levels].sort(([a], [b]) => a - b)) {
    if (last.length > 0) state = apply(state, last);
    const taking = new Taking(run, state);
    for (const [name, own] of heirs) {
      taking.add(name, own, nodes.get(name));
      yield;
    }
    last = taking.changes;
    changes = changes.concat(last);
  }
  return changes;
}
