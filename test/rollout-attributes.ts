/** Rollout worlds with attributes, `matching` and dimensions, and what their rules mean, written out in JavaScript. */
import { groupBy } from '../lib/model/maps';
import { formatName } from '../lib/model/names';
import { chainOf, personOf, rulesFor } from './reference';
import { SITES } from './rollout-rows';

/**
 * Each takes the row, by lower-case column name, and `{ has, tagged, user }`. `has` gives true, false or null, and
 * `tagged` gives the row's value in the column that has a tag.
 */
const RANDOM_FILTERS = new Map([
  ["has_attribute('region', region)", (row, { has }) => has('region', row.region)],
  ["has_attribute('site', column_tagged('place'))", (_, { has, tagged }) => has('site', tagged('place'))],
  ["NOT has_attribute('site', site)", (row, { has }) => has('site', row.site) === false],
  ["has_attribute('number', count)", (row, { has }) => has('number', row.count)],
  ["NOT has_attribute('number', count)", (row, { has }) => has('number', row.count) === false],
  ["has_attribute('region', upper(region))", (row, { has }) => has('region', row.region?.toUpperCase() ?? null)],
  ["has_attribute('number', born) OR id = 1", (row, { has }) => has('number', row.born) || row.id === '1'],
  ["has_attribute('region', region) IS NULL", (row, { has }) => has('region', row.region) === null],
  [
    'has_attribute(\'region\', region) OR "Owner Name" = current_user',
    (row, { has, user }) => has('region', row.region) || row['owner name'] === user,
  ],
  ["column_tagged('place') IS NOT NULL", (_, { tagged }) => tagged('place') !== null],
]);

export const ATTRIBUTE_FILTERS = new Map([
  ...RANDOM_FILTERS,
  // The sample company's.
  ["has_attribute('region', column_tagged('region'))", (_, { has, tagged }) => has('region', tagged('region'))],
]);

/** The same for masks on text, which take the value first. */
export const ATTRIBUTE_MASKS = new Map([
  ["concat(has_attribute('site', value), '?')", (value, _, { has }) => `${has('site', value) ?? ''}?`],
  [
    "CASE WHEN has_attribute('region', region) THEN value ELSE 'other' END",
    (value, row, { has }) => (has('region', row.region) ? value : 'other'),
  ],
  [
    "CASE WHEN NOT has_attribute('site', column_tagged('place')) THEN 'far' WHEN count > 0 THEN value END",
    (value, row, { has, tagged }) => (has('site', tagged('place')) === false ? 'far' : row.count > 0 ? value : null),
  ],
  ["IF(born IS NULL, value, '?')", (value, row) => (row.born === null ? value : '?')],
  [
    "IF(column_tagged('place') IS NULL OR length(value) * IF(has_attribute('number', count), 2, 1) > 6, '-', value)",
    (value, row, { has, tagged }) =>
      tagged('place') === null || [...(value ?? '')].length * (has('number', row.count) ? 2 : 1) > 6 ? '-' : value,
  ],
]);

/** Groups and users draw from these. No row has the last of each, and some numbers are spelt as no engine would. */
const VALUES = {
  region: ['EU', 'US', 'ÎLE', "it's", 'Mars'],
  site: [...SITES.filter(Boolean), '%'],
  number: ['7', '-15', '025', '0', '+0', '2000000', '1990-01-01', '99999999999999999999'],
  department: ['sales', 'hr', 'r&d, "labs"'],
};

/** `base` is a world without tables, policies or attributes, and `columns` are those of each table. */
export function attributeBundle(d, seed, base, columns) {
  const attributes = (p) =>
    Object.fromEntries(
      Object.entries(VALUES)
        .map(([name, values]) => [name, d.chance(0.75) ? d.some(values, p) : []])
        .filter(([, values]) => values.length > 0),
    );
  const nth = (map, i) => [...map.keys()][i % map.size];
  const policy = (name, policyType, content, tag = name) => ({ name, policyType, content, bindings: [{ tag }] });
  const filter = (name, text, content) => policy(name, 'system_row_filter', { filter: text, ...content });
  const having = (condition, more?) => ({ matching: [{ attributes: [condition], ...more }] });
  const everyone = { everyone: true };
  const ofDomain = having({ name: 'department', tag: 'domain' });
  const reading = { actions: ['SELECT_TABLE', 'SELECT_VIEW'] };
  const filters = [0, 1, 2].map((i) => nth(RANDOM_FILTERS, seed * 3 + i));
  const policies = [
    policy('open', 'system_access_control', { ...reading, subjects: everyone }),
    policy('own domain', 'system_access_control', { ...reading, subjects: ofDomain }, 'domain'),
    policy('write', 'system_access_control', {
      action: 'MODIFY_TABLE',
      subjects: having({ name: 'department', values: ['sales', 'hr'] }, { groups: ['team'] }),
    }),
    ...filters.map((text, i) => filter(`filter${i}`, text, { subjects: everyone, dimension: 'where' })),
    filter('adding', 'region IS NULL OR id >= 5', { subjects: { groups: ['team'] }, dimension: 'where' }),
    filter('privacy', "region < 'a'", { subjects: everyone, except: ofDomain, dimension: 'privacy' }),
    filter('alone', "born < '2000-01-01'", { subjects: having({ name: 'region', values: ['EU', "it's"] }) }),
    policy('secret', 'system_access_control', { ...reading, effect: 'DENY', subjects: everyone, except: ofDomain }),
    ...[0, 1].map((i) =>
      policy(`mask${i}`, 'system_column_mask', {
        mask: { expression: nth(ATTRIBUTE_MASKS, seed * 2 + i) },
        subjects: everyone,
        except: having({ name: 'department', values: ['hr'] }),
      }),
    ),
  ];

  const schema = { catalog: 'db', schemas: [`a${seed}`] };
  const domain = () => `domain=${d.pick(VALUES.department)}`;
  const leaves = [0, 1, 2, 3, 4, 5].map((i) => {
    const place = i % 2 ? 'Region' : 'Site';
    const tagsOf = (name) => [
      ...(name === place ? ['place'] : []),
      ...(name === 'Site' ? d.some([`mask${i % 2}`], 0.7) : []),
      ...(name === 'e.mail' ? d.some([`mask${(i + 1) % 2}`], 0.4) : []),
      ...(name === 'Region' || name === 'count' ? d.some(['secret'], 0.4) : []),
    ];
    // The first three have one filter, so that nothing else hides what it does.
    const more = i < 3 ? [] : d.some(['adding', 'privacy', 'alone', `filter${(i + 1) % 3}`], 0.6);
    return {
      type: i === 2 + (seed % 4) ? 'VIEW' : 'TABLE',
      fullName: formatName({ ...schema, leaf: `t${i}` }),
      tags: [`filter${i % 3}`, ...more, ...(i === 5 ? [] : ['open']), ...d.some([domain(), 'write'], 0.5)],
      columns: [...columns, ['Site', 'varchar']].map(([name, dataType]) => ({ name, dataType, tags: tagsOf(name) })),
    };
  });

  const users = base.users.map(({ name }) => name);
  return {
    ...base,
    // The first has no value at all.
    users: users.map((name, i) => ({ name, roles: ['r0'], attributes: i === 0 ? {} : attributes(0.4) })),
    groups: [
      { name: 'team', users: d.some(users.slice(1), 0.4), attributes: attributes(0.2) },
      { name: 'division', users: d.some(users.slice(1), 0.2), groups: ['team'], attributes: attributes(0.2) },
    ],
    tags: ['place', ...policies.map(({ bindings }) => bindings[0].tag)].map((name) => ({ name })),
    objects: [
      { type: 'CATALOG', fullName: 'db' },
      { type: 'SCHEMA', fullName: formatName(schema), tags: [domain()] },
      ...leaves,
    ],
    policies,
  };
}

/** Each user takes the next one's own values, so that one gets their first and one loses all. The team loses a member. */
export const afterMoves = ({ users, groups: [team, ...groups], ...bundle }) => ({
  ...bundle,
  users: users.map((user, i) => ({ ...user, attributes: users[(i + 1) % users.length].attributes })),
  groups: [{ ...team, users: team.users.slice(1) }, ...groups],
});

/** A bundle with nothing left to a default, as the reference evaluator reads it. */
export const inLongForm = ({ users, groups = [], collections = [], objects, policies }) => ({
  users: users.map((user) => ({ roles: [], ...user })),
  groups: groups.map((group) => ({ users: [], groups: [], roles: [], ...group })),
  collections: collections.map((collection) => ({ in: [], ...collection })),
  objects: objects.map((object) => ({ tags: [], in: [], ...object })),
  policies: policies.map(({ content, bindings = [], ...policy }) => ({
    enabled: true,
    ...policy,
    content: { supersedes: [], subjects: { roles: [content.role] }, ...content },
    bindings: bindings.map((binding) => ({ selector: { type: 'ALL_VALUES' }, ...binding })),
  })),
});

/**
 * By the reference evaluator, and not by the decision's own SQL: a user's filters on a table, as lists of which one filter
 * each must hold, a column's mask expression, and the arguments that their meanings take for a row.
 */
export function rulesOn({ bundle, at }, user, table) {
  const me = personOf(
    bundle,
    bundle.users.find(({ name }) => name === user),
  );
  const { filters, masks, appliesAsAllow } = rulesFor(bundle, me, at);
  const chain = chainOf(bundle, table);
  const { columns = [] } = chain[0];
  const dimensions = groupBy(filters(chain), ({ content }) => content.dimension);
  const clauses = [...dimensions].flatMap(([dimension, all]) => {
    const adding = dimension ? all.filter((policy) => appliesAsAllow(policy, chain)) : [];
    return adding.length > 0 ? [adding] : all.map((policy) => [policy]);
  });
  const has = (attribute, value) =>
    value === null || me.values(attribute).length === 0 ? null : me.values(attribute).includes(value);
  return {
    clauses: clauses.map((clause) => clause.map(({ content }) => content.filter)),
    expressionOn(column) {
      const { tags = [] } = columns.find(({ name }) => name === column);
      return masks([{ type: 'COLUMN', tags }, ...chain])[0].content.mask.expression;
    },
    argumentsFor(row) {
      const indexOf = (tag) => columns.findIndex(({ tags = [] }) => tags.some((text) => text.split('=')[0] === tag));
      const named = Object.fromEntries(table.columns.map(({ name }, i) => [name.toLowerCase(), row[i]]));
      return [named, { has, tagged: (tag) => row[indexOf(tag)], user }];
    },
  };
}
