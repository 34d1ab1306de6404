# Personal data that nobody has tagged yet, and a mask that waits for it.
version: 1
metalake: prod
users: [{ name: ann, roles: [staff] }]
roles: [{ name: staff, grants: [{ type: METALAKE, allow: [USE_CATALOG, USE_SCHEMA, SELECT_TABLE] }] }]
tags: [{ name: pii, allowedValues: [email, phone, DOB] }]
objects:
  - type: TABLE
    fullName: shop.crm.customers
    columns:
      - { name: emailAddress, dataType: varchar }
      - { name: email_verified, dataType: boolean }
      - { name: Date of Birth, dataType: date }
      - { name: card_number, dataType: varchar }
      - { name: handy_nr, dataType: varchar }
  - { type: TABLE, fullName: shop.crm.campaigns, columns: [{ name: sender_email, dataType: varchar }] }
policies:
  - name: hide_pii
    policyType: system_column_mask
    content: { mask: NULLIFY, subjects: { everyone: true } }
    bindings: [{ tag: pii }]
