import { stateOf } from './load';

/** Everyone reads `orders`, with `email` hashed and European rows only. Only `hr` is spared both. */
export const guardedState = () =>
  stateOf(`
version: 1
metalake: m
users: [{ name: ann, roles: [staff] }, { name: bob, roles: [staff] }, { name: hana, roles: [staff, hr] }, { name: zed }]
groups: [{ name: audit }]
roles:
  - name: staff
    grants:
      - { type: METALAKE, allow: [USE_CATALOG, USE_SCHEMA] }
      - { type: TABLE, fullName: c.s.orders, allow: [SELECT_TABLE] }
  - { name: hr }
tags: [{ name: pii, allowedValues: [email, phone] }, { name: level, allowedValues: [low, secret] }, { name: tier }]
objects:
  - { type: CATALOG, fullName: c, tags: [tier=a, tier=b] }
  - { type: SCHEMA, fullName: c.s, tags: [tier=a, tier=b] }
  - { type: TABLE, fullName: c.s.orders, columns: [{ name: region }, { name: email, tags: [pii=email] }] }
  - { type: TABLE, fullName: c.s.plans, tags: [level=secret] }
  - { type: TABLE, fullName: c.s.stock }
  - { type: TOPIC, fullName: c.s.events }
policies:
  - name: hash
    policyType: system_column_mask
    content: { mask: HASH, subjects: { everyone: true }, except: { roles: [hr] } }
    bindings: [{ tag: pii }]
  - name: europe
    policyType: system_row_filter
    content: { filter: "region = 'EU'", subjects: { everyone: true }, except: { roles: [hr] }, validUntil: 2030-01-01 }
    bindings: [{ tag: tier, selector: { type: TAG_VALUE, value: a } }]
tests: [{ name: ann reads, user: ann, action: SELECT_TABLE, object: c.s.orders, expect: { allowed: true } }]
guardrails:
  - { name: addresses, tag: pii, value: email, except: { roles: [hr], groups: [audit], users: [zed] } }
  - { name: secrets, tag: level, value: secret, scope: { catalog: c } }
`);
