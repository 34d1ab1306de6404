/** Where no id tells: which new objects and columns may be ones that have gone. */
import { append, engineOf, remember, type Task } from '../../../engine';
import type { Place } from '../../../engine/site';
import { NONE } from '../../../engine/support';
import type { Dropped } from '../../../model/dropped';
import { lineageOf, shortName } from '../../../model/names';
import { claimsOf, giversOf, ITSELF } from '../../../model/origins';
import type { DataObject, State } from '../../../model/state';
import { walk } from '../../../model/tree';
import { hasColumns } from '../../../model/vocabulary';
import { foldCase } from '../../spellings';
import { isOurs } from '../gone';
import type { Pass } from '../pass';
import type { Run } from '../run';
import type { Node } from '../tree';
import { isAlike, likesAmong } from './likeness';
import { type Former, type FormerColumn, formerOf, type Succession } from './succession';

type DroppedColumn = FormerColumn & Pick<Dropped, 'isRenamed'>;

/** What was dropped before this import. Names are looked up in any letter case, as an import matches them. */
class Memory {
  readonly objects = new Map<string, Dropped>();
  private readonly columns = new Map<string, DroppedColumn[]>();

  constructor(
    private readonly state: State,
    dropped: readonly Dropped[],
  ) {
    for (const entry of dropped) {
      const { fullName, type, tags, isRenamed } = entry;
      if (type !== 'COLUMN') this.objects.set(foldCase(fullName), entry);
      else if (tags.length > 0)
        append(this.columns, foldCase(lineageOf(fullName).at(-1) ?? ''), {
          name: shortName(fullName),
          tags,
          isRenamed,
        });
    }
  }

  columnsOf(leaf: string): readonly DroppedColumn[] {
    return (this.columns.size > 0 && this.columns.get(foldCase(leaf))) || NONE;
  }

  /** The object as today's rules would see it, in schemas that may have been dropped with it. */
  revived({ fullName, type, tags, columns }: Dropped): Former {
    const engine = engineOf(this.state);
    let place: Place = engine.root;
    for (const [depth, name] of lineageOf(fullName).slice(0, -1).entries()) {
      const own = this.objects.get(foldCase(name))?.tags ?? NONE;
      const traits = {
        type: depth === 0 ? 'CATALOG' : 'SCHEMA',
        fullName: name,
        tags: own,
        owners: NONE,
        in: NONE,
      } as const;
      place = engine.locate(name)?.site ?? place.child(traits);
    }
    return { fullName, columns, site: place.child({ type, fullName, tags, owners: NONE, in: NONE }) };
  }
}

/** A sheet or a person may have named a thing before the source that lists it does. */
const isNewTo = ({ wishes }: Node, givers: readonly string[]): boolean =>
  !wishes.list.some(({ item, source, isPassing }) => item === ITSELF && !isPassing && givers.includes(source));

function* columnSuccessions(run: Run, node: Node, memory: Memory): Generator<Succession> {
  const { fullName: heir, existing, columns } = node;
  const remembered = memory.columnsOf(heir);
  const missing = node.isListed
    ? existing?.columns.filter(({ name, tags }) => tags.length > 0 && !columns.has(name))
    : [];
  if (remembered.length === 0 && !missing?.length) return;
  const claims = claimsOf(existing?.origins);
  const own = new Set(existing?.columns.map(({ name }) => name));
  const idsTell = node.engineId !== undefined && node.engineId === existing?.engineId;
  const gone = [
    ...(missing ?? []).filter(({ name }) => node.hasAllColumns || isOurs(run, { list: 'columns', ref: name }, claims)),
    ...remembered.filter(({ isRenamed }) => !isRenamed),
  ].filter(({ name }) => !idsTell && !columns.has(name));
  const wasListed = isOurs(run, ITSELF, claims);
  for (const [column, { isListed }] of columns) {
    const back = own.has(column) ? [] : remembered.filter(({ name }) => foldCase(name) === foldCase(column));
    const isNew = !own.has(column) || (wasListed && isNewTo(node, giversOf({ list: 'columns', ref: column }, claims)));
    for (const ofColumn of isNew && isListed && existing ? [...back, ...gone] : back) yield { heir, column, ofColumn };
  }
}

/** The tables and views that the sources no longer have. A database's word counts also for those that it did not give. */
function* leavesGone({ run, tree }: Pass): Task<DataObject[]> {
  const gone: DataObject[] = [];
  for (const catalog of run.state.catalogs.values()) {
    const isWhole = tree.nodes.get(catalog.fullName)?.isExact;
    for (const leaf of walk(catalog.children)) {
      if (!hasColumns(leaf.type) || tree.nodes.has(leaf.fullName) || tree.isUnread(leaf.fullName)) continue;
      if (isWhole || isOurs(run, ITSELF, claimsOf(leaf.origins))) gone.push(leaf);
      yield;
    }
  }
  return gone;
}

/** The leaves that are new to a source that lists them, each with the leaves that have gone and whose columns it has. */
function* leafSuccessions(pass: Pass, memory: Memory): Task<Succession[]> {
  const { run, tree } = pass;
  const arrivals = [...tree.nodes.values()].filter(
    (node) =>
      node.isListed &&
      node.columns.size > 0 &&
      isNewTo(node, node.existing?.origins?.map(({ source }) => source) ?? []),
  );
  if (arrivals.length === 0) return [];
  const dropped = [...memory.objects.values()].filter(
    ({ fullName, isRenamed }) =>
      !isRenamed && tree.nodes.has(lineageOf(fullName)[0] ?? '') && !tree.nodes.has(fullName),
  );
  const formers = [
    ...(yield* leavesGone(pass)).map((leaf) => formerOf(run.state, leaf)),
    ...dropped.map((entry) => memory.revived(entry)),
  ];
  if (formers.length === 0) return [];
  const namesakes = new Map<string, Former[]>();
  for (const former of formers) append(namesakes, shortName(former.fullName), former);
  const likesOf = likesAmong(formers);
  const known = new Map<string, Former[]>();
  const successions: Succession[] = [];
  for (const { fullName: heir, columns, existing } of arrivals) {
    // A leaf that was here beside another has not replaced it, unless this source gave the other and not it.
    const isRival = ({ fullName }: Former): boolean => !existing || wasGiven(run, fullName);
    const names = [...columns.keys()];
    // When a schema is renamed, tables that are all alike still have their names.
    const named = namesakes.get(shortName(heir))?.filter((former) => isAlike(former.columns, names) && isRival(former));
    const likes = named?.length
      ? unlikeInRules(named)
      : remember(known, `${!existing}\0${names.join('\0')}`, () => unlikeInRules(likesOf(names).filter(isRival)));
    for (const of of likes) successions.push({ heir, of });
    yield;
  }
  return successions;
}

/** Of thousands of daily tables, those few that each have a rule, on themselves or a column, that the ones before lack. */
function unlikeInRules(formers: readonly Former[]): Former[] {
  const seen = new Map<object, Set<string>>();
  const isNew = (rules: object, where = ''): boolean => {
    const places = remember(seen, rules, () => new Set());
    return places.size < places.add(where).size;
  };
  return formers.filter(({ site, columns }) =>
    [
      isNew(site.grants),
      isNew(site.blocs),
      isNew(site.kindOf().blocs),
      ...columns.map(({ name, tags }) => tags.length > 0 && isNew(site.kindOf(tags).blocs, name)),
    ].includes(true),
  );
}

const wasGiven = (run: Run, fullName: string): boolean =>
  isOurs(run, ITSELF, claimsOf(engineOf(run.state).locate(fullName)?.object.origins));

export function* guessedSuccessions(pass: Pass, dropped: readonly Dropped[] = []): Task<Succession[]> {
  const { run, tree } = pass;
  const { state } = run;
  const memory = new Memory(state, dropped);
  const successions = yield* leafSuccessions(pass, memory);
  const renamedFrom = new Map<string, DataObject>();
  for (const object of walk(state.catalogs)) if (object.originalName) renamedFrom.set(object.originalName, object);

  for (const node of tree.nodes.values()) {
    const { fullName: heir, existing } = node;
    for (const succession of columnSuccessions(run, node, memory)) successions.push(succession);
    if (existing) continue;
    const entry = memory.objects.size > 0 ? memory.objects.get(foldCase(heir)) : undefined;
    if (entry) successions.push({ heir, of: memory.revived(entry) });
    // The scopes and the denying grants that named it have followed the leaf that had this name.
    const renamed = renamedFrom.get(heir);
    if (renamed) successions.push({ heir, of: formerOf(state, renamed) });
    yield;
  }
  for (const { part, whole } of tree.partitions) successions.push({ heir: part.fullName, of: formerOf(state, whole) });
  return successions;
}
