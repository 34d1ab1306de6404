/** Guardrails and risks by brute force: one reference decision for each user and each leaf or column. */
import { chainOf, decide, isIn, LEAVES, matches, personOf } from './reference';

const leavesOf = (world) => world.objects.filter(({ type }) => LEAVES[type]);
const columnChain = (world, leaf, column) => [{ type: 'COLUMN', tags: column.tags }, ...chainOf(world, leaf)];

function readOf(world, user, leaf, at) {
  const decision = decide(world, { user, action: LEAVES[leaf.type][0], object: leaf.fullName, at });
  const isClear = ({ name }) => decision.allowed && !decision.hidden.includes(name) && !(name in decision.masks);
  return { ...decision, isClear };
}

/** Lines of "user object". With `columnsToo`, also the columns behind a leaf that is reported whole. */
export function bruteForceViolations(world, { tag, value, except = {}, scope }, at, columnsToo = false) {
  const selector = value === undefined ? { type: 'ALL_VALUES' } : { type: 'TAG_VALUE', value };
  const covers = (chain) => matches({ enabled: true, content: { scope }, bindings: [{ tag, selector }] }, chain, false);
  const lines = [];
  for (const leaf of leavesOf(world)) {
    const [chain, columns] = [chainOf(world, leaf), leaf.columns ?? []];
    for (const user of world.users) {
      const me = personOf(world, user, undefined);
      const read = readOf(world, user.name, leaf, at);
      if (!read.allowed || isIn(world, me, except, chain, me.held)) continue;
      const bare = columns.filter((column) => covers(columnChain(world, leaf, column)) && read.isClear(column));
      if (covers(chain) && (columns.length === 0 || bare.length > 0)) lines.push(`${user.name} ${leaf.fullName}`);
      if (!covers(chain) || columnsToo) lines.push(...bare.map(({ name }) => `${user.name} ${leaf.fullName}.${name}`));
    }
  }
  return lines.sort();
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

/** Lines of "KIND action user object". */
export function bruteForceRisks(before, after, at, afterAt = at) {
  const lines = [];
  for (const leaf of leavesOf(after)) {
    const old = before.objects.find(({ fullName, type }) => fullName === leaf.fullName && type === leaf.type);
    for (const { name: user } of after.users) {
      const [was, is] = [old && readOf(before, user, old, at), readOf(after, user, leaf, afterAt)];
      const add = (kind, suffix = '') =>
        lines.push(`${kind} ${LEAVES[leaf.type][0]} ${user} ${leaf.fullName}${suffix}`);
      if (is.allowed && was?.filter && !is.filter) add('UNFILTERED');
      for (const column of (leaf.columns ?? []).filter(is.isClear)) {
        if (was?.allowed && !was.isClear(column)) add('UNMASKED', `.${column.name}`);
        if (!was?.allowed && isProtected(after, leaf, column)) add('EXPOSED', `.${column.name}`);
      }
    }
  }
  return lines.sort();
}
