/** Guardrails and risks by brute force: one reference decision for each user and each leaf or column. */
import {
  chainOf,
  decide,
  formerName,
  formerSelf,
  isIn,
  LEAVES,
  matches,
  personOf,
  readThrough,
  rulesFor,
} from './reference';
import { normalSql } from './reference-sql';

const leavesOf = (world) => world.objects.filter(({ type }) => LEAVES[type]);
const columnChain = (world, leaf, column) => [{ type: 'COLUMN', tags: column.tags }, ...chainOf(world, leaf)];

function readOf(world, user, leaf, at) {
  const decision = decide(world, { user, action: LEAVES[leaf.type][0], object: leaf.fullName, at });
  const isClear = ({ name }) => decision.allowed && !decision.hidden.includes(name) && !(name in decision.masks);
  return { ...decision, isClear };
}

const formerColumn = (old, column) => old?.columns?.find(({ name }) => name === formerName(column));

/** Whether a guardrail's tag and scope take in a leaf, or one column of it. */
function guards(world, { tag, value, scope }, leaf, column?) {
  const selector = value === undefined ? { type: 'ALL_VALUES' } : { type: 'TAG_VALUE', value };
  const chain = column ? columnChain(world, leaf, column) : chainOf(world, leaf);
  return matches({ enabled: true, content: { scope }, bindings: [{ tag, selector }] }, chain, false);
}

/** The same, also for what was guarded in the world before. A leaf that stops listing a guarded column counts whole. */
function guardsOrGuarded(world, guardrail, before, leaf, column?) {
  const old = before && formerSelf(before.world, leaf);
  const was = (part?) => guards(before.world, before.guardrail, old, part);
  if (guards(world, guardrail, leaf, column)) return true;
  if (!old) return false;
  if (was() || (!leaf.columns?.length && old.columns?.some(was))) return true;
  return Boolean(column && formerColumn(old, column) && was(formerColumn(old, column)));
}

/**
 * Lines of "user object". With `columnsToo`, also the columns behind a leaf that is reported whole. `before` is the world
 * before a write, with the guardrail as it stood there.
 */
export function bruteForceViolations(world, guardrail, at, { columnsToo = false, before = undefined } = {}) {
  const covers = (leaf, column?) => guardsOrGuarded(world, guardrail, before, leaf, column);
  const lines = [];
  for (const user of world.users) {
    const me = personOf(world, user, undefined);
    const isExcepted = (leaf, column?) =>
      isIn(
        world,
        me,
        guardrail.except ?? {},
        column ? columnChain(world, leaf, column) : chainOf(world, leaf),
        me.held,
      );
    const { denies, masks } = rulesFor(world, me, at);
    const isDenied = (leaf) => denies(chainOf(world, leaf), LEAVES[leaf.type][0]).length > 0;
    const isObscured = (leaf, column) => {
      const chain = columnChain(world, leaf, column);
      return denies(chain, LEAVES[leaf.type][0], chain.slice(1)).length + masks(chain).length > 0;
    };
    const passesOn = ({ view, source, column, chain, policies }) => {
      const listed = source.columns?.find(({ name }) => name === column);
      if (chain[0].type !== 'COLUMN' && (source.type === 'TABLE' || source.type === 'VIEW')) return false;
      if (!covers(source, listed) || isExcepted(source, listed) || policies.length > 0 || isDenied(source))
        return false;
      return !view.columns.some((own) => own.name === column && isObscured(view, own));
    };
    for (const leaf of leavesOf(world)) {
      const [columns, read] = [leaf.columns ?? [], readOf(world, user.name, leaf, at)];
      if (!read.allowed) continue;
      const isPassed = readThrough(world, me, at, leaf).some(passesOn);
      const breaks = (column?) => isPassed || (covers(leaf) && !isExcepted(leaf, column));
      if (columns.length === 0 ? breaks() : columns.some((column) => breaks(column) && read.isClear(column)))
        lines.push(`${user.name} ${leaf.fullName}`);
      if (covers(leaf) && !columnsToo) continue;
      const bare = columns.filter(
        (column) => covers(leaf, column) && !isExcepted(leaf, column) && read.isClear(column),
      );
      lines.push(...bare.map(({ name }) => `${user.name} ${leaf.fullName}.${name}`));
    }
  }
  return lines.sort();
}

/** Lines of "user column". */
export function bruteForceNewColumns(before, after, at) {
  return leavesOf(after)
    .filter((leaf) => formerSelf(before, leaf))
    .flatMap((leaf) =>
      after.users.flatMap(({ name: user }) =>
        (leaf.columns ?? [])
          .filter((column) => !formerColumn(formerSelf(before, leaf), column))
          .filter((column) => readOf(after, user, leaf, at).isClear(column))
          .map(({ name }) => `${user} ${leaf.fullName}.${name}`),
      ),
    )
    .sort();
}

function isProtected(world, leaf, column) {
  const own = column.tags.map((text) => text.split('=')[0]);
  const named = (binding) => own.some((tag) => binding.tag === tag || JSON.stringify(binding).includes(`Tags.${tag}`));
  return world.policies
    .filter(
      ({ content }) => content.mask || (content.effect === 'DENY' && content.actions.includes(LEAVES[leaf.type][0])),
    )
    .some((policy) =>
      matches({ ...policy, bindings: policy.bindings.filter(named) }, columnChain(world, leaf, column), false),
    );
}

/** Whether the column is masked or hidden, and the mask of another column names it. */
function isInferable(read, { name }) {
  const names = ([masked, { expression = '' }]) =>
    masked !== name &&
    new RegExp(`"${name}"|(?<!")\\b${name.replace(/\w/g, (c) => `[${c.toLowerCase()}${c.toUpperCase()}]`)}\\b`).test(
      expression.replace(/'[^']*'/g, ''),
    );
  return read.allowed && !read.isClear({ name }) && Object.entries(read.masks).some(names);
}

/** Whether a row passes a decision's filter. `pick` makes the row: it gives each column's text, and the truth of any other test. */
function passes(filter, pick) {
  const holds = (term) => {
    const [, not, column, list] = /^(not)?cast(?:"?(\w+)"?astextin(.*)|nullasboolean)$/.exec(normalSql(term)) ?? [];
    if (term.includes('CAST(NULL')) return false;
    if (!column) return pick(normalSql(term), [true, false]);
    return list.includes(pick(column, ["'a'", "'b'", "'o''k, ∑'", "'z'"])) !== Boolean(not);
  };
  return filter.split(' AND ').every((clause) => clause.split(' OR ').some(holds));
}

/** Lines of "user leaf" whose row filter differs, and those of them for which one of some random rows newly passes. */
export function sampledNewRows(d, before, after, at) {
  const [differing, certain] = [[], []];
  for (const leaf of leavesOf(after).filter((leaf) => formerSelf(before, leaf)?.type === leaf.type)) {
    for (const { name: user } of after.users) {
      const [was, is] = [readOf(before, user, formerSelf(before, leaf), at), readOf(after, user, leaf, at)];
      if (!was.filter || !is.filter) continue;
      const isNew = () => {
        const row = new Map();
        const pick = (key, among) => (row.has(key) ? row : row.set(key, d.pick(among))).get(key);
        return passes(is.filter, pick) && !passes(was.filter, pick);
      };
      if (Array.from({ length: was.filter === is.filter ? 0 : 60 }).some(isNew))
        certain.push(`${user} ${leaf.fullName}`);
      if (was.filter !== is.filter) differing.push(`${user} ${leaf.fullName}`);
    }
  }
  return { differing, certain };
}

/** Lines of "KIND action user object", but for `NEW_ROWS`, which has no exact answer. */
export function bruteForceRisks(before, after, at, afterAt = at) {
  const lines = [];
  for (const leaf of leavesOf(after)) {
    const old = [formerSelf(before, leaf)].find((object) => object?.type === leaf.type);
    for (const { name: user } of after.users) {
      const [was, is] = [old && readOf(before, user, old, at), readOf(after, user, leaf, afterAt)];
      const add = (kind, suffix = '') =>
        lines.push(`${kind} ${LEAVES[leaf.type][0]} ${user} ${leaf.fullName}${suffix}`);
      if (is.allowed && was?.filter && !is.filter) add('UNFILTERED');
      if (is.allowed && was?.reason === 'RESTRICTED_SOURCE') add('VIEW_OPENED');
      for (const column of (leaf.columns ?? []).filter((each) => isInferable(is, each))) {
        const former = formerColumn(old, column);
        if (!former || !(was.isClear(former) || isInferable(was, former))) add('INFERABLE', `.${column.name}`);
      }
      for (const column of (leaf.columns ?? []).filter(is.isClear)) {
        if (was?.allowed && !was.isClear({ name: formerName(column) })) add('UNMASKED', `.${column.name}`);
        if (!was?.allowed && isProtected(after, leaf, column)) add('EXPOSED', `.${column.name}`);
      }
    }
  }
  return lines.sort();
}
