/**
 * The slow, obvious evaluator. It reads a bundle as written, one request at a time, and shares no code with the engine.
 * It knows only what `randomWorld` writes: canonical names without backticks, and policies in their long form.
 */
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

const under = (name, above) => name === above || name.startsWith(`${above}.`) || name.startsWith(`${above}:`);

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
  return { name: user.name, groups, held, active: held.filter((role) => activeRoles?.includes(role) ?? true) };
}

const isOwner = (me, thing, types) =>
  (thing.owners ?? []).some(
    (o) => (o.user === me.name || me.groups.includes(o.group)) && (!types || types.includes(o.type)),
  );

export function isIn(world, me, subjects, chain, roles) {
  const objects = chain.filter((o) => o.type !== 'COLUMN');
  const named = (name) => world.collections.find((c) => c.name === name);
  const collections = closure(
    objects.flatMap((o) => o.in),
    (name) => named(name).in,
  ).map(named);
  const owned = (of) =>
    of === 'SELF' ? [objects[0]] : [...objects, ...collections].filter((thing) => thing.type === of);
  return Boolean(
    subjects.everyone ||
    subjects.users?.includes(me.name) ||
    subjects.groups?.some((group) => me.groups.includes(group)) ||
    subjects.roles?.some((role) => roles.includes(role)) ||
    subjects.owners?.some(({ of, types }) => owned(of).some((thing) => isOwner(me, thing, types))),
  );
}

export function matches(policy, chain, asAllow) {
  const assignments = (tag) =>
    chain
      .map((o) => o.tags.filter((text) => text.split('=')[0] === tag).map((text) => text.split('=')[1]))
      .filter((values) => values.length > 0);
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

/** The decision, with `rules`: the names of the policies that stand behind a conflict or an ambiguity. */
export function decide(world, request) {
  const { action, at } = request;
  const user = world.users.find((u) => u.name === request.user);
  if (!user) return refused('UNKNOWN_USER');
  const object = world.objects.find(
    (o) => o.fullName === request.object || o.columns?.some((c) => `${o.fullName}.${c.name}` === request.object),
  );
  if (!object) return refused('UNKNOWN_OBJECT');
  if (!user.enabled) return refused('USER_DISABLED');

  const me = personOf(world, user, request.activeRoles);
  const chain = chainOf(world, object);
  const allowed = { allowed: true, reason: 'ALLOWED', filter: null, masks: {}, hidden: [], rules: [] };

  const granted = (privilege, side, on) =>
    world.roles
      .filter((role) => (side === 'allow' ? me.active : me.held).includes(role.name))
      .flatMap((role) => role.grants)
      .some((g) => g[side].includes(privilege) && (g.type === 'METALAKE' || on.some((o) => o.fullName === g.fullName)));
  const owns = (on) => [world, ...on].some((thing) => isOwner(me, thing, ['OWNER']));
  const passes = (privilege, on) => (granted(privilege, 'allow', on) || owns(on)) && !granted(privilege, 'deny', on);

  const applies = (policy, on, asAllow = policy.content.effect === 'ALLOW') => {
    const { actions, subjects, except = {}, validFrom, validUntil } = policy.content;
    return (
      matches(policy, on, asAllow) &&
      !(at < Date.parse(validFrom)) &&
      !(at >= Date.parse(validUntil)) &&
      (actions?.includes(action) ?? true) &&
      isIn(world, me, subjects, on, asAllow ? me.active : me.held) &&
      !isIn(world, me, except, on, asAllow ? me.held : me.active)
    );
  };
  const applying = (type, on) => world.policies.filter((p) => p.policyType === type && applies(p, on));
  const notSetAside = (policies, by) =>
    policies.filter((p) => !by.some((other) => other.content.supersedes.includes(p.name)));
  const rewrites = (type, on) =>
    notSetAside(
      applying(type, on),
      applying(type, on).filter((p) => applies(p, on, true)),
    );

  if (STEWARDSHIP.includes(action)) {
    if (owns([])) return allowed;
  } else if (!passes('USE_CATALOG', chain.slice(-1)) || !passes('USE_SCHEMA', chain.slice(1)))
    return refused('NO_TRAVERSAL');

  const access = applying('system_access_control', chain);
  const stand = notSetAside(access, access);
  const allowStands = stand.some((p) => p.content.effect === 'ALLOW');
  if (granted(action, 'deny', chain) || stand.some((p) => p.content.effect === 'DENY')) {
    return allowStands ? refused('CONFLICT', stand) : refused('DENIED');
  }
  const [read, write] = LEAVES[object.type] ?? [];
  const owned = owns(action === 'MANAGE_GRANTS' && read ? chain.slice(1) : chain);
  const writes = action === read && write && decide(world, { ...request, action: write }).allowed;
  if (!allowStands && !granted(action, 'allow', chain) && !owned && !writes) return refused('NO_ALLOW');
  if (action !== 'SELECT_TABLE' && action !== 'SELECT_VIEW') return allowed;

  const filters = rewrites('system_row_filter', chain);
  const [filter = null, another] = distinct(filters.map((p) => p.content.filter.trim()));
  if (another) return refused('AMBIGUOUS_FILTER', filters);
  const [, quote, wanted] = /^("?)(\w+)/.exec(filter ?? '') ?? [];
  const isWanted = ({ name }) => (quote ? name === wanted : name.toLowerCase() === wanted.toLowerCase());
  if (filter && object.columns.length > 0 && !object.columns.some(isWanted)) return refused('BROKEN_FILTER', filters);

  const settle = (column) => {
    const on = [{ type: 'COLUMN', tags: column.tags }, ...chain];
    const denies = applying('system_access_control', on).filter((p) => p.content.effect === 'DENY');
    if (notSetAside(denies, access).length > 0) return { reason: 'DENIED' };
    const rules = rewrites('system_column_mask', on);
    const masks = distinct(rules.map((p) => p.content.mask));
    return masks.length > 1 ? { reason: 'AMBIGUOUS_MASK', rules } : { mask: masks[0] };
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

/** Every outcome that differs, as sorted lines of "KIND action user object". */
export function bruteForcePlan(before, after, beforeAt, afterAt = beforeAt) {
  const outcome = (world, at, user, action, fullName) => {
    const object = world.objects.find((o) => o.fullName === fullName);
    if (!object || !actionsFor(object).includes(action)) return undefined;
    const { allowed, filter, masks, hidden } = decide(world, { user, action, object: fullName, at });
    const byName = ([a], [b]) => (a < b ? -1 : 1);
    return allowed ? JSON.stringify([filter, Object.entries(masks).sort(byName), hidden.toSorted()]) : undefined;
  };
  const lines = new Set<string>();
  for (const object of [...before.objects, ...after.objects]) {
    for (const user of new Set([...before.users, ...after.users].map(({ name }) => name))) {
      for (const action of actionsFor(object)) {
        const [was, is] = [
          outcome(before, beforeAt, user, action, object.fullName),
          outcome(after, afterAt, user, action, object.fullName),
        ];
        if (was !== is) lines.add(`${!was ? 'GAINED' : !is ? 'LOST' : 'CHANGED'} ${action} ${user} ${object.fullName}`);
      }
    }
  }
  return [...lines].sort();
}
