# Two catalogs, with a delegate of each kind. It has tests and guardrails, so that there is something to hide.
version: 1
metalake: prod
owners: [{ user: olga }]
users:
  - { name: olga }
  - { name: manny, roles: [staff, sales_grants], comment: Manages grants on sales }
  - { name: tess, roles: [staff, tagger], comment: Technical owner of sales }
  - { name: paula, roles: [staff, analyst], comment: Has no privilege at all }
  - { name: uma, roles: [hiring], comment: Keeps users }
  - { name: gus, roles: [teams], comment: Keeps groups }
  - { name: vera, roles: [audit], comment: Sees everyone }
  - { name: bob, roles: [staff, analyst] }
  - { name: cara, roles: [staff, payroll] }
groups:
  - { name: platform, users: [tess] }
  - { name: finance, users: [cara], roles: [analyst] }
roles:
  - name: staff
    grants: [{ type: METALAKE, allow: [USE_CATALOG, USE_SCHEMA] }]
  - { name: analyst }
  - name: payroll
    grants: [{ type: SCHEMA, fullName: hr.pay, allow: [SELECT_TABLE] }]
  - name: sales_grants
    grants:
      - { type: CATALOG, fullName: sales, allow: [MANAGE_GRANTS, EDIT_TAGS, EDIT_STRUCTURE] }
      - { type: CATALOG, fullName: hr, allow: [EDIT_TAGS, EDIT_STRUCTURE] }
      - { type: METALAKE, allow: [CREATE_POLICY, APPLY_TAG] }
  - name: tagger
    grants:
      - { type: TAG, fullName: certified, allow: [APPLY_TAG] }
      - { type: TAG, fullName: note, allow: [APPLY_TAG] }
  - { name: hiring, grants: [{ type: METALAKE, allow: [MANAGE_USERS] }] }
  - { name: teams, grants: [{ type: METALAKE, allow: [MANAGE_GROUPS] }] }
  - { name: audit, grants: [{ type: METALAKE, allow: [VIEW_ACCESS] }] }
tags:
  [
    { name: certified, allowedValues: [] },
    { name: pii },
    { name: secret },
    { name: note },
    { name: open, delegated: true },
  ]
collections:
  - { name: money, type: DOMAIN, in: [company], owners: [{ user: paula, type: CURATOR }] }
  - { name: company, type: DOMAIN, in: [money] }
  - { name: revenue, type: DATA_PRODUCT, in: [money], owners: [{ group: finance }] }
objects:
  - { type: CATALOG, fullName: sales, owners: [{ group: platform, type: TECHNICAL_OWNER }] }
  - type: TABLE
    fullName: sales.eu.orders
    tags: [certified]
    in: [revenue]
    columns: [{ name: region, dataType: varchar }, { name: email, dataType: varchar, tags: [pii] }]
  - { type: TABLE, fullName: sales.eu.leads, columns: [{ name: id, dataType: bigint }] }
  - { type: TABLE, fullName: sales.eu.margins, tags: [certified, secret], columns: [{ name: id, dataType: bigint }] }
  - type: TABLE
    fullName: hr.pay.salaries
    columns: [{ name: amount, dataType: bigint }, { name: email, dataType: varchar, tags: [pii] }]
  - { type: TABLE, fullName: hr.pay.bonuses, tags: [certified, secret], columns: [{ name: id, dataType: bigint }] }
policies:
  - name: read_certified
    policyType: system_access_control
    content: { action: SELECT_TABLE, role: analyst, validUntil: 2090-01-01 }
    bindings: [{ tag: certified }, { tag: open }]
  - name: deny_secret
    policyType: system_access_control
    content: { effect: DENY, action: SELECT_TABLE, subjects: { everyone: true } }
    bindings: [{ tag: secret }]
  - name: hash_pii
    policyType: system_column_mask
    content: { mask: HASH, subjects: { everyone: true }, except: { roles: [payroll] } }
    bindings: [{ tag: pii }]
  - name: eu_rows
    policyType: system_row_filter
    content: { filter: "region = 'EU'", role: analyst, scope: { catalog: sales, schema: eu, table: orders } }
    bindings: [{ tag: system_all }]
  - name: owners_tag
    policyType: system_access_control
    content: { action: EDIT_TAGS, subjects: { owners: [{ of: CATALOG, types: [TECHNICAL_OWNER] }] } }
    bindings: [{ tag: system_all }]
tests:
  - {
      name: bob reads no salaries,
      user: bob,
      action: SELECT_TABLE,
      object: hr.pay.salaries,
      expect: { allowed: false },
    }
  - { name: bob reads no leads, user: bob, action: SELECT_TABLE, object: sales.eu.leads, expect: { allowed: false } }
guardrails:
  - { name: pii stays masked, tag: pii }
