import { apply } from '../lib/changes';
import { authorizationOf } from '../lib/changes/authority/authorization';
import { finish } from '../lib/engine';
import { stateOf } from './load';

const NOW = Date.parse('2026-06-01T00:00:00Z');

/** `me` acts, through the role `mine`, which starts empty. Each other person and rule stands for one way to widen. */
export const world = await stateOf(`
version: 1
metalake: m
owners: [{ user: pat }, { group: admins }]
users:
  - { name: pat }
  - { name: me, roles: [mine] }
  - { name: ann, roles: [analyst] }
  - { name: bob }
  - { name: sam }
  - { name: away, enabled: false }
groups:
  - { name: admins, groups: [deputies] }
  - { name: deputies, users: [sam] }
  - { name: analysts, roles: [analyst] }
  - { name: auditors }
  - { name: contractors, users: [ann] }
  - { name: barred, users: [ann], roles: [barred] }
  - { name: privacy }
  - { name: chess }
  - { name: leads }
roles:
  - { name: mine }
  - { name: unused }
  - { name: analyst, grants: [{ type: METALAKE, allow: [USE_CATALOG, USE_SCHEMA] }] }
  - { name: barred, grants: [{ type: TABLE, fullName: lake.hr.denied, deny: [SELECT_TABLE] }] }
tags: [{ name: certified }, { name: pii }, { name: plain }, { name: audit }, { name: embargo }, { name: eu }, { name: open }, { name: shared, delegated: true }, { name: secret, delegated: true }]
collections:
  - { name: money, type: DOMAIN, owners: [{ user: bob, type: BUSINESS_OWNER }] }
  - { name: ours, type: DATA_PRODUCT, owners: [{ user: me }] }
  - { name: theirs, type: DATA_PRODUCT }
objects:
  - { type: TABLE, fullName: lake.fin.orders, columns: [{ name: id }, { name: mail, tags: [pii] }] }
  - { type: TABLE, fullName: lake.fin.bare, columns: [{ name: id }] }
  - { type: TABLE, fullName: lake.fin.gold, tags: [certified], columns: [{ name: id }] }
  - { type: TABLE, fullName: lake.fin.held, tags: [embargo], columns: [{ name: id }] }
  - { type: TABLE, fullName: lake.fin.regional, tags: [certified, eu], columns: [{ name: id }] }
  - { type: TABLE, fullName: lake.fin.hushed, tags: [secret], columns: [{ name: id }] }
  - { type: TABLE, fullName: lake.hr.denied, columns: [{ name: id }] }
  - { type: TABLE, fullName: lake.hr.books, tags: [audit], columns: [{ name: id }] }
  - { type: TABLE, fullName: sea.own.t, owners: [{ user: away }], columns: [{ name: id }] }
  - { type: CATALOG, fullName: sea, owners: [{ user: away }] }
  - { type: SCHEMA, fullName: pond.led, owners: [{ group: leads }] }
policies:
  - { name: read_certified, policyType: access_control, content: { action: SELECT_TABLE, role: analyst }, bindings: [{ tag: certified }, { tag: shared }] }
  - { name: auditors_later, policyType: access_control, content: { action: SELECT_TABLE, subjects: { groups: [auditors] }, validFrom: 2030-01-01, scope: { catalog: lake, schema: hr } }, bindings: [{ tag: audit }] }
  - { name: domain_reads, policyType: access_control, content: { action: SELECT_TABLE, subjects: { owners: [{ of: DOMAIN }] } }, bindings: [{ tag: system_all }] }
  - { name: stewards_tag, policyType: access_control, content: { action: EDIT_TAGS, subjects: { owners: [{ of: SELF, types: [DATA_STEWARD] }] } }, bindings: [{ tag: system_all }] }
  - { name: no_embargo, policyType: access_control, content: { effect: DENY, action: SELECT_TABLE, subjects: { groups: [contractors] }, scope: { catalog: lake } }, bindings: [{ tag: embargo }, { tag: secret }] }
  - { name: mask_pii, policyType: system_column_mask, content: { mask: HASH, subjects: { everyone: true }, except: { groups: [privacy] } }, bindings: [{ tag: pii }] }
  - { name: soften, policyType: system_column_mask, content: { mask: LAST_4, subjects: { everyone: true }, supersedes: [mask_pii] }, bindings: [{ tag: open }] }
  - { name: eu_rows, policyType: system_row_filter, content: { filter: "region = 'EU'", subjects: { everyone: true }, scope: { catalog: lake, schema: fin } }, bindings: [{ tag: eu }] }
  - { name: local_off, enabled: false, policyType: access_control, content: { action: SELECT_TABLE, role: analyst, scope: { catalog: lake, schema: fin } }, bindings: [{ tag: audit }] }
  - { name: note, policyType: custom, content: { any: thing } }
`);

/** Reads `PRIVILEGE TYPE name`, `PRIVILEGE` on the metalake, or `!PRIVILEGE …` for a deny. */
function grant(text) {
  const [privilege, type = 'METALAKE', fullName] = text.replace('!', '').split(' ');
  const effect = text.startsWith('!') ? 'DENY' : 'ALLOW';
  return { op: 'grant.add', role: 'mine', type, fullName, effect, privileges: [privilege] };
}

export const granting = (grants, state = world) => apply(state, grants.map(grant));

export const textOf = ({ privilege, on }) =>
  on.type === 'METALAKE' ? privilege : `${privilege} ${on.type} ${on.name}`;

export const callerIn = (state, name) => ({ userId: state.users.byName.get(name)?.id });

export const attempt = (before, changes, user = 'me') => ({
  before,
  after: apply(before, changes),
  changes,
  at: NOW,
  actor: callerIn(before, user),
});

export const verdict = (before, changes, user = 'me') => finish(authorizationOf(attempt(before, changes, user)));
