# A view runs with its owner's rights, so it is refused to anyone to whom it would show restricted data.
version: 1
metalake: prod
users:
  - { name: alice, roles: [analyst] }
  - { name: paula, roles: [analyst, privacy] }
roles:
  - name: analyst
    grants: [{ type: METALAKE, fullName: prod, allow: [USE_CATALOG, USE_SCHEMA, SELECT_VIEW] }]
  - name: privacy
tags: [{ name: pii }, { name: regional }]
objects:
  - { type: TABLE, fullName: lake.raw.people, columns: [{ name: id }, { name: email, tags: [pii] }] }
  - { type: TABLE, fullName: lake.raw.orders, tags: [regional], columns: [{ name: region }, { name: total }] }
  - { type: VIEW, fullName: lake.marts.contacts, columns: [{ name: email }], reads: [{ object: lake.raw.people }] }
  - { type: VIEW, fullName: lake.marts.ids, columns: [{ name: id }], reads: [{ object: lake.raw.people, columns: [id] }] }
  - { type: VIEW, fullName: bi.boards.mailing, columns: [{ name: email }], reads: [{ object: lake.marts.contacts }] }
  - type: VIEW
    fullName: lake.marts.headcount
    columns: [{ name: people }]
    reads: [{ object: lake.raw.people, columns: [email] }]
    reviewed: [{ policy: hash_pii, source: lake.raw.people.email, comment: It only counts the addresses. }]
  - type: VIEW
    fullName: lake.marts.tagged_contacts
    columns: [{ name: email, tags: [pii] }]
    reads: [{ object: lake.raw.people, columns: [email] }]
  - { type: VIEW, fullName: lake.marts.revenue, columns: [{ name: total }], reads: [{ object: lake.raw.orders }] }
  - type: VIEW
    fullName: lake.marts.regional_revenue
    tags: [regional]
    columns: [{ name: region }, { name: total }]
    reads: [{ object: lake.raw.orders }]
  - { type: VIEW, fullName: lake.marts.planned, columns: [{ name: id }], reads: [{ object: lake.raw.not_yet }] }
policies:
  - name: hash_pii
    policyType: system_column_mask
    content: { mask: HASH, subjects: { everyone: true }, except: { roles: [privacy] } }
    bindings: [{ tag: pii }]
  - name: eu_only
    policyType: system_row_filter
    content: { filter: "region = 'EU'", role: analyst }
    bindings: [{ tag: regional }]
tests:
  - { name: a view is no way round a mask, user: alice, action: SELECT_VIEW, object: lake.marts.contacts, expect: { reason: RESTRICTED_SOURCE } }
  - { name: nor is a view of that view, user: alice, action: SELECT_VIEW, object: bi.boards.mailing, expect: { reason: RESTRICTED_SOURCE } }
  - { name: whom the mask spares may read it, user: paula, action: SELECT_VIEW, object: bi.boards.mailing, expect: { reason: ALLOWED } }
  - { name: only the columns that it reads count, user: alice, action: SELECT_VIEW, object: lake.marts.ids, expect: { reason: ALLOWED } }
  - { name: a review clears a restriction, user: alice, action: SELECT_VIEW, object: lake.marts.headcount, expect: { reason: ALLOWED } }
  - { name: a mask on the view does not, user: alice, action: SELECT_VIEW, object: lake.marts.tagged_contacts, expect: { reason: RESTRICTED_SOURCE } }
  - { name: a view is no way round a filter, user: alice, action: SELECT_VIEW, object: lake.marts.revenue, expect: { reason: RESTRICTED_SOURCE } }
  - { name: the same filter on the view clears it, user: alice, action: SELECT_VIEW, object: lake.marts.regional_revenue, expect: { reason: ALLOWED, filter: "region = 'EU'" } }
  - { name: a source that does not exist is skipped, user: alice, action: SELECT_VIEW, object: lake.marts.planned, expect: { reason: ALLOWED } }
