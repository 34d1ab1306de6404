import { LEAVES, STEWARDSHIP } from './reference';

/** Small, seeded worlds, dense enough that every reason for a decision comes up. */
export const NOW = Date.parse('2026-06-01T00:00:00Z');
export const TIMES = ['2026-01-01T00:00:00Z', '2026-06-01T00:00:00Z', '2026-09-01T00:00:00Z'];

export function dice(seed) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x45d9f3b);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
  const chance = (p) => random() < p;
  const pick = (list) => list[Math.floor(random() * list.length)];
  const some = (list, p) => list.filter(() => chance(p));
  const shuffled = (list) =>
    list
      .map((item) => [random(), item])
      .sort((a, b) => a[0] - b[0])
      .map(([, item]) => item);
  return { chance, pick, some, shuffled };
}

const USERS = ['ann', 'bob', 'cy', '__proto__', 'Zoë'];
const GROUPS = ['g0', 'g1', 'g2'];
export const ROLES = ['r0', 'r1', 'r2'];
const TAGS = ['t0', 't1', 't2'];
const VALUES = ['a', 'b'];
const COLLECTIONS = { d0: 'DOMAIN', d1: 'DOMAIN', p0: 'DATA_PRODUCT' };
const OWNER_TYPES = ['OWNER', 'TECHNICAL_OWNER', 'custom'];
const CONTAINERS = ['c0', 'c1', 'c0.s', 'c0.s:n', 'c0.s_x', 'c1.s'];
const LEAF_NAMES = ['c0.s.a', 'c0.s.b', 'c0.s.c', 'c0.s:n.a', 'c0.s:n.b', 'c0.s_x.a', 'c1.s.a', 'c1.s.b'];
const VIEW_NAMES = ['c0.s.v', 'c0.s:n.v', 'c1.s.v'];
const COLUMN_NAMES = ['region', 'id', 'mail'];
const COMMON_ACTIONS = ['SELECT_TABLE', 'MODIFY_TABLE', 'SELECT_VIEW', 'CONSUME_TOPIC', 'PRODUCE_TOPIC', 'EDIT_TAGS'];
const FILTERS = ["region = 'EU'", " region = 'EU' ", "REGION = 'US'", '"Region" IS NULL', 'id > 0'];
const MASKS = ['HASH', 'HASH', 'NULLIFY', { expression: 'upper(value)' }];

export const ATTRIBUTES = ['unit', 'site'];
const ATTRIBUTE_VALUES = [...VALUES, "o'k, ∑"];
const ATTRIBUTE_FILTERS = [
  "region='EU'",
  'id > 0',
  "has_attribute('unit', region)",
  "has_attribute('site', column_tagged('t0'))",
  "NOT has_attribute('unit', id)",
  "column_tagged('t1') IS NULL",
  "CASE WHEN (id > 0) IS TRUE THEN has_attribute('unit', lpad(split_part(trim(region), '-', 1), 2, '0')) ELSE mail ILIKE 'a%' ESCAPE '!' END",
];
const ATTRIBUTE_MASKS = [
  'HASH',
  'NULLIFY',
  { expression: 'upper(value)' },
  { expression: 'UPPER( value )' },
  { expression: "CASE WHEN has_attribute('unit', value) THEN value WHEN column_tagged('t1') IS NULL THEN '?' END" },
  {
    expression:
      'IF(abs(round(id / 2)) > floor(ceil(id::numeric)), concat(repeat(left(value, 1), length(value)), right(value, 1)), ' +
      "IF(regexp_like(region, 'E') = (date_trunc('day', now()) > current_date - INTERVAL '1' DAY), sha256(sha512(value)), " +
      "coalesce(nullif(regexp_extract(regexp_replace(value, 'a', 'b'), 'b'), current_user()), " +
      "rpad(replace(substr(lower(ltrim(rtrim(value))), 2), 'a', 'b'), 3))))",
  },
];

/** Whether a world comes from `attributeWorld`, so that its edits use attributes too. */
const hasAttributes = (world) => world.groups.some(({ attributes }) => attributes);

function makers(d, withAttributes = false) {
  const attributes = (p) =>
    withAttributes && { attributes: Object.fromEntries(ATTRIBUTES.map((name) => [name, d.some(ATTRIBUTE_VALUES, p)])) };
  const attributeCondition = () => ({
    name: d.pick(ATTRIBUTES),
    ...(d.chance(0.65) ? { tag: d.pick(TAGS) } : { values: d.pick([['a'], ['b'], ATTRIBUTE_VALUES]) }),
  });
  const matching = () => ({
    ...(d.chance(0.25) && { roles: d.pick([['r0'], ['r1'], ['r1', 'r2']]) }),
    ...(d.chance(0.2) && { groups: d.pick([['g0'], ['g1', 'g2']]) }),
    attributes: d.pick([[0], [0], [0, 0]]).map(attributeCondition),
  });
  const tags = (p) =>
    d.some(TAGS, p).flatMap((tag) => d.pick([[tag], [`${tag}=a`], [`${tag}=b`], [`${tag}=a`, `${tag}=b`]]));
  const owners = (p) =>
    d
      .some(OWNER_TYPES, p)
      .map((type) => (d.chance(0.6) ? { user: d.pick(USERS), type } : { group: d.pick(GROUPS), type }));
  const object = (fullName) => {
    const isView = VIEW_NAMES.includes(fullName);
    const shared = { fullName, tags: tags(0.25), owners: owners(0.12), in: d.some(Object.keys(COLLECTIONS), 0.1) };
    if (CONTAINERS.includes(fullName)) return { type: fullName.includes('.') ? 'SCHEMA' : 'CATALOG', ...shared };
    const type = isView ? 'VIEW' : d.chance(0.6) ? 'TABLE' : d.pick(['VIEW', 'TOPIC', ...Object.keys(LEAVES)]);
    if (type !== 'TABLE' && type !== 'VIEW') return { type, ...shared };
    const names = d.chance(0.2) ? [] : d.some([d.pick(['region', 'Region']), 'id', 'mail'], 0.8);
    return { type, ...shared, columns: names.map((name) => ({ name, tags: tags(0.2) })) };
  };

  /** A source may be missing, of any type, or the view itself, and need not list the columns that are named. */
  const lineage = (view, policies) => {
    const sources = [...d.some(LEAF_NAMES, 0.17), ...d.some(VIEW_NAMES, 0.2)];
    const reads = sources.map((object) => {
      const columns = d.chance(0.5) ? d.some(COLUMN_NAMES, 0.5) : [];
      return columns.length > 0 ? { object, columns } : { object };
    });
    const restrictions = policies.filter(({ content }) => content.effect !== 'ALLOW');
    const reviewed = d.some(sources, 0.6).flatMap((leaf) =>
      d.some(restrictions, 0.5).map(({ name }) => ({
        policy: name,
        source: d.chance(0.6) ? leaf : `${leaf}.${d.pick(COLUMN_NAMES)}`,
      })),
    );
    return view.type === 'VIEW' ? { ...view, reads, reviewed } : view;
  };

  const condition = (depth) => {
    if (depth === 0 || (depth === 1 && d.chance(0.3))) {
      const conditions = d.pick([[0], [0, 0], [0, 0, 0]]).map(() => condition(depth + 1));
      return { operator: d.pick(['ALL_OF', 'ANY_OF']), conditions };
    }
    const attribute = `effectiveTags.${d.pick(TAGS)}`;
    return d.chance(0.4)
      ? { attribute, operator: d.pick(['EXISTS', 'NOT_EXISTS']) }
      : { attribute: `${attribute}.values`, operator: d.pick(['CONTAINS', 'NOT_CONTAINS']), value: d.pick(VALUES) };
  };
  const binding = (tag) => ({
    tag,
    selector: d.pick([
      { type: 'ALL_VALUES' },
      tag === 'system_all' ? { type: 'ALL_VALUES' } : { type: 'TAG_VALUE', value: d.pick(VALUES) },
      { type: 'OBJECT_TYPE', value: d.pick(['TABLE', 'COLUMN', 'SCHEMA']) },
      { type: 'EXPRESSION', expression: condition(0) },
    ]),
  });
  const subjects = (p) => ({
    everyone: d.chance(withAttributes ? p / 4 : p / 2),
    users: d.some(USERS, p / 3),
    groups: d.some(GROUPS, p / 3),
    roles: d.some(ROLES, withAttributes ? p / 2 : p),
    owners: d
      .some(['SELF', 'SCHEMA', 'CATALOG', 'DOMAIN', 'DATA_PRODUCT'], p / 3)
      .map((of) => (d.chance(0.5) ? { of } : { of, types: [d.pick(OWNER_TYPES)] })),
    ...(withAttributes && { matching: d.some([0, 1], Math.max(p, 0.25)).map(matching) }),
  });
  const scope = () => {
    const [catalog, schema, table] = d.pick([...CONTAINERS, ...LEAF_NAMES, 'c0.later']).split('.');
    return { catalog, ...(schema && { schema }), ...(table && { table }) };
  };

  /** It supersedes only earlier policies, so there are no loops. */
  const policy = (
    name,
    earlier,
    kind = d.pick(['ALLOW', 'ALLOW', 'ALLOW', 'DENY', 'filter', 'filter', 'mask', 'mask']),
  ) => {
    const [policyType, what] = {
      filter: [
        'system_row_filter',
        {
          filter: d.pick(withAttributes ? [FILTERS[0], ...ATTRIBUTE_FILTERS] : FILTERS),
          ...(withAttributes && d.chance(0.8) && { dimension: d.pick(['where', 'where', 'privacy']) }),
        },
      ],
      mask: ['system_column_mask', { mask: d.pick(withAttributes ? ATTRIBUTE_MASKS : MASKS) }],
    }[kind] ?? [
      'system_access_control',
      {
        effect: kind,
        actions: [
          ...new Set([d.pick(['SELECT_TABLE', 'SELECT_TABLE', 'MODIFY_TABLE']), ...d.some(COMMON_ACTIONS, 0.3)]),
        ],
      },
    ];
    const rivals = earlier.filter((p) => p.policyType === policyType && p.content.effect !== (what.effect ?? null));
    const dates = d.chance(0.75) ? {} : d.pick([{ validFrom: d.pick(TIMES) }, { validUntil: d.pick(TIMES) }]);
    return {
      name,
      policyType,
      enabled: d.chance(0.92),
      content: {
        ...what,
        ...dates,
        ...(d.chance(0.3) && { scope: scope() }),
        subjects: subjects(0.5),
        except: subjects(0.1),
        supersedes: d.some(rivals, 0.35).map((p) => p.name),
      },
      bindings: d.some([...TAGS, 'system_all'], 0.4).map(binding),
    };
  };

  /** It differs only in whom it names, so that the engine can evaluate the two as one group. */
  const twin = (policy, name) => {
    const [own, except] = [0.5, 0.1].map((p) => ({ ...subjects(p), owners: [] }));
    return { ...policy, name, content: { ...policy.content, subjects: own, except, supersedes: [] } };
  };

  const role = (name, objects) => ({
    name,
    grants: [
      {
        type: 'METALAKE',
        fullName: 'm',
        allow: d.chance(0.75) ? ['USE_CATALOG', 'USE_SCHEMA'] : ['USE_SCHEMA'],
        deny: [],
      },
      ...d.some(objects, 0.15).map(({ type, fullName }) => {
        const privilege = d.pick([...COMMON_ACTIONS, 'SELECT_TABLE', 'USE_CATALOG', 'USE_SCHEMA', d.pick(STEWARDSHIP)]);
        return {
          type,
          fullName,
          ...(d.chance(0.7) ? { allow: [privilege], deny: [] } : { allow: [], deny: [privilege] }),
        };
      }),
    ],
  });
  const user = (name) => ({ name, enabled: d.chance(0.92), roles: d.some(ROLES, 0.4), ...attributes(0.35) });
  const group = (name) => ({
    name,
    users: d.some(USERS, 0.3),
    groups: d.some(GROUPS, 0.25).filter((other) => other !== name),
    roles: d.some(ROLES, 0.25),
    ...attributes(0.12),
  });
  const collection = (name) => ({
    name,
    type: COLLECTIONS[name],
    in: d.some(Object.keys(COLLECTIONS), 0.3).filter((other) => other !== name),
    owners: owners(0.4),
  });
  const guardrail = (name) => ({
    name,
    ...d.pick([{ tag: 'system_all' }, ...TAGS.flatMap((tag) => [{ tag }, { tag, value: d.pick(VALUES) }])]),
    except: subjects(0.2),
    ...(d.chance(0.3) && { scope: scope() }),
  });
  return { guardrail, tags, owners, object, lineage, policy, twin, role, user, group, collection };
}

export function randomWorld(d) {
  const make = makers(d);
  const objects = [...CONTAINERS, ...d.some(LEAF_NAMES, 0.85)].map(make.object);
  const policies = [];
  for (let i = 0; i < 10; i++) policies.push(make.policy(`p${i}`, policies));
  for (const policy of d.some(policies, 0.2))
    policies.push(...['a', 'b'].map((suffix) => make.twin(policy, policy.name + suffix)));
  const world = {
    version: 1,
    metalake: 'm',
    owners: make.owners(0.4),
    users: [...USERS, ...d.some(['extra', 'another'], 0.3)].map(make.user),
    groups: GROUPS.map(make.group),
    roles: ROLES.map((name) => make.role(name, objects)),
    tags: TAGS.map((name) => ({ name })),
    collections: Object.keys(COLLECTIONS).map(make.collection),
    objects,
    policies,
  };
  return withViews(d, world);
}

/** Adds views, has every view read something, and lets some roles read them all. */
function withViews(d, world) {
  const make = makers(d);
  const objects = [...world.objects, ...d.some(VIEW_NAMES, 0.8).map(make.object)];
  const readingViews = ({ grants: [top, ...rest], ...role }) => ({
    ...role,
    grants: [{ ...top, allow: [...top.allow, 'SELECT_VIEW'] }, ...rest],
  });
  return {
    ...world,
    roles: world.roles.map((role) => (d.chance(0.6) ? readingViews(role) : role)),
    objects: objects.map((object) => (object.type === 'VIEW' ? make.lineage(object, world.policies) : object)),
  };
}

/** A world in which most people may read most tables and views, so that the restrictions decide. */
export function viewWorld(d) {
  const make = makers(d);
  const policies = [];
  for (const kind of ['DENY', 'filter', 'mask', 'ALLOW', d.pick(['DENY', 'filter', 'mask'])]) {
    const policy = make.policy(`p${policies.length}`, policies, kind);
    const actions = policy.content.actions && { actions: ['SELECT_TABLE', 'SELECT_VIEW'] };
    policies.push({ ...policy, content: { ...policy.content, ...actions } });
  }
  policies.push(make.twin(d.pick(policies), 'twin'));
  const world = randomWorld(d);
  const allow = ['USE_CATALOG', 'USE_SCHEMA', 'SELECT_VIEW', 'SELECT_TABLE'];
  const everything = { type: 'METALAKE', fullName: 'm', allow, deny: [] };
  return {
    ...world,
    policies,
    roles: world.roles.map(({ name }) => ({ name, grants: [everything] })),
    objects: world.objects.map((object) => make.lineage(object, policies)),
  };
}

/** A world with many filters and masks, each for few people, so that those that disagree form sets of every size. */
export function overlapWorld(d) {
  const make = makers(d);
  const world = viewWorld(d);
  const policies = [];
  for (let i = 0; i < 14; i++) {
    const policy = make.policy(`p${i}`, d.chance(0.2) ? policies : [], i % 2 ? 'filter' : 'mask');
    const own = i % 2 ? { filter: `id > ${i}` } : { mask: { expression: `value || '${i}'` } };
    const subjects = d.chance(0.7) ? { users: [d.pick(USERS)] } : policy.content.subjects;
    policies.push({ ...policy, content: { ...policy.content, ...(d.chance(0.6) && own), subjects } });
  }
  policies.push(make.twin(d.pick(policies), 'twin'));
  return { ...world, policies, objects: world.objects.map((object) => make.lineage(object, policies)) };
}

/** A world with attributes, `matching` entries, dimensions, and filters and masks that are filled in. */
export function attributeWorld(d) {
  const make = makers(d, true);
  const world = d.chance(0.6) ? viewWorld(d) : randomWorld(d);
  const policies = [];
  for (const kind of ['ALLOW', 'filter', 'filter', 'mask', 'filter', 'ALLOW', 'filter', d.pick(['DENY', 'mask'])])
    policies.push(make.policy(`p${policies.length}`, d.chance(0.4) ? policies : [], kind));
  policies.push(make.twin(d.pick(policies), 'twin'));
  /** Most leaves have the columns that the filters need, so that few are broken. */
  const fitting = (o) =>
    o.columns && d.chance(0.7)
      ? {
          ...o,
          tags: make.tags(0.5),
          columns: [
            { name: 'region', tags: [d.pick(['t0', 't0=a'])] },
            { name: 'id', tags: [d.pick(['t1', 't1=b'])] },
            { name: 'mail', tags: d.some(['t2=a'], 0.5) },
          ],
        }
      : o;
  const dates = dice(JSON.stringify(policies).length);
  const endDate = () => dates.chance(0.2) && { validUntil: dates.pick([...TIMES, TIMES[2]]) };
  return {
    ...world,
    users: world.users.map(({ name }) => ({ ...make.user(name), ...endDate() })),
    groups: GROUPS.map(make.group),
    objects: world.objects.map((object) => make.lineage(fitting(object), policies)),
    policies,
  };
}

export const withGuardrails = (d, world) => ({
  ...world,
  guardrails: d.some(['rail0', 'rail1', 'rail2', 'rail3'], 0.8).map(makers(d, hasAttributes(world)).guardrail),
});

export const withPolicy = (d, world, kind) => ({
  ...world,
  policies: [
    ...world.policies,
    makers(d, hasAttributes(world)).policy(`p${world.policies.length}+`, world.policies, kind),
  ],
});

const isFirstOfItsName = ({ name }, at, all) => all.findIndex((other) => other.name === name) === at;

/** The world after one small edit, of any of the kinds that a plan can skip work for. */
export function edited(d, world) {
  const make = makers(d, hasAttributes(world));
  const replaceOne = (list, change, among = world[list]) => {
    const chosen = d.pick(among);
    return { ...world, [list]: world[list].map((item) => (item === chosen ? change(item) : item)) };
  };
  const views = world.objects.filter(({ type }) => type === 'VIEW');
  const replaceView = (change) => replaceOne('objects', change, views);
  const withColumns = (o, change) => (o.columns ? { ...o, columns: change(o.columns) } : o);
  const withContent = (p, content) => ({ ...p, content: { ...p.content, ...content } });
  const filters = world.policies.filter(({ content }) => content.filter);
  const attributeEdits = [
    () => replaceOne('users', (user) => ({ ...user, attributes: make.user(user.name).attributes })),
    () => replaceOne('users', (user) => ({ ...user, attributes: make.user(user.name).attributes })),
    () => replaceOne('groups', (group) => ({ ...group, attributes: make.group(group.name).attributes })),
    () => replaceOne('groups', (group) => ({ ...group, users: make.group(group.name).users })),
    () => replaceOne('policies', (p) => withContent(p, { dimension: d.pick(['where', 'privacy', 'other']) }), filters),
    () => replaceOne('policies', (p) => withContent(p, { subjects: make.policy(p.name, []).content.subjects })),
    () => withPolicy(d, world, 'filter'),
    () =>
      replaceOne('users', ({ validUntil, ...user }) => (validUntil ? user : { ...user, validUntil: d.pick(TIMES) })),
    // The columns trade their tags, so that `column_tagged` finds another.
    () =>
      replaceOne('objects', (o) => withColumns(o, (all) => all.map((c, at) => ({ ...c, tags: all.at(at - 1).tags })))),
  ];
  return d.pick([
    () => replaceOne('objects', (o) => ({ ...o, tags: make.tags(0.5) })),
    () => replaceOne('objects', (o) => ({ ...o, owners: make.owners(0.5), in: d.some(['d0', 'p0'], 0.5) })),
    () => replaceOne('objects', (o) => withColumns(o, (all) => all.map((c) => ({ ...c, tags: make.tags(0.4) })))),
    () => replaceOne('objects', (o) => withColumns(o, (all) => d.shuffled(d.some(all, 0.6)))),
    () =>
      replaceOne('objects', (o) =>
        withColumns(o, (all) =>
          [...all, { name: d.pick([...COLUMN_NAMES, 'note']), tags: make.tags(0.2) }].filter(isFirstOfItsName),
        ),
      ),
    () => replaceOne('policies', (p) => ({ ...p, enabled: !p.enabled })),
    () => withPolicy(d, world),
    () => withPolicy(d, world),
    () => replaceOne('users', ({ name }) => make.user(name)),
    () => replaceOne('groups', ({ name }) => make.group(name)),
    () => replaceOne('roles', ({ name }) => make.role(name, world.objects)),
    () => replaceOne('collections', ({ name }) => make.collection(name)),
    () => ({ ...world, owners: make.owners(0.5) }),
    () => replaceView((view) => make.lineage(view, world.policies)),
    () => replaceView((view) => ({ ...view, reviewed: [] })),
    ...(hasAttributes(world) ? attributeEdits : []),
  ])();
}

/** The world without one catalog or schema, all that it holds, and the grants on those. */
export function withoutContainer(d, world) {
  const container = d.pick(CONTAINERS);
  const stays = ({ fullName }) => !new RegExp(`^${container}($|[.:])`).test(fullName);
  return {
    ...world,
    objects: world.objects.filter(stays),
    roles: world.roles.map((role) => ({ ...role, grants: role.grants.filter(stays) })),
  };
}

/**
 * The same state with its siblings in any order, as a history of writes leaves them. Loading a bundle alone would
 * always put a nested schema before the leaves beside it.
 */
export function withSiblingsShuffled(d, state) {
  const shuffled = (objects) =>
    new Map(
      d
        .shuffled([...objects])
        .map(([name, o]) => [name, o.children.size > 0 ? { ...o, children: shuffled(o.children) } : o]),
    );
  return { ...state, catalogs: shuffled(state.catalogs) };
}

const leafScope = (fullName) => {
  const [catalog, schema, table] = fullName.split('.');
  return { catalog, schema, table };
};

/** The world with a leaf or a column renamed, and all that names it. The thing keeps its first name in `was`. */
function renamedIn(world, from, to) {
  const follow = (name) => (name === from || name.startsWith(`${from}.`) ? to + name.slice(from.length) : name);
  const columnOf = (leaf, name) => follow(`${leaf}.${name}`).split('.').at(-1);
  const rescoped = (rule) =>
    rule.scope && Object.values(rule.scope).join('.') === from ? { ...rule, scope: leafScope(to) } : rule;
  const named = (thing, key, name) =>
    thing[key] === name ? thing : { ...thing, [key]: name, was: thing.was ?? thing[key] };
  const object = (o) => ({
    ...named(o, 'fullName', follow(o.fullName)),
    ...(o.columns && { columns: o.columns.map((c) => named(c, 'name', columnOf(o.fullName, c.name))) }),
    ...(o.reads && {
      reads: o.reads.map(({ object, columns }) => ({
        object: follow(object),
        ...(columns && { columns: columns.map((name) => columnOf(object, name)) }),
      })),
    }),
    ...(o.reviewed && { reviewed: o.reviewed.map((pair) => ({ ...pair, source: follow(pair.source) })) }),
  });
  return {
    ...world,
    objects: world.objects.map(object),
    roles: world.roles.map((r) => ({ ...r, grants: r.grants.map((g) => ({ ...g, fullName: follow(g.fullName) })) })),
    policies: world.policies.map((policy) => ({ ...policy, content: rescoped(policy.content) })),
    ...(world.guardrails && { guardrails: world.guardrails.map(rescoped) }),
  };
}

/**
 * The changes that rename or move a leaf, rename a column, or swap two names, and the world that they lead to. A new name
 * may be one that a scope or a view already uses. That world is for the reference evaluator: it is no bundle.
 */
export function randomRenames(d, world) {
  const leaf = d.pick(world.objects.filter(({ type }) => LEAVES[type]));
  const inCatalog = (name) => name.startsWith(leaf.fullName.slice(0, 3));
  const leaves = [...LEAF_NAMES, ...VIEW_NAMES, leaf.fullName.replace(/\w+$/, 'z')].filter(inCatalog);
  const column = (name) => `${leaf.fullName}.${name}`;
  const columns = (leaf.columns ?? []).map(({ name }) => column(name));
  const [from, to] =
    columns.length > 0 && d.chance(0.5)
      ? [d.pick(columns), column(d.pick([...COLUMN_NAMES, 'z']))]
      : [leaf.fullName, d.pick(leaves)];
  const isTaken = columns.includes(to) || world.objects.some(({ fullName }) => fullName === to);
  const spare = `${from}_`;
  const swap = [
    [from, spare],
    [to, from],
    [spare, to],
  ];
  const steps = from === to ? [] : isTaken ? swap : [[from, to]];
  return {
    changes: steps.map(([name, to]) => ({ op: 'object.rename', name, to })),
    world: steps.reduce((each, [name, to]) => renamedIn(each, name, to), world),
  };
}

/** The same world with every list in another order, columns aside. */
export function reordered(d, value, key = '') {
  if (Array.isArray(value)) {
    const items = value.map((item) => reordered(d, item));
    return key === 'columns' ? items : d.shuffled(items);
  }
  if (typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, reordered(d, inner, name)]));
}
