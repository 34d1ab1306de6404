# Views over a masked, filtered table. Some can take over its tags, and some cannot.
version: 1
metalake: shop
users:
  - { name: ann, roles: [analyst] }
  - { name: dora, roles: [analyst] }
groups:
  - { name: privacy, users: [dora] }
roles:
  - name: analyst
    grants: [{ type: METALAKE, allow: [USE_CATALOG, USE_SCHEMA, SELECT_TABLE, SELECT_VIEW] }]
tags: [{ name: pii }, { name: regional }]
objects:
  - type: TABLE
    fullName: shop.crm.customers
    columns: [{ name: id }, { name: email, tags: [pii=email] }, { name: phone, tags: [pii=phone] }]
  - type: TABLE
    fullName: shop.crm.orders
    tags: [regional]
    columns: [{ name: id }, { name: region }, { name: amount }]
  - type: VIEW
    fullName: shop.reports.contacts
    columns: [{ name: id }, { name: email }]
    reads: [{ object: shop.crm.customers, columns: [id, email] }]
  - type: VIEW
    fullName: shop.reports.newsletter
    columns: [{ name: email }]
    reads: [{ object: shop.reports.contacts, columns: [email] }]
  - type: VIEW
    fullName: shop.reports.domains
    columns: [{ name: id }, { name: domain }]
    reads: [{ object: shop.crm.customers, columns: [id, email] }]
  - type: VIEW
    fullName: shop.reports.reachable
    columns: [{ name: id }]
    reads: [{ object: shop.crm.customers }]
  - type: VIEW
    fullName: shop.reports.turnover
    columns: [{ name: amount }]
    reads: [{ object: shop.crm.orders, columns: [amount] }]
policies:
  - name: mask_pii
    policyType: system_column_mask
    content: { mask: REDACT, subjects: { everyone: true }, except: { groups: [privacy] } }
    bindings: [{ tag: pii }]
  - name: eu_rows
    policyType: system_row_filter
    content: { filter: "region = 'EU'", role: analyst }
    bindings: [{ tag: regional }]
