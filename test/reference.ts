/**
 * The slow, obvious evaluator. It reads a bundle as written, one request at a time, and shares no code with the engine.
 * It knows only what `randomWorld` writes: canonical names without backticks, and policies in their long form.
 */
import { combined, filledIn, fitsLeaf, meaningOf, normalSql, outcomeOf } from './reference-sql';

export const LEAVES = {
  TABLE: ['SELECT_TABLE', 'MODIFY_TABLE'],
  VIEW: ['SELECT_VIEW'],
  TOPIC: ['CONSUME_TOPIC', 'PRODUCE_TOPIC'],
  FILESET: ['READ_FILESET', 'WRITE_FILESET'],
  MODEL: ['USE_MODEL'],
  FUNCTION: ['EXECUTE_FUNCTION'],
};
export const STEWARDSHIP = ['EDIT_TAGS', 'EDIT_OWNERS', 'EDIT_METADATA', 'EDIT_STRUCTURE', 'MANAGE_GRANTS'];
export const actionsFor = (object) => [...(LEAVES[object.type] ?? []), ...STEWARDSHIP];

const under = (name, above) => name.startsWith(above) && ['', '.', ':'].includes(name.charAt(above.length));

/** Nearest first. */
export const chainOf = (world, object) =>
  world.objects.filter((o) => under(object.fullName, o.fullName)).sort((a, b) => b.fullName.length - a.fullName.length);

function closure(names, step) {
  const more = [...new Set([...names, ...names.flatMap(step)])];
  return more.length === new Set(names).size ? more : closure(more, step);
}

export function personOf(world, user, activeRoles) {
  const groups = closure(
    world.groups.filter((g) => g.users.includes(user.name)).map((g) => g.name),
    (name) => world.groups.filter((g) => g.groups.includes(name)).map((g) => g.name),
  );
  const held = [...user.roles, ...world.groups.filter((g) => groups.includes(g.name)).flatMap((g) => g.roles)];
  const holders = [user, ...world.groups.filter((g) => groups.includes(g.name))];
  const values = (attribute) => [...new Set(holders.flatMap((h) => h.attributes?.[attribute] ?? []))].sort();
  return { name: user.name, groups, held, values, active: held.filter((role) => activeRoles?.includes(role) ?? true) };
}

const isOwner = (me, thing, types) =>
  (thing.owners ?? []).some(
    (o) => (o.user === me.name || me.groups.includes(o.group)) && (!types || types.includes(o.type)),
  );

const isOf = (tag) => (text) => text.startsWith(tag) && (text.length === tag.length || text[tag.length] === '=');

/** The values of each assignment of a tag on a chain, nearest first. */
const assignmentsOn = (chain, tag) =>
  chain.filter((o) => o.tags.some(isOf(tag))).map((o) => o.tags.filter(isOf(tag)).map((text) => text.split('=')[1]));

function meets(me, { name, values, tag }, chain, heldBy) {
  const assignments = tag && assignmentsOn(chain, tag);
  const isHeld = (value) =>
    ({
      nearest: assignments[0]?.includes(value),
      every: assignments.length > 0 && assignments.every((each) => each.includes(value)),
      any: assignments.some((each) => each.includes(value)),
    })[heldBy];
  return me.values(name).some((value) => (values ? values.includes(value) : isHeld(value)));
}

/** `heldBy` says which assignments must hold a user's value, for a condition that compares a tag. */
export function isIn(world, me, subjects, chain, roles, heldBy = 'every') {
  const objects = chain.filter((o) => o.type !== 'COLUMN');
  const named = (name) => world.collections.find((c) => c.name === name);
  const collections = () =>
    closure(
      objects.flatMap((o) => o.in),
      (name) => named(name).in,
    ).map(named);
  const owned = (of) =>
    of === 'SELF' ? [objects[0]] : [...objects, ...collections()].filter((thing) => thing.type === of);
  return Boolean(
    subjects.everyone ||
    subjects.users?.includes(me.name) ||
    subjects.groups?.some((group) => me.groups.includes(group)) ||
    subjects.roles?.some((role) => roles.includes(role)) ||
    subjects.owners?.some(({ of, types }) => owned(of).some((thing) => isOwner(me, thing, types))) ||
    subjects.matching?.some(
      (entry) =>
        (entry.roles?.some((role) => roles.includes(role)) ?? true) &&
        (entry.groups?.some((group) => me.groups.includes(group)) ?? true) &&
        (entry.attributes ?? []).every((condition) => meets(me, condition, chain, heldBy)),
    ),
  );
}

export function matches(policy, chain, asAllow) {
  const assignments = (tag) => assignmentsOn(chain, tag);
  const exists = (tag) => tag === 'system_all' || assignments(tag).length > 0;
  const has = (tag, v) => (asAllow ? assignments(tag).slice(0, 1) : assignments(tag)).some((a) => a.includes(v));
  const lacks = (tag, v) =>
    asAllow
      ? !assignments(tag).some((a) => a.includes(v))
      : !exists(tag) || assignments(tag).some((a) => !a.includes(v));
  const holds = ({ operator, conditions, attribute, value }) => {
    if (conditions) return operator === 'ALL_OF' ? conditions.every(holds) : conditions.some(holds);
    const tag = attribute.split('.')[1];
    if (operator.endsWith('EXISTS')) return exists(tag) === (operator === 'EXISTS');
    return operator === 'CONTAINS' ? has(tag, value) : lacks(tag, value);
  };
  const selects = ({ tag, selector: { type, value, expression } }) =>
    type === 'ALL_VALUES' ||
    (type === 'TAG_VALUE' && has(tag, value)) ||
    (type === 'OBJECT_TYPE' && chain[0].type === value) ||
    (type === 'EXPRESSION' && holds(expression));
  const { scope } = policy.content;
  return (
    policy.enabled &&
    (!scope || chain.some((o) => o.fullName === Object.values(scope).join('.'))) &&
    policy.bindings.some((binding) => exists(binding.tag) && selects(binding))
  );
}

const distinct = (values) => [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
const refused = (reason, rules = []) => ({ allowed: false, reason, filter: null, masks: {}, hidden: [], rules });

/** Which policies stand for one person at one time. Each question takes the chain of an object or a column. */
export function rulesFor(world, me, at) {
  const applies = (policy, on, action, asAllow = policy.content.effect === 'ALLOW') => {
    const { actions, subjects, except = {}, validFrom, validUntil } = policy.content;
    return (
      (actions?.includes(action) ?? true) &&
      matches(policy, on, asAllow) &&
      !(validFrom && at < Date.parse(validFrom)) &&
      !(validUntil && at >= Date.parse(validUntil)) &&
      isIn(world, me, subjects, on, asAllow ? me.active : me.held, asAllow ? 'nearest' : 'any') &&
      !isIn(world, me, except, on, asAllow ? me.held : me.active, asAllow ? 'any' : 'every')
    );
  };
  const applying = (type, on, action?) => world.policies.filter((p) => p.policyType === type && applies(p, on, action));
  const notSetAside = (policies, by) =>
    policies.filter((p) => !by.some((other) => other.content.supersedes.includes(p.name)));
  const rewrites = (type) => (on) => {
    const policies = applying(type, on);
    return notSetAside(
      policies,
      policies.filter((p) => applies(p, on, undefined, true)),
    );
  };
  const access = (on, action, leaf = on) => {
    const policies = applying('system_access_control', on, action);
    return notSetAside(policies, leaf === on ? policies : applying('system_access_control', leaf, action));
  };
  return {
    access,
    denies: (on, action, leaf = on) => access(on, action, leaf).filter((p) => p.content.effect === 'DENY'),
    appliesAsAllow: (policy, on) => applies(policy, on, undefined, true),
    filters: rewrites('system_row_filter'),
    masks: rewrites('system_column_mask'),
  };
}

const objectNamed = (world, fullName) => world.objects.find((o) => o.fullName === fullName);

/**
 * All that a view reads, at any depth, as `{ view, source, column, chain, policies }`: each source, and each column of it.
 * `policies` are the restrictions that stand there for this person.
 */
export function readThrough(world, me, at, start) {
  const { denies, filters, masks } = rulesFor(world, me, at);
  const readsOf = (name) => objectNamed(world, name)?.reads ?? [];
  return closure([start.fullName], (name) => readsOf(name).map(({ object }) => object)).flatMap((name) =>
    readsOf(name).flatMap(({ object, columns: named }) => {
      const [view, source] = [objectNamed(world, name), objectNamed(world, object)];
      if (!source) return [];
      const [leaf, [read]] = [chainOf(world, source), LEAVES[source.type]];
      if (source.type !== 'TABLE' && source.type !== 'VIEW')
        return [{ view, source, chain: leaf, policies: denies(leaf, read) }];
      const listed = source.columns ?? [];
      const columns =
        named?.map((name) => listed.find((c) => c.name === name) ?? { name }) ?? (listed.length > 0 ? listed : [{}]);
      return [
        { view, source, chain: leaf, policies: [...denies(leaf, read), ...filters(leaf)] },
        ...columns.map(({ name: column, tags = [] }) => {
          const chain = [{ type: 'COLUMN', tags }, ...leaf];
          return { view, source, column, chain, policies: [...denies(chain, read, leaf), ...masks(chain)] };
        }),
      ];
    }),
  );
}

/** The restrictions on all that a view reads, as `{ policy, view, source, column, clearedBy }`. */
export function restrictionsBehind(world, me, at, start) {
  const { filters } = rulesFor(world, me, at);
  return readThrough(world, me, at, start).flatMap(({ view, source, column, policies }) =>
    policies.map((policy) => {
      const names = [source.fullName, `${source.fullName}.${column}`];
      const isReviewed = view.reviewed?.some((pair) => pair.policy === policy.name && names.includes(pair.source));
      const clearedBy = filters(chainOf(world, view)).includes(policy) ? 'FILTER' : isReviewed ? 'REVIEWED' : undefined;
      return { policy, view, source, column, clearedBy };
    }),
  );
}

/** The decision, with `rules`: the policies that stand behind a conflict, an ambiguity or a refused view. */
export function decide(world, request) {
  const { action, at } = request;
  const user = world.users.find((u) => u.name === request.user);
  if (!user) return refused('UNKNOWN_USER');
  const object =
    objectNamed(world, request.object) ??
    world.objects.find((o) => o.columns?.some((c) => `${o.fullName}.${c.name}` === request.object));
  if (!object) return refused('UNKNOWN_OBJECT');
  if (!user.enabled || (user.validUntil && at >= Date.parse(user.validUntil))) return refused('USER_DISABLED');

  const me = personOf(world, user, request.activeRoles);
  const chain = chainOf(world, object);
  const allowed = { allowed: true, reason: 'ALLOWED', filter: null, masks: {}, hidden: [], rules: [] };

  const granted = (privilege, side, on) =>
    world.roles
      .filter((role) => (side === 'allow' ? me.active : me.held).includes(role.name))
      .some((role) =>
        role.grants.some(
          (g) => g[side].includes(privilege) && (g.type === 'METALAKE' || on.some((o) => o.fullName === g.fullName)),
        ),
      );
  const owns = (on) => [world, ...on].some((thing) => isOwner(me, thing, ['OWNER']));
  const passes = (privilege, on) => (granted(privilege, 'allow', on) || owns(on)) && !granted(privilege, 'deny', on);

  const standing = rulesFor(world, me, at);

  if (STEWARDSHIP.includes(action)) {
    if (owns([])) return allowed;
  } else if (!passes('USE_CATALOG', chain.slice(-1)) || !passes('USE_SCHEMA', chain.slice(1)))
    return refused('NO_TRAVERSAL');

  const stand = standing.access(chain, action);
  const allowStands = stand.some((p) => p.content.effect === 'ALLOW');
  if (granted(action, 'deny', chain) || stand.some((p) => p.content.effect === 'DENY')) {
    return allowStands ? refused('CONFLICT', stand) : refused('DENIED');
  }
  const [read, write] = LEAVES[object.type] ?? [];
  const owned = owns(action === 'MANAGE_GRANTS' && read ? chain.slice(1) : chain);
  const writes = action === read && write && decide(world, { ...request, action: write }).allowed;
  if (!allowStands && !granted(action, 'allow', chain) && !owned && !writes) return refused('NO_ALLOW');
  if (action !== 'SELECT_TABLE' && action !== 'SELECT_VIEW') return allowed;

  const shown = restrictionsBehind(world, me, at, object).flatMap(({ policy, clearedBy }) => (clearedBy ? [] : policy));
  if (shown.length > 0) return refused('RESTRICTED_SOURCE', shown);

  const fill = (text) => (request.asOutcome ? outcomeOf : filledIn)(text, object.columns, me);
  const filters = standing.filters(chain);
  const alone = filters.filter((p) => !p.content.dimension);
  if (distinct(alone.map((p) => normalSql(p.content.filter))).length > 1) return refused('AMBIGUOUS_FILTER', alone);
  const broken = filters.filter((p) => !fitsLeaf(p.content.filter, object.columns));
  if (broken.length > 0) return refused('BROKEN_FILTER', broken);
  const clauses = [
    ...alone.map((p) => [p]),
    ...distinct(filters.flatMap((p) => p.content.dimension ?? [])).flatMap((dimension) => {
      const all = filters.filter((p) => p.content.dimension === dimension);
      const adding = all.filter((p) => standing.appliesAsAllow(p, chain));
      return adding.length > 0 ? [adding] : all.map((p) => [p]);
    }),
  ].map((clause) => clause.map((p) => p.content.filter.trim()));
  const filter = combined(clauses, fill);

  const settle = (column) => {
    const on = [{ type: 'COLUMN', tags: column.tags }, ...chain];
    if (standing.denies(on, action, chain).length > 0) return { reason: 'DENIED' };
    const rules = standing.masks(on);
    const masks = rules.map((p) => p.content.mask);
    if (distinct(masks.map((mask) => normalSql(mask.expression ?? mask))).length > 1)
      return { reason: 'AMBIGUOUS_MASK', rules };
    const [expression] = masks.flatMap((mask) => mask.expression ?? []).sort();
    if (!expression) return { mask: masks[0] };
    const fits = fitsLeaf(expression, object.columns);
    return { mask: fits ? { expression: fill(expression) } : 'NULLIFY' };
  };
  const untagged = settle({ tags: [] });
  if (object.columns.length === 0 && (untagged.reason || untagged.mask)) return refused('UNKNOWN_COLUMNS');

  const decision = { ...allowed, filter };
  for (const column of object.columns) {
    const asked = request.object === `${object.fullName}.${column.name}`;
    if (!asked && request.object !== object.fullName) continue;
    const { reason, mask, rules } = settle(column);
    if (reason && asked) return refused(reason, rules);
    if (reason) decision.hidden.push(column.name);
    if (mask) decision.masks[column.name] = mask;
  }
  return decision;
}

/** A renamed leaf or column has the name `was` in the world before, and is matched by that. */
export const formerName = (thing) => thing.was ?? thing.fullName ?? thing.name;

/** The version in `before` of an object of the world after. */
export const formerSelf = (before, object) => objectNamed(before, formerName(object));

/** Every outcome that differs, as sorted lines of "KIND action user object". An object goes by its later name. */
export function bruteForcePlan(before, after, beforeAt, afterAt = beforeAt) {
  const outcome = (world, at, user, action, object) => {
    if (!object || !actionsFor(object).includes(action)) return undefined;
    const request = { user, action, object: object.fullName, at, asOutcome: true };
    const { allowed, filter, masks, hidden } = meaningOf(decide(world, request));
    const limits = (object.columns ?? [])
      .filter(({ name }) => name in masks || hidden.includes(name))
      .map((column) => JSON.stringify([formerName(column), masks[column.name]]));
    return allowed ? JSON.stringify([filter, limits.sort()]) : undefined;
  };
  const kept = after.objects.map((object) => [formerSelf(before, object), object]);
  const gone = before.objects.filter((object) => !kept.some(([old]) => old === object)).map((object) => [object]);
  const lines = new Set<string>();
  for (const [old, now] of [...kept, ...gone]) {
    for (const user of new Set([...before.users, ...after.users].map(({ name }) => name))) {
      for (const action of new Set([old, now].filter(Boolean).flatMap(actionsFor))) {
        const [was, is] = [outcome(before, beforeAt, user, action, old), outcome(after, afterAt, user, action, now)];
        const kind = !was ? 'GAINED' : !is ? 'LOST' : 'CHANGED';
        if (was !== is) lines.add(`${kind} ${action} ${user} ${(now ?? old).fullName}`);
      }
    }
  }
  return [...lines].sort();
}

/** The sets of filters, or of masks, that disagree, from the decisions that give that reason, each with its request. */
export function disagreementsAmong(decisions) {
  let sets = [];
  for (const { reason, rules, user, object } of decisions.filter(({ reason }) => reason.startsWith('AMBIGUOUS'))) {
    const own = { kind: reason, policies: rules.map(({ name }) => name), users: [user], objects: [object] };
    const linked = sets.filter(({ policies }) => policies.some((name) => own.policies.includes(name)));
    for (const field of ['policies', 'users', 'objects'])
      own[field] = distinct([own, ...linked].flatMap((set) => set[field])).sort();
    sets = [...sets.filter((set) => !linked.includes(set)), own];
  }
  return sets;
}
