# Larkspur Outfitters, an invented retailer of outdoor gear with shops in Europe and the United States.
# It has one finding of each error and warning kind, to be fixed. Each is marked "To fix" below.
version: 1
metalake: larkspur
comment: Larkspur Outfitters, a sample company. Every name in it is invented.
owners: [{ user: ingrid.solberg }]

users:
  - { name: aisha.bello }
  - { name: alice.moreau }
  - { name: amara.diallo }
  - { name: andre.silva }
  - { name: astrid.berg }
  - { name: bianca.rossi }
  - { name: bruno.costa }
  - { name: carla.jimenez }
  - { name: chloe.martin }
  - { name: colin.frost }
  - { name: daniel.okafor }
  - { name: derek.walsh }
  - { name: dora.kiss, roles: [warehouse_grants], comment: Decides who reads the warehouse }
  - { name: elif.demir }
  - { name: emeka.nwosu }
  - { name: ethan.cho }
  - { name: felix.durand }
  - { name: freya.dahl }
  - { name: glen.armstrong, comment: Heads sales on both continents }
  - { name: grace.adeyemi }
  - { name: hamish.reid }
  - { name: hana.novak }
  - { name: helen.osei }
  - { name: henrik.madsen }
  - { name: imani.clarke }
  - { name: ingrid.solberg, comment: Chief data officer }
  - { name: jamal.reed }
  - { name: joao.pires, roles: [onboarding], comment: Adds joiners and disables leavers }
  - { name: jonas.weber }
  - { name: kiran.patel }
  - { name: lars.eriksen }
  - { name: leila.farahani }
  - { name: lena.brandt }
  - { name: lucia.ferrari }
  - { name: marco.bellini }
  - { name: margit.horvath }
  - { name: martin.keller, enabled: false, roles: [staff, analyst], comment: Left the company }
  - { name: mateo.ruiz }
  - { name: mia.castellano }
  - { name: nadia.rahman }
  - { name: naomi.fields }
  - { name: noor.haddad }
  - { name: oskar.nyberg }
  - { name: owen.gallagher }
  - { name: paula.nielsen }
  - { name: piotr.kowal }
  - { name: priya.raman }
  - { name: ravi.iyer }
  - { name: rosa.delgado }
  - { name: sam.whitaker }
  - { name: sofia.almeida }
  - { name: teo.marin, attributes: { level: trainee } }
  - { name: tess.vandenberg }
  - { name: tomas.lindqvist }
  - { name: tyler.brooks, comment: 'New in sales, and has no region yet' }
  - { name: viktor.petrov }
  - { name: wanjiru.kamau }
  - { name: wei.zhang }
  - { name: yuki.tanaka }
  - { name: zoë.janssen }

groups:
  - name: employees
    comment: Everyone on the payroll, but for the governance office
    roles: [staff]
    groups: [finance, commercial, operations, data, people_team]
    users: [ingrid.solberg]
  - name: finance
    comment: The finance department
    attributes: { department: finance }
    roles: [analyst]
    groups: [controllers, planning]
  - name: controllers
    comment: Close the books and run treasury
    roles: [controller]
    users: [margit.horvath, daniel.okafor, yuki.tanaka]
  - name: planning
    comment: Financial planning and analysis
    users: [alice.moreau, tomas.lindqvist, priya.raman, owen.gallagher, lucia.ferrari]
  - name: commercial
    comment: Sales, marketing and customer care
    groups: [sales, marketing, customer_care]
  - name: sales
    comment: Store and online sales
    attributes: { department: sales }
    roles: [analyst]
    groups: [sales_europe, sales_america]
    users: [tyler.brooks]
  - name: sales_europe
    attributes: { region: EU }
    users: [lena.brandt, mateo.ruiz, zoë.janssen, piotr.kowal, glen.armstrong]
  - name: sales_america
    attributes: { region: US }
    users: [carla.jimenez, derek.walsh, naomi.fields, glen.armstrong]
  - name: marketing
    comment: Brand, campaigns and loyalty
    attributes: { department: marketing }
    roles: [marketer]
    users: [mia.castellano, jonas.weber, aisha.bello, felix.durand, hana.novak]
  - name: customer_care
    comment: Answer customers by phone, chat and mail
    attributes: { department: customer_care }
    roles: [support_agent]
    users: [sam.whitaker, rosa.delgado, emeka.nwosu, freya.dahl, kiran.patel]
  - name: operations
    comment: Buying, warehouses and transport
    attributes: { department: operations }
    roles: [supply_planner]
    users: [bruno.costa, elif.demir, hamish.reid, wanjiru.kamau, oskar.nyberg]
  - name: data
    comment: The data organisation
    groups: [data_platform, analytics, data_science]
  - name: data_platform
    comment: Run the lakehouse, the streams and the pipelines
    attributes: { department: data_platform }
    roles: [data_engineer, platform_tagging]
    users: [tess.vandenberg, ravi.iyer, noor.haddad, viktor.petrov, chloe.martin]
  - name: analytics
    comment: Build the marts and dashboards
    attributes: { department: analytics }
    roles: [analyst, platform_tagging]
    users: [dora.kiss, ethan.cho, imani.clarke, marco.bellini, sofia.almeida]
  - name: data_science
    comment: Forecasts, recommendations and fraud
    attributes: { department: data_science }
    roles: [data_scientist, platform_tagging]
    users: [wei.zhang, amara.diallo, lars.eriksen, leila.farahani]
  - name: people_team
    comment: Human resources and payroll
    attributes: { department: people }
    roles: [hr_partner]
    users: [helen.osei, joao.pires, astrid.berg]
  - name: governance_office
    comment: Decide who may read what, and read nothing themselves
    roles: [governance]
    users: [grace.adeyemi, henrik.madsen]
  - name: outsiders
    comment: Work for other companies
    groups: [auditors, care_contractors, carriers]
  - name: auditors
    comment: Birchwood & Vale, the external auditors
    roles: [auditor]
    users: [nadia.rahman, colin.frost]
  - name: care_contractors
    comment: Overflow call centre
    roles: [contractor]
    users: [jamal.reed, bianca.rossi, teo.marin]
  - name: carriers
    comment: Swiftline Freight, the parcel carrier
    roles: [partner]
    users: [paula.nielsen, andre.silva]

roles:
  - name: staff
    comment: Finds the way to the shared catalogs. Reading takes a policy or another role.
    grants:
      - { type: CATALOG, fullName: lakehouse, allow: [USE_CATALOG, USE_SCHEMA] }
      - { type: CATALOG, fullName: warehouse, allow: [USE_CATALOG, USE_SCHEMA] }
      - { type: CATALOG, fullName: streams, allow: [USE_CATALOG, USE_SCHEMA] }
      - { type: CATALOG, fullName: files, allow: [USE_CATALOG, USE_SCHEMA] }
  - name: analyst
    comment: Reads certified data, through policies
    grants:
      - { type: SCHEMA, fullName: warehouse.sandbox, allow: [MODIFY_TABLE] }
  - name: controller
    comment: Keeps the books
    grants:
      - { type: SCHEMA, fullName: lakehouse.finance, allow: [MODIFY_TABLE] }
      - { type: SCHEMA, fullName: files.finance, allow: [WRITE_FILESET] }
  - name: marketer
    grants:
      - { type: SCHEMA, fullName: lakehouse.marketing, allow: [SELECT_TABLE] }
      - { type: SCHEMA, fullName: files.media, allow: [WRITE_FILESET] }
  - name: support_agent
    grants:
      - { type: CATALOG, fullName: shop, allow: [USE_CATALOG, USE_SCHEMA, SELECT_TABLE] }
      - { type: TABLE, fullName: shop.accounts.login_attempts, deny: [SELECT_TABLE] }
  - name: supply_planner
    grants:
      - { type: SCHEMA, fullName: streams.logistics, allow: [CONSUME_TOPIC] }
  - name: data_engineer
    comment: Works on raw data, through a policy
    grants:
      - { type: SCHEMA, fullName: ml.functions, allow: [USE_SCHEMA, EXECUTE_FUNCTION] }
      - { type: CATALOG, fullName: ml, allow: [USE_CATALOG] }
  - name: data_scientist
    grants:
      - { type: CATALOG, fullName: ml, allow: [USE_CATALOG, USE_SCHEMA, MODIFY_TABLE, USE_MODEL, EXECUTE_FUNCTION] }
  - name: hr_partner
    grants:
      - { type: CATALOG, fullName: people, allow: [USE_CATALOG, USE_SCHEMA, MODIFY_TABLE] }
  - name: auditor
    grants:
      - { type: CATALOG, fullName: lakehouse, allow: [USE_CATALOG] }
      - { type: SCHEMA, fullName: lakehouse.finance, allow: [USE_SCHEMA, SELECT_TABLE] }
  - name: contractor
    grants:
      - { type: CATALOG, fullName: shop, allow: [USE_CATALOG] }
      - { type: SCHEMA, fullName: shop.support, allow: [USE_SCHEMA, SELECT_TABLE] }
  - name: partner
    comment: Has USE_CATALOG, but nobody gave it USE_SCHEMA
    grants:
      - { type: CATALOG, fullName: lakehouse, allow: [USE_CATALOG] }
  - name: platform_tagging
    comment: The tags that technical owners may use. Give it to each new one. See the policy owners_edit_tags
    grants:
      - { type: TAG, fullName: certified, allow: [APPLY_TAG] }
      - { type: TAG, fullName: pii, allow: [APPLY_TAG] }
      - { type: TAG, fullName: retention, allow: [APPLY_TAG] }
      - { type: TAG, fullName: deprecated, allow: [APPLY_TAG] }
  - name: warehouse_grants
    comment: Manages access to the warehouse, and sees no one else's elsewhere
    grants:
      - { type: CATALOG, fullName: warehouse, allow: [MANAGE_GRANTS] }
      - { type: METALAKE, fullName: larkspur, allow: [CREATE_POLICY] }
      - { type: TAG, fullName: layer, allow: [APPLY_TAG] }
  - name: onboarding
    comment: Keeps users and groups. What would open data to someone needs approval
    grants:
      - { type: METALAKE, fullName: larkspur, allow: [MANAGE_USERS, MANAGE_GROUPS] }
  - name: governance
    comment: Manages access, and reads no data
    grants:
      - type: METALAKE
        fullName: larkspur
        allow:
          [
            MANAGE_GRANTS,
            EDIT_TAGS,
            EDIT_OWNERS,
            EDIT_METADATA,
            CREATE_TAG,
            APPLY_TAG,
            CREATE_POLICY,
            APPLY_POLICY,
            CREATE_ROLE,
            MANAGE_USERS,
            MANAGE_GROUPS,
            VIEW_ACCESS,
          ]

tags:
  - { name: certified, allowedValues: [], comment: 'Reviewed by its owner, and fit to report on' }
  - name: sensitivity
    comment: How much harm a leak would do
    allowedValues: [public, internal, confidential, restricted]
  - name: pii
    comment: The kind of personal data in a column
    allowedValues: [name, email, phone, address, birth_date, national_id, bank_account]
  - { name: layer, allowedValues: [raw, curated, mart], locked: true, comment: How far the data has been refined }
  - { name: regional, allowedValues: [], comment: Each row belongs to a sales region }
  - { name: region, allowedValues: [], comment: The column that names a row's sales region }
  - { name: department, comment: The department that works with it }
  - { name: erasable, allowedValues: [], comment: Has rows of customers who asked to be forgotten }
  - { name: casework, allowedValues: [], comment: 'Customer cases, open or closed' }
  - { name: shared_with, allowedValues: [carriers, suppliers], delegated: true, comment: Outsiders who may read it }
  - { name: legal_hold, allowedValues: [], comment: Must not change until the legal team says so }
  - { name: retention, comment: 'How long it is kept, such as 90d or 10y' }
  - { name: deprecated, allowedValues: [], comment: Will be dropped }

collections:
  - { name: money, type: DOMAIN, owners: [{ user: margit.horvath, type: DATA_STEWARD }] }
  - { name: customers, type: DOMAIN, owners: [{ user: mia.castellano, type: DATA_STEWARD }] }
  - { name: goods, type: DOMAIN, owners: [{ group: operations, type: BUSINESS_OWNER }] }
  - { name: workforce, type: DOMAIN, owners: [{ user: helen.osei, type: DATA_STEWARD }] }
  - { name: customer_360, type: DATA_PRODUCT, in: [customers], owners: [{ user: dora.kiss }] }
  - { name: monthly_close, type: DATA_PRODUCT, in: [money], owners: [{ group: controllers }] }
  - name: net_revenue
    type: GLOSSARY_TERM
    comment: Sales less returns, discounts and sales tax
    in: [money]
    owners: [{ user: alice.moreau, type: BUSINESS_OWNER }]
  - { name: postgresql, type: PLATFORM, owners: [{ user: viktor.petrov, type: TECHNICAL_OWNER }] }

objects:
  - type: CATALOG
    fullName: lakehouse
    platform: iceberg
    comment: The company's main store of analytical data
    tags: [sensitivity=internal]
    owners: [{ group: data_platform, type: TECHNICAL_OWNER }]

  - type: SCHEMA
    fullName: lakehouse.finance
    comment: Ledgers, invoices and budgets
    tags: [layer=curated, retention=10y]
    owners: [{ user: margit.horvath }]
    in: [money]
  - type: TABLE
    fullName: lakehouse.finance.orders
    comment: One row for each paid order
    tags: [certified, regional, erasable]
    in: [net_revenue]
    columns:
      - { name: order_id, dataType: bigint }
      - { name: customer_id, dataType: bigint }
      - { name: region, dataType: varchar, tags: [region] }
      - { name: ordered_at, dataType: timestamp }
      - { name: net_amount, dataType: 'decimal(18,2)' }
      - { name: tax_amount, dataType: 'decimal(18,2)' }
      - { name: currency, dataType: varchar }
      - { name: erased_on, dataType: date }
      - { name: billing_email, dataType: varchar, tags: [pii=email] }
  - type: TABLE
    fullName: lakehouse.finance.invoices
    tags: [certified]
    columns:
      - { name: invoice_id, dataType: bigint }
      - { name: order_id, dataType: bigint }
      - { name: issued_on, dataType: date }
      - { name: due_on, dataType: date }
      - { name: total_amount, dataType: 'decimal(18,2)' }
      - { name: currency, dataType: varchar }
      - { name: billing_name, dataType: varchar, tags: [pii=name] }
      - { name: billing_address, dataType: varchar, tags: [pii=address] }
  - type: TABLE
    fullName: lakehouse.finance.invoice_lines
    tags: [certified]
    columns:
      - { name: invoice_id, dataType: bigint }
      - { name: line_number, dataType: integer }
      - { name: sku, dataType: varchar }
      - { name: quantity, dataType: integer }
      - { name: unit_price, dataType: 'decimal(18,2)' }
      - { name: tax_rate, dataType: double }
  - type: TABLE
    fullName: lakehouse.finance.credit_notes
    tags: [certified]
    columns:
      - { name: credit_note_id, dataType: bigint }
      - { name: invoice_id, dataType: bigint }
      - { name: issued_on, dataType: date }
      - { name: total_amount, dataType: 'decimal(18,2)' }
      - { name: reason, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.finance.payments
    tags: [certified]
    columns:
      - { name: payment_id, dataType: bigint }
      - { name: invoice_id, dataType: bigint }
      - { name: paid_at, dataType: timestamp }
      - { name: amount, dataType: 'decimal(18,2)' }
      - { name: method, dataType: varchar }
      - { name: iban, dataType: varchar, tags: [pii=bank_account] }
  - type: TABLE
    fullName: lakehouse.finance.refunds
    comment: Waiting for review before it is certified
    columns:
      - { name: refund_id, dataType: bigint }
      - { name: payment_id, dataType: bigint }
      - { name: refunded_at, dataType: timestamp }
      - { name: amount, dataType: 'decimal(18,2)' }
      - { name: reason, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.finance.general_ledger
    comment: Every posting since 2014
    tags: [certified]
    in: [monthly_close]
    columns:
      - { name: entry_id, dataType: bigint }
      - { name: account_id, dataType: bigint }
      - { name: cost_center_id, dataType: bigint }
      - { name: posted_on, dataType: date }
      - { name: debit_amount, dataType: 'decimal(18,2)' }
      - { name: credit_amount, dataType: 'decimal(18,2)' }
      - { name: memo, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.finance.general_ledger_2024
    comment: Frozen for a tax inquiry
    tags: [certified, legal_hold]
    columns:
      - { name: entry_id, dataType: bigint }
      - { name: account_id, dataType: bigint }
      - { name: posted_on, dataType: date }
      - { name: debit_amount, dataType: 'decimal(18,2)' }
      - { name: credit_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.finance.chart_of_accounts
    tags: [certified]
    columns:
      - { name: account_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: account_class, dataType: varchar }
      - { name: parent_id, dataType: bigint }
      - { name: is_active, dataType: boolean }
  - type: TABLE
    fullName: lakehouse.finance.cost_centers
    tags: [certified]
    columns:
      - { name: cost_center_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: department, dataType: varchar }
      - { name: manager_id, dataType: bigint }
  - type: TABLE
    fullName: lakehouse.finance.budgets
    tags: [certified]
    columns:
      - { name: cost_center_id, dataType: bigint }
      - { name: fiscal_year, dataType: integer }
      - { name: period_number, dataType: integer }
      - { name: planned_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.finance.forecasts
    columns:
      - { name: cost_center_id, dataType: bigint }
      - { name: period_number, dataType: integer }
      - { name: forecast_amount, dataType: 'decimal(18,2)' }
      - { name: made_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.finance.accounts_payable
    tags: [certified]
    columns:
      - { name: bill_id, dataType: bigint }
      - { name: supplier_id, dataType: bigint }
      - { name: due_on, dataType: date }
      - { name: open_amount, dataType: 'decimal(18,2)' }
      - { name: currency, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.finance.accounts_receivable
    tags: [certified]
    columns:
      - { name: invoice_id, dataType: bigint }
      - { name: customer_id, dataType: bigint }
      - { name: due_on, dataType: date }
      - { name: open_amount, dataType: 'decimal(18,2)' }
      - { name: overdue_days, dataType: integer }
  - type: TABLE
    fullName: lakehouse.finance.expense_claims
    columns:
      - { name: claim_id, dataType: bigint }
      - { name: employee_id, dataType: bigint }
      - { name: spent_on, dataType: date }
      - { name: amount, dataType: 'decimal(18,2)' }
      - { name: category, dataType: varchar }
      - { name: status, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.finance.fixed_assets
    tags: [certified]
    columns:
      - { name: asset_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: acquired_on, dataType: date }
      - { name: cost_amount, dataType: 'decimal(18,2)' }
      - { name: useful_life_days, dataType: integer }
  - type: TABLE
    fullName: lakehouse.finance.depreciation_runs
    tags: [certified]
    columns:
      - { name: asset_id, dataType: bigint }
      - { name: period_number, dataType: integer }
      - { name: posted_on, dataType: date }
      - { name: amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.finance.accruals
    columns:
      - { name: accrual_id, dataType: bigint }
      - { name: account_id, dataType: bigint }
      - { name: period_number, dataType: integer }
      - { name: amount, dataType: 'decimal(18,2)' }
      - { name: reverses_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.finance.store_leases
    tags: [sensitivity=confidential]
    columns:
      - { name: store_id, dataType: bigint }
      - { name: landlord, dataType: varchar }
      - { name: starts_on, dataType: date }
      - { name: ends_on, dataType: date }
      - { name: rent_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.finance.exchange_rates
    tags: [certified, sensitivity=public]
    columns:
      - { name: currency, dataType: varchar }
      - { name: valid_on, dataType: date }
      - { name: exchange_rate, dataType: double }
  - type: TABLE
    fullName: lakehouse.finance.gift_card_liabilities
    columns:
      - { name: card_id, dataType: bigint }
      - { name: issued_on, dataType: date }
      - { name: open_amount, dataType: 'decimal(18,2)' }
      - { name: expires_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.finance.payroll_journal
    comment: Certified and restricted at once
    tags: [certified, sensitivity=restricted]
    columns:
      - { name: entry_id, dataType: bigint }
      - { name: cost_center_id, dataType: bigint }
      - { name: employee_id, dataType: bigint }
      - { name: posted_on, dataType: date }
      - { name: gross_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.finance.acquisition_targets
    tags: [sensitivity=restricted]
    columns:
      - { name: target_id, dataType: bigint }
      - { name: company, dataType: varchar }
      - { name: valuation_amount, dataType: 'decimal(18,2)' }
      - { name: stage, dataType: varchar }
      - { name: updated_at, dataType: timestamp }
  - type: VIEW
    fullName: lakehouse.finance.trial_balance
    tags: [certified]
    in: [monthly_close]
    columns:
      - { name: account_id, dataType: bigint }
      - { name: period_number, dataType: integer }
      - { name: closing_amount, dataType: 'decimal(18,2)' }

  - type: SCHEMA
    fullName: lakehouse.finance:eu
    comment: Statutory reporting in Europe
  - type: TABLE
    fullName: lakehouse.finance:eu.vat_returns
    tags: [certified]
    columns:
      - { name: country, dataType: varchar }
      - { name: period_number, dataType: integer }
      - { name: output_tax_amount, dataType: 'decimal(18,2)' }
      - { name: input_tax_amount, dataType: 'decimal(18,2)' }
      - { name: filed_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.finance:eu.intrastat_dispatches
    columns:
      - { name: country, dataType: varchar }
      - { name: commodity_code, dataType: varchar }
      - { name: period_number, dataType: integer }
      - { name: value_amount, dataType: 'decimal(18,2)' }
      - { name: weight_kg, dataType: double }
  - type: TABLE
    fullName: lakehouse.finance:eu.sepa_mandates
    columns:
      - { name: mandate_id, dataType: bigint }
      - { name: customer_id, dataType: bigint }
      - { name: iban, dataType: varchar, tags: [pii=bank_account] }
      - { name: signed_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.finance:eu.statutory_accounts
    tags: [certified]
    columns:
      - { name: entity, dataType: varchar }
      - { name: fiscal_year, dataType: integer }
      - { name: account_id, dataType: bigint }
      - { name: closing_amount, dataType: 'decimal(18,2)' }

  - type: SCHEMA
    fullName: lakehouse.finance:treasury
    comment: Cash and banks
    tags: [sensitivity=restricted]
  - type: TABLE
    fullName: lakehouse.finance:treasury.bank_accounts
    columns:
      - { name: bank_account_id, dataType: bigint }
      - { name: bank, dataType: varchar }
      - { name: iban, dataType: varchar, tags: [pii=bank_account] }
      - { name: currency, dataType: varchar }
      - { name: opened_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.finance:treasury.bank_statements
    columns:
      - { name: bank_account_id, dataType: bigint }
      - { name: booked_on, dataType: date }
      - { name: amount, dataType: 'decimal(18,2)' }
      - { name: counterparty, dataType: varchar }
      - { name: reference, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.finance:treasury.cash_positions
    columns:
      - { name: entity, dataType: varchar }
      - { name: valued_on, dataType: date }
      - { name: closing_amount, dataType: 'decimal(18,2)' }
      - { name: currency, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.finance:treasury.hedges
    columns:
      - { name: hedge_id, dataType: bigint }
      - { name: currency, dataType: varchar }
      - { name: notional_amount, dataType: 'decimal(18,2)' }
      - { name: matures_on, dataType: date }
  # To fix: tagged public, but the schema's restriction still holds.
  - type: TABLE
    fullName: lakehouse.finance:treasury.bank_holidays
    tags: [sensitivity=public]
    columns:
      - { name: country, dataType: varchar }
      - { name: closed_on, dataType: date }
      - { name: title, dataType: varchar }

  - type: SCHEMA
    fullName: lakehouse.sales
    comment: Shops and the web shop
    tags: [layer=curated]
    owners: [{ user: glen.armstrong, type: BUSINESS_OWNER }]
  - type: TABLE
    fullName: lakehouse.sales.transactions
    tags: [certified, regional]
    columns:
      - { name: transaction_id, dataType: bigint }
      - { name: store_id, dataType: bigint }
      - { name: region, dataType: varchar, tags: [region] }
      - { name: sold_at, dataType: timestamp }
      - { name: total_amount, dataType: 'decimal(18,2)' }
      - { name: member_id, dataType: bigint }
  - type: TABLE
    fullName: lakehouse.sales.transaction_lines
    tags: [certified]
    columns:
      - { name: transaction_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: quantity, dataType: integer }
      - { name: unit_price, dataType: 'decimal(18,2)' }
      - { name: discount_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.sales.returns
    tags: [certified, regional]
    columns:
      - { name: return_id, dataType: bigint }
      - { name: transaction_id, dataType: bigint }
      - { name: region, dataType: varchar, tags: [region] }
      - { name: returned_on, dataType: date }
      - { name: sku, dataType: varchar }
      - { name: reason, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.sales.stores
    tags: [certified, sensitivity=public]
    columns:
      - { name: store_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: city, dataType: varchar }
      - { name: country, dataType: varchar }
      - { name: opened_on, dataType: date }
      - { name: floor_area_sqm, dataType: integer }
  - type: TABLE
    fullName: lakehouse.sales.store_footfall
    tags: [regional]
    columns:
      - { name: store_id, dataType: bigint }
      - { name: region, dataType: varchar, tags: [region] }
      - { name: counted_on, dataType: date }
      - { name: visitor_count, dataType: integer }
  - type: TABLE
    fullName: lakehouse.sales.sales_targets
    tags: [regional]
    columns:
      - { name: store_id, dataType: bigint }
      - { name: region, dataType: varchar, tags: [region] }
      - { name: period_number, dataType: integer }
      - { name: target_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.sales.price_lists
    tags: [certified]
    columns:
      - { name: sku, dataType: varchar }
      - { name: currency, dataType: varchar }
      - { name: unit_price, dataType: 'decimal(18,2)' }
      - { name: valid_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.sales.promotions
    tags: [certified]
    columns:
      - { name: promotion_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: starts_on, dataType: date }
      - { name: ends_on, dataType: date }
      - { name: discount_rate, dataType: double }
  - type: TABLE
    fullName: lakehouse.sales.wholesale_accounts
    tags: [regional]
    columns:
      - { name: account_id, dataType: bigint }
      - { name: company, dataType: varchar }
      - { name: region, dataType: varchar, tags: [region] }
      - { name: contact_name, dataType: varchar, tags: [pii=name] }
      - { name: contact_email, dataType: varchar, tags: [pii=email] }
      - { name: credit_limit_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.sales.wholesale_orders
    tags: [certified, regional]
    columns:
      - { name: order_id, dataType: bigint }
      - { name: account_id, dataType: bigint }
      - { name: region, dataType: varchar, tags: [region] }
      - { name: ordered_at, dataType: timestamp }
      - { name: total_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.sales.commissions
    tags: [sensitivity=confidential]
    columns:
      - { name: employee_id, dataType: bigint }
      - { name: period_number, dataType: integer }
      - { name: sales_amount, dataType: 'decimal(18,2)' }
      - { name: commission_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.sales.rentals
    columns:
      - { name: rental_id, dataType: bigint }
      - { name: store_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: starts_on, dataType: date }
      - { name: ends_on, dataType: date }
      - { name: deposit_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.sales.repairs
    columns:
      - { name: repair_id, dataType: bigint }
      - { name: store_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: received_on, dataType: date }
      - { name: status, dataType: varchar }
      - { name: labour_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.sales.till_sessions
    columns:
      - { name: till_id, dataType: bigint }
      - { name: store_id, dataType: bigint }
      - { name: opened_at, dataType: timestamp }
      - { name: closed_at, dataType: timestamp }
      - { name: cash_difference_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.sales.opening_hours
    tags: [sensitivity=public]
    columns:
      - { name: store_id, dataType: bigint }
      - { name: weekday, dataType: varchar }
      - { name: opens, dataType: varchar }
      - { name: closes, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.sales.trade_ins
    columns:
      - { name: trade_in_id, dataType: bigint }
      - { name: store_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: condition, dataType: varchar }
      - { name: credit_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.sales.marketplace_orders
    tags: [regional]
    columns:
      - { name: order_id, dataType: bigint }
      - { name: marketplace, dataType: varchar }
      - { name: ship_to_region, dataType: varchar, tags: [region] }
      - { name: ordered_at, dataType: timestamp }
      - { name: total_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.sales.markdowns
    columns:
      - { name: sku, dataType: varchar }
      - { name: starts_on, dataType: date }
      - { name: discount_rate, dataType: double }
      - { name: reason, dataType: varchar }

  - type: SCHEMA
    fullName: lakehouse.marketing
    comment: Campaigns and the loyalty club
    tags: [layer=curated]
    owners: [{ user: mia.castellano }]
    in: [customers]
  - type: TABLE
    fullName: lakehouse.marketing.campaigns
    tags: [certified]
    columns:
      - { name: campaign_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: channel, dataType: varchar }
      - { name: starts_on, dataType: date }
      - { name: ends_on, dataType: date }
      - { name: budget_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.marketing.campaign_sends
    columns:
      - { name: send_id, dataType: bigint }
      - { name: campaign_id, dataType: bigint }
      - { name: member_id, dataType: bigint }
      - { name: sent_at, dataType: timestamp }
  - type: TABLE
    fullName: lakehouse.marketing.email_clicks
    columns:
      - { name: send_id, dataType: bigint }
      - { name: clicked_at, dataType: timestamp }
      - { name: url, dataType: varchar }
      - { name: device, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.marketing.newsletter_subscribers
    columns:
      - { name: subscriber_id, dataType: bigint }
      - { name: email, dataType: varchar, tags: [pii=email] }
      - { name: language, dataType: varchar }
      - { name: subscribed_at, dataType: timestamp }
      - { name: is_confirmed, dataType: boolean }
  - type: TABLE
    fullName: lakehouse.marketing.loyalty_members
    tags: [certified, sensitivity=confidential]
    in: [customer_360]
    columns:
      - { name: member_id, dataType: bigint }
      - { name: full_name, dataType: varchar, tags: [pii=name] }
      - { name: email, dataType: varchar, tags: [pii=email] }
      - { name: birth_date, dataType: date, tags: [pii=birth_date] }
      - { name: tier, dataType: varchar }
      - { name: joined_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.marketing.loyalty_points
    columns:
      - { name: member_id, dataType: bigint }
      - { name: earned_on, dataType: date }
      - { name: point_count, dataType: integer }
      - { name: transaction_id, dataType: bigint }
  - type: TABLE
    fullName: lakehouse.marketing.segments
    columns:
      - { name: segment_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: rule, dataType: varchar }
      - { name: member_count, dataType: integer }
  - type: TABLE
    fullName: lakehouse.marketing.segment_members
    columns:
      - { name: segment_id, dataType: bigint }
      - { name: member_id, dataType: bigint }
      - { name: added_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.marketing.ad_spend
    tags: [certified]
    columns:
      - { name: campaign_id, dataType: bigint }
      - { name: network, dataType: varchar }
      - { name: spent_on, dataType: date }
      - { name: amount, dataType: 'decimal(18,2)' }
      - { name: impression_count, dataType: integer }
  - type: TABLE
    fullName: lakehouse.marketing.attribution
    columns:
      - { name: order_id, dataType: bigint }
      - { name: campaign_id, dataType: bigint }
      - { name: credit_rate, dataType: double }
      - { name: model, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.marketing.consents
    tags: [certified, retention=6y]
    columns:
      - { name: member_id, dataType: bigint }
      - { name: purpose, dataType: varchar }
      - { name: is_given, dataType: boolean }
      - { name: recorded_at, dataType: timestamp }
  - type: TABLE
    fullName: lakehouse.marketing.survey_responses
    columns:
      - { name: response_id, dataType: bigint }
      - { name: survey, dataType: varchar }
      - { name: answered_at, dataType: timestamp }
      - { name: score, dataType: integer }
      - { name: remarks, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.marketing.coupons
    columns:
      - { name: coupon_code, dataType: varchar }
      - { name: campaign_id, dataType: bigint }
      - { name: expires_on, dataType: date }
      - { name: redemption_count, dataType: integer }
  - type: TABLE
    fullName: lakehouse.marketing.referrals
    columns:
      - { name: member_id, dataType: bigint }
      - { name: referred_member_id, dataType: bigint }
      - { name: referred_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.marketing.sponsorships
    columns:
      - { name: sponsorship_id, dataType: bigint }
      - { name: athlete, dataType: varchar }
      - { name: sport, dataType: varchar }
      - { name: fee_amount, dataType: 'decimal(18,2)' }
      - { name: ends_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.marketing.event_signups
    columns:
      - { name: event_id, dataType: bigint }
      - { name: full_name, dataType: varchar, tags: [pii=name] }
      - { name: city, dataType: varchar }
      - { name: signed_up_at, dataType: timestamp }

  - type: SCHEMA
    fullName: lakehouse.supply_chain
    comment: From the factory to the door
    tags: [layer=curated, department=operations]
    owners: [{ user: bruno.costa }]
    in: [goods]
  - type: TABLE
    fullName: lakehouse.supply_chain.suppliers
    tags: [certified]
    columns:
      - { name: supplier_id, dataType: bigint }
      - { name: company, dataType: varchar }
      - { name: country, dataType: varchar }
      - { name: contact_name, dataType: varchar, tags: [pii=name] }
      - { name: contact_email, dataType: varchar, tags: [pii=email] }
  - type: TABLE
    fullName: lakehouse.supply_chain.supplier_contracts
    tags: [sensitivity=confidential]
    columns:
      - { name: contract_id, dataType: bigint }
      - { name: supplier_id, dataType: bigint }
      - { name: starts_on, dataType: date }
      - { name: ends_on, dataType: date }
      - { name: rebate_rate, dataType: double }
  - type: TABLE
    fullName: lakehouse.supply_chain.supplier_audits
    columns:
      - { name: audit_id, dataType: bigint }
      - { name: supplier_id, dataType: bigint }
      - { name: audited_on, dataType: date }
      - { name: score, dataType: integer }
  - type: TABLE
    fullName: lakehouse.supply_chain.purchase_orders
    tags: [certified]
    columns:
      - { name: purchase_order_id, dataType: bigint }
      - { name: supplier_id, dataType: bigint }
      - { name: ordered_at, dataType: timestamp }
      - { name: total_amount, dataType: 'decimal(18,2)' }
      - { name: status, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.supply_chain.purchase_order_lines
    tags: [certified]
    columns:
      - { name: purchase_order_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: quantity, dataType: integer }
      - { name: unit_price, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.supply_chain.goods_receipts
    columns:
      - { name: receipt_id, dataType: bigint }
      - { name: purchase_order_id, dataType: bigint }
      - { name: depot_id, dataType: bigint }
      - { name: received_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.supply_chain.depots
    tags: [certified]
    columns:
      - { name: depot_id, dataType: bigint }
      - { name: city, dataType: varchar }
      - { name: country, dataType: varchar }
      - { name: pallet_count, dataType: integer }
  - type: TABLE
    fullName: lakehouse.supply_chain.stock_levels
    tags: [certified]
    columns:
      - { name: sku, dataType: varchar }
      - { name: depot_id, dataType: bigint }
      - { name: counted_on, dataType: date }
      - { name: quantity, dataType: integer }
  - type: TABLE
    fullName: lakehouse.supply_chain.stock_movements
    columns:
      - { name: movement_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: depot_id, dataType: bigint }
      - { name: moved_at, dataType: timestamp }
      - { name: quantity, dataType: integer }
  - type: TABLE
    fullName: lakehouse.supply_chain.stock_counts
    columns:
      - { name: depot_id, dataType: bigint }
      - { name: counted_on, dataType: date }
      - { name: sku, dataType: varchar }
      - { name: difference_count, dataType: integer }
  - type: TABLE
    fullName: lakehouse.supply_chain.shipments
    tags: [certified, shared_with=carriers]
    columns:
      - { name: shipment_id, dataType: bigint }
      - { name: order_id, dataType: bigint }
      - { name: carrier, dataType: varchar }
      - { name: shipped_at, dataType: timestamp }
      - { name: weight_kg, dataType: double }
      - { name: delivery_address, dataType: varchar, tags: [pii=address] }
  - type: TABLE
    fullName: lakehouse.supply_chain.delivery_slots
    tags: [shared_with=carriers]
    columns:
      - { name: depot_id, dataType: bigint }
      - { name: starts_at, dataType: timestamp }
      - { name: ends_at, dataType: timestamp }
      - { name: parcel_count, dataType: integer }
  - type: TABLE
    fullName: lakehouse.supply_chain.carrier_rates
    tags: [sensitivity=confidential]
    columns:
      - { name: carrier, dataType: varchar }
      - { name: zone, dataType: varchar }
      - { name: weight_kg, dataType: double }
      - { name: unit_price, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.supply_chain.customs_declarations
    columns:
      - { name: declaration_id, dataType: bigint }
      - { name: shipment_id, dataType: bigint }
      - { name: commodity_code, dataType: varchar }
      - { name: value_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.supply_chain.demand_plans
    tags: [shared_with=suppliers]
    columns:
      - { name: sku, dataType: varchar }
      - { name: starts_on, dataType: date }
      - { name: quantity, dataType: integer }
  - type: TABLE
    fullName: lakehouse.supply_chain.factories
    columns:
      - { name: factory_id, dataType: bigint }
      - { name: supplier_id, dataType: bigint }
      - { name: city, dataType: varchar }
      - { name: country, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.supply_chain.containers
    columns:
      - { name: container_id, dataType: bigint }
      - { name: vessel, dataType: varchar }
      - { name: departs_on, dataType: date }
      - { name: arrives_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.supply_chain.quality_inspections
    columns:
      - { name: inspection_id, dataType: bigint }
      - { name: receipt_id, dataType: bigint }
      - { name: inspected_on, dataType: date }
      - { name: defect_count, dataType: integer }
  - type: TABLE
    fullName: lakehouse.supply_chain.store_transfers
    columns:
      - { name: transfer_id, dataType: bigint }
      - { name: depot_id, dataType: bigint }
      - { name: store_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: quantity, dataType: integer }

  - type: SCHEMA
    fullName: lakehouse.product
    comment: What we sell, and how people browse it
    tags: [layer=curated, department=data_science]
    in: [goods]
  - type: TABLE
    fullName: lakehouse.product.products
    tags: [certified, sensitivity=public]
    columns:
      - { name: sku, dataType: varchar }
      - { name: title, dataType: varchar }
      - { name: brand, dataType: varchar }
      - { name: category_id, dataType: bigint }
      - { name: weight_kg, dataType: double }
      - { name: launched_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.product.categories
    tags: [certified, sensitivity=public]
    columns:
      - { name: category_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: parent_id, dataType: bigint }
  - type: TABLE
    fullName: lakehouse.product.variants
    tags: [certified, sensitivity=public]
    columns:
      - { name: variant_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: colour, dataType: varchar }
      - { name: size, dataType: varchar }
      - { name: barcode, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.product.materials
    tags: [sensitivity=public]
    columns:
      - { name: sku, dataType: varchar }
      - { name: material, dataType: varchar }
      - { name: share_rate, dataType: double }
      - { name: is_recycled, dataType: boolean }
  - type: TABLE
    fullName: lakehouse.product.product_costs
    tags: [sensitivity=confidential]
    columns:
      - { name: sku, dataType: varchar }
      - { name: valid_on, dataType: date }
      - { name: cost_amount, dataType: 'decimal(18,2)' }
      - { name: currency, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.product.reviews
    columns:
      - { name: review_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: score, dataType: integer }
      - { name: remarks, dataType: varchar }
      - { name: written_on, dataType: date }
  - type: TABLE
    fullName: lakehouse.product.recalls
    tags: [legal_hold]
    columns:
      - { name: recall_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: announced_on, dataType: date }
      - { name: reason, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.product.warranty_claims
    columns:
      - { name: claim_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: claimed_on, dataType: date }
      - { name: fault, dataType: varchar }
      - { name: status, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.product.page_views
    tags: [retention=400d]
    columns:
      - { name: session_id, dataType: bigint }
      - { name: viewed_at, dataType: timestamp }
      - { name: url, dataType: varchar }
      - { name: device, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.product.searches
    tags: [retention=400d]
    columns:
      - { name: session_id, dataType: bigint }
      - { name: searched_at, dataType: timestamp }
      - { name: query, dataType: varchar }
      - { name: result_count, dataType: integer }
  - type: TABLE
    fullName: lakehouse.product.sessions
    tags: [retention=400d]
    columns:
      - { name: session_id, dataType: bigint }
      - { name: started_at, dataType: timestamp }
      - { name: referrer, dataType: varchar }
      - { name: country, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.product.experiments
    columns:
      - { name: experiment_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: starts_on, dataType: date }
      - { name: ends_on, dataType: date }
      - { name: winner, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.product.size_charts
    tags: [sensitivity=public]
    columns:
      - { name: brand, dataType: varchar }
      - { name: category_id, dataType: bigint }
      - { name: size, dataType: varchar }
      - { name: chest_cm, dataType: integer }
      - { name: waist_cm, dataType: integer }
  - type: TABLE
    fullName: lakehouse.product.brands
    tags: [certified, sensitivity=public]
    columns:
      - { name: brand, dataType: varchar }
      - { name: country, dataType: varchar }
      - { name: founded_year, dataType: integer }
  - type: TABLE
    fullName: lakehouse.product.care_instructions
    tags: [sensitivity=public]
    columns:
      - { name: sku, dataType: varchar }
      - { name: language, dataType: varchar }
      - { name: body, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.product.bundles
    columns:
      - { name: bundle_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: quantity, dataType: integer }

  - type: SCHEMA
    fullName: lakehouse.raw
    comment: As it arrived from other systems
    tags: [layer=raw, retention=90d]
    owners: [{ group: data_platform }]
  - type: TABLE
    fullName: lakehouse.raw.erp_postings
    columns:
      - { name: batch_id, dataType: bigint }
      - { name: loaded_at, dataType: timestamp }
      - { name: document_number, dataType: varchar }
      - { name: payload, dataType: json }
  - type: TABLE
    fullName: lakehouse.raw.erp_vendors
    columns:
      - { name: batch_id, dataType: bigint }
      - { name: loaded_at, dataType: timestamp }
      - { name: vendor_number, dataType: varchar }
      - { name: payload, dataType: json }
  - type: TABLE
    fullName: lakehouse.raw.pos_receipts
    columns:
      - { name: batch_id, dataType: bigint }
      - { name: loaded_at, dataType: timestamp }
      - { name: till_id, dataType: bigint }
      - { name: payload, dataType: json }
  - type: TABLE
    fullName: lakehouse.raw.web_events
    columns:
      - { name: event_id, dataType: bigint }
      - { name: received_at, dataType: timestamp }
      - { name: event_type, dataType: varchar }
      - { name: payload, dataType: json }
  - type: TABLE
    fullName: lakehouse.raw.app_events
    columns:
      - { name: event_id, dataType: bigint }
      - { name: received_at, dataType: timestamp }
      - { name: app_version, dataType: varchar }
      - { name: payload, dataType: json }
  - type: TABLE
    fullName: lakehouse.raw.ad_network_reports
    columns:
      - { name: network, dataType: varchar }
      - { name: report_on, dataType: date }
      - { name: payload, dataType: json }
  - type: TABLE
    fullName: lakehouse.raw.carrier_scans
    columns:
      - { name: tracking_code, dataType: varchar }
      - { name: scanned_at, dataType: timestamp }
      - { name: location, dataType: varchar }
      - { name: status, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.raw.payment_settlements
    columns:
      - { name: batch_id, dataType: bigint }
      - { name: settled_on, dataType: date }
      - { name: gross_amount, dataType: 'decimal(18,2)' }
      - { name: fee_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.raw.crm_contacts
    columns:
      - { name: contact_id, dataType: bigint }
      - { name: full_name, dataType: varchar, tags: [pii=name] }
      - { name: email, dataType: varchar, tags: [pii=email] }
      - { name: phone, dataType: varchar, tags: [pii=phone] }
      - { name: loaded_at, dataType: timestamp }
  - type: TABLE
    fullName: lakehouse.raw.weather_observations
    columns:
      - { name: station, dataType: varchar }
      - { name: observed_at, dataType: timestamp }
      - { name: temperature_c, dataType: double }
      - { name: rain_mm, dataType: double }
  - type: TABLE
    fullName: lakehouse.raw.competitor_prices
    columns:
      - { name: retailer, dataType: varchar }
      - { name: barcode, dataType: varchar }
      - { name: seen_on, dataType: date }
      - { name: unit_price, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: lakehouse.raw.load_errors
    columns:
      - { name: batch_id, dataType: bigint }
      - { name: failed_at, dataType: timestamp }
      - { name: source, dataType: varchar }
      - { name: message, dataType: varchar }
  - type: TABLE
    fullName: lakehouse.raw.footfall_sensors
    columns:
      - { name: sensor_id, dataType: bigint }
      - { name: store_id, dataType: bigint }
      - { name: counted_at, dataType: timestamp }
      - { name: visitor_count, dataType: integer }
  - type: TABLE
    fullName: lakehouse.raw.marketplace_feeds
    columns:
      - { name: marketplace, dataType: varchar }
      - { name: loaded_at, dataType: timestamp }
      - { name: payload, dataType: json }
  # To fix: tagged as personal data, but its columns were never scanned.
  - type: TABLE
    fullName: lakehouse.raw.trade_fair_leads
    tags: [pii=email]

  - type: CATALOG
    fullName: warehouse
    platform: snowflake
    comment: Marts behind the dashboards
    tags: [sensitivity=internal]
    owners: [{ group: analytics, type: TECHNICAL_OWNER }]

  - type: SCHEMA
    fullName: warehouse.marts
    comment: Facts and dimensions
    tags: [layer=mart]
    owners: [{ user: dora.kiss }]
  - type: TABLE
    fullName: warehouse.marts.dim_customer
    comment: One row for each customer
    tags: [certified]
    in: [customer_360]
    columns:
      - { name: customer_id, dataType: bigint }
      - { name: full_name, dataType: varchar, tags: [pii=name] }
      - { name: email, dataType: varchar, tags: [pii=email] }
      - { name: phone, dataType: varchar, tags: [pii=phone] }
      - { name: birth_date, dataType: date, tags: [pii=birth_date] }
      - { name: country, dataType: varchar }
      - { name: first_order_on, dataType: date }
  - type: TABLE
    fullName: warehouse.marts.dim_product
    tags: [certified]
    columns:
      - { name: sku, dataType: varchar }
      - { name: title, dataType: varchar }
      - { name: brand, dataType: varchar }
      - { name: category, dataType: varchar }
      - { name: season, dataType: varchar }
  - type: TABLE
    fullName: warehouse.marts.dim_store
    tags: [certified]
    columns:
      - { name: store_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: city, dataType: varchar }
      - { name: country, dataType: varchar }
  - type: TABLE
    fullName: warehouse.marts.dim_date
    tags: [certified, sensitivity=public]
    columns:
      - { name: calendar_on, dataType: date }
      - { name: fiscal_year, dataType: integer }
      - { name: period_number, dataType: integer }
      - { name: is_holiday, dataType: boolean }
  - type: TABLE
    fullName: warehouse.marts.dim_supplier
    tags: [certified]
    columns:
      - { name: supplier_id, dataType: bigint }
      - { name: company, dataType: varchar }
      - { name: country, dataType: varchar }
  - type: TABLE
    fullName: warehouse.marts.dim_channel
    tags: [certified]
    columns:
      - { name: channel_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: is_online, dataType: boolean }
  - type: TABLE
    fullName: warehouse.marts.dim_promotion
    columns:
      - { name: promotion_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: discount_rate, dataType: double }
  - type: TABLE
    fullName: warehouse.marts.fct_sales
    tags: [certified, regional]
    in: [net_revenue]
    columns:
      - { name: sold_on, dataType: date }
      - { name: sku, dataType: varchar }
      - { name: store_id, dataType: bigint }
      - { name: region, dataType: varchar, tags: [region] }
      - { name: quantity, dataType: integer }
      - { name: net_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: warehouse.marts.fct_returns
    tags: [certified, regional]
    columns:
      - { name: returned_on, dataType: date }
      - { name: sku, dataType: varchar }
      - { name: region, dataType: varchar, tags: [region] }
      - { name: quantity, dataType: integer }
      - { name: net_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: warehouse.marts.fct_inventory
    tags: [certified]
    columns:
      - { name: counted_on, dataType: date }
      - { name: sku, dataType: varchar }
      - { name: depot_id, dataType: bigint }
      - { name: quantity, dataType: integer }
      - { name: cost_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: warehouse.marts.fct_margin
    tags: [certified, sensitivity=confidential]
    columns:
      - { name: period_number, dataType: integer }
      - { name: sku, dataType: varchar }
      - { name: net_amount, dataType: 'decimal(18,2)' }
      - { name: cost_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: warehouse.marts.fct_web_traffic
    tags: [certified]
    columns:
      - { name: visited_on, dataType: date }
      - { name: channel_id, dataType: bigint }
      - { name: session_count, dataType: integer }
      - { name: order_count, dataType: integer }
  - type: TABLE
    fullName: warehouse.marts.fct_deliveries
    tags: [certified]
    columns:
      - { name: shipped_on, dataType: date }
      - { name: carrier, dataType: varchar }
      - { name: parcel_count, dataType: integer }
      - { name: late_count, dataType: integer }
  - type: TABLE
    fullName: warehouse.marts.fct_support
    columns:
      - { name: opened_on, dataType: date }
      - { name: channel_id, dataType: bigint }
      - { name: ticket_count, dataType: integer }
      - { name: satisfaction_rate, dataType: double }
  - type: TABLE
    fullName: warehouse.marts.customer_lifetime_value
    tags: [certified]
    in: [customer_360]
    columns:
      - { name: customer_id, dataType: bigint }
      - { name: lifetime_amount, dataType: 'decimal(18,2)' }
      - { name: order_count, dataType: integer }
      - { name: last_order_on, dataType: date }
  - type: TABLE
    fullName: warehouse.marts.cohort_retention
    columns:
      - { name: cohort_on, dataType: date }
      - { name: period_number, dataType: integer }
      - { name: retained_rate, dataType: double }
  - type: TABLE
    fullName: warehouse.marts.fct_purchases
    tags: [certified]
    columns:
      - { name: ordered_on, dataType: date }
      - { name: supplier_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: quantity, dataType: integer }
      - { name: cost_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: warehouse.marts.fct_rentals
    columns:
      - { name: starts_on, dataType: date }
      - { name: store_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: net_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: warehouse.marts.fct_sales_v1
    comment: Replaced by fct_sales
    tags: [deprecated]
    columns:
      - { name: sold_on, dataType: date }
      - { name: sku, dataType: varchar }
      - { name: quantity, dataType: integer }
      - { name: amount, dataType: 'decimal(18,2)' }

  - type: SCHEMA
    fullName: warehouse.reports
    comment: What the dashboards read
    tags: [layer=mart]
  - type: VIEW
    fullName: warehouse.reports.daily_revenue
    tags: [certified, regional]
    in: [net_revenue]
    reads: [{ object: warehouse.marts.fct_sales, columns: [sold_on, region, net_amount] }]
    columns:
      - { name: sold_on, dataType: date }
      - { name: region, dataType: varchar, tags: [region] }
      - { name: net_amount, dataType: 'decimal(18,2)' }
      - { name: order_count, dataType: integer }
  - type: VIEW
    fullName: warehouse.reports.store_league_table
    tags: [certified, regional]
    columns:
      - { name: store_id, dataType: bigint }
      - { name: region, dataType: varchar, tags: [region] }
      - { name: net_amount, dataType: 'decimal(18,2)' }
      - { name: target_amount, dataType: 'decimal(18,2)' }
  - type: VIEW
    fullName: warehouse.reports.best_sellers
    tags: [certified]
    columns:
      - { name: sku, dataType: varchar }
      - { name: title, dataType: varchar }
      - { name: quantity, dataType: integer }
      - { name: net_amount, dataType: 'decimal(18,2)' }
  - type: VIEW
    fullName: warehouse.reports.stock_cover
    tags: [certified]
    columns:
      - { name: sku, dataType: varchar }
      - { name: cover_days, dataType: integer }
      - { name: quantity, dataType: integer }
  - type: VIEW
    fullName: warehouse.reports.campaign_return
    columns:
      - { name: campaign_id, dataType: bigint }
      - { name: spend_amount, dataType: 'decimal(18,2)' }
      - { name: net_amount, dataType: 'decimal(18,2)' }
  # To fix: its email lacks the tag of the column that it shows, so it would give away what hash_contact_details masks.
  - type: VIEW
    fullName: warehouse.reports.new_customers
    tags: [certified]
    reads: [{ object: warehouse.marts.dim_customer, columns: [customer_id, email, first_order_on] }]
    columns:
      - { name: customer_id, dataType: bigint }
      - { name: email, dataType: varchar }
      - { name: first_order_on, dataType: date }
  - type: VIEW
    fullName: warehouse.reports.board_pack
    tags: [certified, sensitivity=restricted]
    columns:
      - { name: period_number, dataType: integer }
      - { name: net_amount, dataType: 'decimal(18,2)' }
      - { name: profit_amount, dataType: 'decimal(18,2)' }
      - { name: cash_amount, dataType: 'decimal(18,2)' }
  - type: VIEW
    fullName: warehouse.reports.sustainability_report
    tags: [certified, sensitivity=public]
    columns:
      - { name: fiscal_year, dataType: integer }
      - { name: emissions_kg, dataType: double }
      - { name: recycled_rate, dataType: double }

  - type: SCHEMA
    fullName: warehouse.sandbox
    comment: Analysts' scratch space
    tags: [retention=30d]
  - type: TABLE
    fullName: warehouse.sandbox.price_elasticity_draft
    columns:
      - { name: sku, dataType: varchar }
      - { name: unit_price, dataType: 'decimal(18,2)' }
      - { name: quantity, dataType: integer }
      - { name: elasticity_score, dataType: double }
  - type: TABLE
    fullName: warehouse.sandbox.basket_pairs
    columns:
      - { name: sku, dataType: varchar }
      - { name: other_sku, dataType: varchar }
      - { name: basket_count, dataType: integer }
  - type: TABLE
    fullName: warehouse.sandbox.new_store_candidates
    columns:
      - { name: city, dataType: varchar }
      - { name: population_count, dataType: integer }
      - { name: rent_amount, dataType: 'decimal(18,2)' }
      - { name: score, dataType: integer }
  - type: TABLE
    fullName: warehouse.sandbox.winter_range_review
    columns:
      - { name: sku, dataType: varchar }
      - { name: season, dataType: varchar }
      - { name: sell_through_rate, dataType: double }
  - type: TABLE
    fullName: warehouse.sandbox.returns_by_size
    columns:
      - { name: sku, dataType: varchar }
      - { name: size, dataType: varchar }
      - { name: return_rate, dataType: double }
  - type: TABLE
    fullName: warehouse.sandbox.loyalty_tier_whatif
    columns:
      - { name: tier, dataType: varchar }
      - { name: member_count, dataType: integer }
      - { name: cost_amount, dataType: 'decimal(18,2)' }

  - type: CATALOG
    fullName: shop
    platform: postgresql
    comment: A replica of the web shop's database
    tags: [sensitivity=confidential]
    owners: [{ user: viktor.petrov, type: TECHNICAL_OWNER }]
    in: [postgresql]

  - type: SCHEMA
    fullName: shop.accounts
    in: [customers]
  - type: TABLE
    fullName: shop.accounts.customers
    in: [customer_360]
    columns:
      - { name: customer_id, dataType: bigint }
      - { name: full_name, dataType: varchar, tags: [pii=name] }
      - { name: email, dataType: varchar, tags: [pii=email] }
      - { name: phone, dataType: varchar, tags: [pii=phone] }
      - { name: birth_date, dataType: date, tags: [pii=birth_date] }
      - { name: created_at, dataType: timestamp }
  - type: TABLE
    fullName: shop.accounts.addresses
    columns:
      - { name: address_id, dataType: bigint }
      - { name: customer_id, dataType: bigint }
      - { name: street_address, dataType: varchar, tags: [pii=address] }
      - { name: city, dataType: varchar }
      - { name: postcode, dataType: varchar }
      - { name: country, dataType: varchar }
  - type: TABLE
    fullName: shop.accounts.payment_methods
    columns:
      - { name: method_id, dataType: bigint }
      - { name: customer_id, dataType: bigint }
      - { name: brand, dataType: varchar }
      - { name: iban, dataType: varchar, tags: [pii=bank_account] }
      - { name: expires_on, dataType: date }
  - type: TABLE
    fullName: shop.accounts.preferences
    columns:
      - { name: customer_id, dataType: bigint }
      - { name: language, dataType: varchar }
      - { name: currency, dataType: varchar }
      - { name: is_subscribed, dataType: boolean }
  - type: TABLE
    fullName: shop.accounts.wishlists
    columns:
      - { name: customer_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: added_at, dataType: timestamp }
  - type: TABLE
    fullName: shop.accounts.login_attempts
    tags: [retention=90d]
    columns:
      - { name: customer_id, dataType: bigint }
      - { name: attempted_at, dataType: timestamp }
      - { name: ip_address, dataType: varchar, tags: [pii=address] }
      - { name: is_successful, dataType: boolean }
  - type: TABLE
    fullName: shop.accounts.erasure_requests
    columns:
      - { name: request_id, dataType: bigint }
      - { name: customer_id, dataType: bigint }
      - { name: requested_on, dataType: date }
      - { name: completed_on, dataType: date }
  - type: TABLE
    fullName: shop.accounts.store_credits
    columns:
      - { name: customer_id, dataType: bigint }
      - { name: open_amount, dataType: 'decimal(18,2)' }
      - { name: expires_on, dataType: date }
  - type: TABLE
    fullName: shop.accounts.linked_identities
    columns:
      - { name: customer_id, dataType: bigint }
      - { name: provider, dataType: varchar }
      - { name: linked_at, dataType: timestamp }

  - type: SCHEMA
    fullName: shop.checkout
    in: [customers]
  - type: TABLE
    fullName: shop.checkout.carts
    columns:
      - { name: cart_id, dataType: bigint }
      - { name: customer_id, dataType: bigint }
      - { name: created_at, dataType: timestamp }
      - { name: updated_at, dataType: timestamp }
  - type: TABLE
    fullName: shop.checkout.cart_items
    columns:
      - { name: cart_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: quantity, dataType: integer }
  - type: TABLE
    fullName: shop.checkout.orders
    columns:
      - { name: order_id, dataType: bigint }
      - { name: customer_id, dataType: bigint }
      - { name: placed_at, dataType: timestamp }
      - { name: status, dataType: varchar }
      - { name: total_amount, dataType: 'decimal(18,2)' }
      - { name: delivery_address, dataType: varchar, tags: [pii=address] }
  - type: TABLE
    fullName: shop.checkout.order_items
    columns:
      - { name: order_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: quantity, dataType: integer }
      - { name: unit_price, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: shop.checkout.order_events
    columns:
      - { name: order_id, dataType: bigint }
      - { name: happened_at, dataType: timestamp }
      - { name: event_type, dataType: varchar }
  - type: TABLE
    fullName: shop.checkout.payment_attempts
    columns:
      - { name: attempt_id, dataType: bigint }
      - { name: order_id, dataType: bigint }
      - { name: provider, dataType: varchar }
      - { name: status, dataType: varchar }
      - { name: amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: shop.checkout.gift_cards
    columns:
      - { name: card_id, dataType: bigint }
      - { name: recipient_email, dataType: varchar, tags: [pii=email] }
      - { name: open_amount, dataType: 'decimal(18,2)' }
      - { name: expires_on, dataType: date }
  - type: TABLE
    fullName: shop.checkout.shipping_options
    columns:
      - { name: option_id, dataType: bigint }
      - { name: carrier, dataType: varchar }
      - { name: country, dataType: varchar }
      - { name: unit_price, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: shop.checkout.return_labels
    columns:
      - { name: label_id, dataType: bigint }
      - { name: order_id, dataType: bigint }
      - { name: tracking_code, dataType: varchar }
      - { name: created_at, dataType: timestamp }
  - type: TABLE
    fullName: shop.checkout.pickup_reservations
    columns:
      - { name: reservation_id, dataType: bigint }
      - { name: order_id, dataType: bigint }
      - { name: store_id, dataType: bigint }
      - { name: ready_at, dataType: timestamp }
  - type: TABLE
    fullName: shop.checkout.tax_rules
    columns:
      - { name: country, dataType: varchar }
      - { name: category_id, dataType: bigint }
      - { name: tax_rate, dataType: double }
  - type: TABLE
    fullName: shop.checkout.stock_alerts
    columns:
      - { name: customer_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: requested_at, dataType: timestamp }

  - type: SCHEMA
    fullName: shop.support
    owners: [{ user: rosa.delgado, type: BUSINESS_OWNER }]
    in: [customers]
  - type: TABLE
    fullName: shop.support.tickets
    tags: [casework]
    columns:
      - { name: ticket_id, dataType: bigint }
      - { name: customer_id, dataType: bigint }
      - { name: status, dataType: varchar }
      - { name: subject, dataType: varchar }
      - { name: contact_email, dataType: varchar, tags: [pii=email] }
      - { name: contact_phone, dataType: varchar, tags: [pii=phone] }
      - { name: opened_at, dataType: timestamp }
  - type: TABLE
    fullName: shop.support.callbacks
    tags: [casework]
    columns:
      - { name: callback_id, dataType: bigint }
      - { name: ticket_id, dataType: bigint }
      - { name: status, dataType: varchar }
      - { name: phone, dataType: varchar, tags: [pii=phone] }
      - { name: due_at, dataType: timestamp }
  # To fix: its column is called state, but the contractors' filter asks for status.
  - type: TABLE
    fullName: shop.support.complaints
    tags: [casework]
    columns:
      - { name: complaint_id, dataType: bigint }
      - { name: customer_id, dataType: bigint }
      - { name: state, dataType: varchar }
      - { name: summary, dataType: varchar }
      - { name: opened_at, dataType: timestamp }
  - type: TABLE
    fullName: shop.support.ticket_messages
    columns:
      - { name: message_id, dataType: bigint }
      - { name: ticket_id, dataType: bigint }
      - { name: sent_at, dataType: timestamp }
      - { name: body, dataType: varchar }
  - type: TABLE
    fullName: shop.support.chat_transcripts
    tags: [retention=1y]
    columns:
      - { name: chat_id, dataType: bigint }
      - { name: ticket_id, dataType: bigint }
      - { name: started_at, dataType: timestamp }
      - { name: body, dataType: varchar }
  - type: TABLE
    fullName: shop.support.call_logs
    columns:
      - { name: call_id, dataType: bigint }
      - { name: ticket_id, dataType: bigint }
      - { name: started_at, dataType: timestamp }
      - { name: duration_seconds, dataType: integer }
  - type: TABLE
    fullName: shop.support.satisfaction_ratings
    columns:
      - { name: ticket_id, dataType: bigint }
      - { name: score, dataType: integer }
      - { name: remarks, dataType: varchar }
  - type: TABLE
    fullName: shop.support.canned_replies
    columns:
      - { name: reply_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: language, dataType: varchar }
      - { name: body, dataType: varchar }
  - type: TABLE
    fullName: shop.support.help_articles
    columns:
      - { name: article_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: body, dataType: varchar }
      - { name: updated_at, dataType: timestamp }
  - type: TABLE
    fullName: shop.support.agent_shifts
    columns:
      - { name: agent_id, dataType: bigint }
      - { name: starts_at, dataType: timestamp }
      - { name: ends_at, dataType: timestamp }
      - { name: channel, dataType: varchar }

  - type: CATALOG
    fullName: people
    platform: postgresql
    comment: The HR system
    owners: [{ user: helen.osei, type: BUSINESS_OWNER }]
    in: [workforce, postgresql]

  - type: SCHEMA
    fullName: people.hr
    tags: [sensitivity=confidential]
  - type: TABLE
    fullName: people.hr.employees
    columns:
      - { name: employee_id, dataType: bigint }
      - { name: full_name, dataType: varchar, tags: [pii=name] }
      - { name: work_email, dataType: varchar, tags: [pii=email] }
      - { name: phone, dataType: varchar, tags: [pii=phone] }
      - { name: birth_date, dataType: date, tags: [pii=birth_date] }
      - { name: national_id, dataType: varchar, tags: [pii=national_id] }
      - { name: hired_on, dataType: date }
  - type: TABLE
    fullName: people.hr.positions
    columns:
      - { name: position_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: department, dataType: varchar }
      - { name: grade, dataType: varchar }
  - type: TABLE
    fullName: people.hr.employment_contracts
    columns:
      - { name: contract_id, dataType: bigint }
      - { name: employee_id, dataType: bigint }
      - { name: starts_on, dataType: date }
      - { name: ends_on, dataType: date }
      - { name: weekly_hours, dataType: double }
  - type: TABLE
    fullName: people.hr.departments
    columns:
      - { name: department_id, dataType: bigint }
      - { name: title, dataType: varchar }
      - { name: manager_id, dataType: bigint }
  - type: TABLE
    fullName: people.hr.absences
    columns:
      - { name: employee_id, dataType: bigint }
      - { name: starts_on, dataType: date }
      - { name: ends_on, dataType: date }
      - { name: absence_type, dataType: varchar }
  - type: TABLE
    fullName: people.hr.performance_reviews
    columns:
      - { name: employee_id, dataType: bigint }
      - { name: reviewed_on, dataType: date }
      - { name: score, dataType: integer }
      - { name: remarks, dataType: varchar }
  - type: TABLE
    fullName: people.hr.training_records
    columns:
      - { name: employee_id, dataType: bigint }
      - { name: course, dataType: varchar }
      - { name: completed_on, dataType: date }
  - type: TABLE
    fullName: people.hr.candidates
    tags: [retention=180d]
    columns:
      - { name: candidate_id, dataType: bigint }
      - { name: full_name, dataType: varchar, tags: [pii=name] }
      - { name: email, dataType: varchar, tags: [pii=email] }
      - { name: position_id, dataType: bigint }
      - { name: stage, dataType: varchar }
  - type: TABLE
    fullName: people.hr.emergency_contacts
    columns:
      - { name: employee_id, dataType: bigint }
      - { name: contact_name, dataType: varchar, tags: [pii=name] }
      - { name: phone, dataType: varchar, tags: [pii=phone] }
  - type: TABLE
    fullName: people.hr.store_rotas
    columns:
      - { name: store_id, dataType: bigint }
      - { name: employee_id, dataType: bigint }
      - { name: starts_at, dataType: timestamp }
      - { name: ends_at, dataType: timestamp }
  - type: TABLE
    fullName: people.hr.staff_discounts
    columns:
      - { name: employee_id, dataType: bigint }
      - { name: fiscal_year, dataType: integer }
      - { name: used_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: people.hr.grievances
    tags: [sensitivity=restricted, legal_hold]
    columns:
      - { name: case_id, dataType: bigint }
      - { name: employee_id, dataType: bigint }
      - { name: opened_on, dataType: date }
      - { name: summary, dataType: varchar }

  - type: SCHEMA
    fullName: people.payroll
    tags: [sensitivity=restricted, retention=10y]
  - type: TABLE
    fullName: people.payroll.salaries
    columns:
      - { name: employee_id, dataType: bigint }
      - { name: valid_on, dataType: date }
      - { name: annual_amount, dataType: 'decimal(18,2)' }
      - { name: currency, dataType: varchar }
  - type: TABLE
    fullName: people.payroll.payslips
    columns:
      - { name: payslip_id, dataType: bigint }
      - { name: employee_id, dataType: bigint }
      - { name: paid_on, dataType: date }
      - { name: gross_amount, dataType: 'decimal(18,2)' }
      - { name: net_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: people.payroll.bonuses
    columns:
      - { name: employee_id, dataType: bigint }
      - { name: fiscal_year, dataType: integer }
      - { name: amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: people.payroll.bank_details
    columns:
      - { name: employee_id, dataType: bigint }
      - { name: iban, dataType: varchar, tags: [pii=bank_account] }
      - { name: updated_at, dataType: timestamp }
  - type: TABLE
    fullName: people.payroll.tax_withholdings
    columns:
      - { name: employee_id, dataType: bigint }
      - { name: national_id, dataType: varchar, tags: [pii=national_id] }
      - { name: fiscal_year, dataType: integer }
      - { name: withheld_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: people.payroll.pension_contributions
    columns:
      - { name: employee_id, dataType: bigint }
      - { name: paid_on, dataType: date }
      - { name: amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: people.payroll.timesheets
    columns:
      - { name: employee_id, dataType: bigint }
      - { name: worked_on, dataType: date }
      - { name: worked_hours, dataType: double }
  - type: TABLE
    fullName: people.payroll.benefits
    columns:
      - { name: employee_id, dataType: bigint }
      - { name: plan, dataType: varchar }
      - { name: starts_on, dataType: date }

  - type: CATALOG
    fullName: ml
    platform: mlflow
    comment: Features, models and functions
    tags: [sensitivity=internal]
    owners: [{ group: data_science, type: TECHNICAL_OWNER }]

  - type: SCHEMA
    fullName: ml.features
    owners: [{ user: wei.zhang }]
  - type: TABLE
    fullName: ml.features.customer_features
    columns:
      - { name: customer_id, dataType: bigint }
      - { name: computed_on, dataType: date }
      - { name: recency_days, dataType: integer }
      - { name: order_count, dataType: integer }
      - { name: lifetime_amount, dataType: 'decimal(18,2)' }
  - type: TABLE
    fullName: ml.features.product_features
    columns:
      - { name: sku, dataType: varchar }
      - { name: computed_on, dataType: date }
      - { name: view_count, dataType: integer }
      - { name: return_rate, dataType: double }
  - type: TABLE
    fullName: ml.features.store_features
    columns:
      - { name: store_id, dataType: bigint }
      - { name: computed_on, dataType: date }
      - { name: visitor_count, dataType: integer }
      - { name: rain_mm, dataType: double }
  - type: TABLE
    fullName: ml.features.fraud_labels
    columns:
      - { name: order_id, dataType: bigint }
      - { name: is_fraud, dataType: boolean }
      - { name: labelled_on, dataType: date }
  - type: TABLE
    fullName: ml.features.churn_scores
    columns:
      - { name: customer_id, dataType: bigint }
      - { name: computed_on, dataType: date }
      - { name: churn_score, dataType: double }
  - type: TABLE
    fullName: ml.features.demand_predictions
    columns:
      - { name: sku, dataType: varchar }
      - { name: store_id, dataType: bigint }
      - { name: starts_on, dataType: date }
      - { name: quantity, dataType: integer }
  - type: TABLE
    fullName: ml.features.recommendation_logs
    columns:
      - { name: session_id, dataType: bigint }
      - { name: sku, dataType: varchar }
      - { name: shown_at, dataType: timestamp }
      - { name: is_clicked, dataType: boolean }
  - type: TABLE
    fullName: ml.features.size_fit_feedback
    columns:
      - { name: sku, dataType: varchar }
      - { name: size, dataType: varchar }
      - { name: fit, dataType: varchar }
      - { name: returned_on, dataType: date }

  - type: SCHEMA
    fullName: ml.models
    owners: [{ user: amara.diallo }]
  - { type: MODEL, fullName: ml.models.demand_forecast, tags: [certified] }
  - { type: MODEL, fullName: ml.models.product_recommender, tags: [certified] }
  - { type: MODEL, fullName: ml.models.fraud_detector, tags: [sensitivity=confidential] }
  - { type: MODEL, fullName: ml.models.churn_predictor }

  - type: SCHEMA
    fullName: ml.functions
    comment: Shared by pipelines and notebooks
  - { type: FUNCTION, fullName: ml.functions.convert_currency, tags: [certified] }
  - { type: FUNCTION, fullName: ml.functions.fiscal_period, tags: [certified] }
  - { type: FUNCTION, fullName: ml.functions.normalise_address }

  - type: CATALOG
    fullName: streams
    platform: kafka
    comment: The production cluster
    tags: [layer=raw, retention=7d]
    owners: [{ user: ravi.iyer, type: TECHNICAL_OWNER }]

  - type: SCHEMA
    fullName: streams.commerce
    in: [customers]
  - { type: TOPIC, fullName: streams.commerce.order_placed }
  - { type: TOPIC, fullName: streams.commerce.order_cancelled }
  - { type: TOPIC, fullName: streams.commerce.payment_captured, tags: [sensitivity=confidential] }
  - { type: TOPIC, fullName: streams.commerce.cart_updated }
  - { type: TOPIC, fullName: streams.commerce.clickstream }
  - { type: TOPIC, fullName: streams.commerce.price_changed, tags: [sensitivity=public] }

  - type: SCHEMA
    fullName: streams.logistics
    in: [goods]
  - { type: TOPIC, fullName: streams.logistics.stock_adjusted }
  - { type: TOPIC, fullName: streams.logistics.parcel_scanned }
  - { type: TOPIC, fullName: streams.logistics.delivery_failed }
  - { type: TOPIC, fullName: streams.logistics.depot_temperature }

  - type: CATALOG
    fullName: files
    platform: s3
    comment: Buckets
    owners: [{ user: noor.haddad, type: TECHNICAL_OWNER }]

  - type: SCHEMA
    fullName: files.finance
    tags: [sensitivity=confidential, retention=10y]
    in: [money]
  - { type: FILESET, fullName: files.finance.invoice_pdfs }
  - { type: FILESET, fullName: files.finance.receipt_scans }
  - { type: FILESET, fullName: files.finance.audit_evidence, tags: [legal_hold] }

  - type: SCHEMA
    fullName: files.media
    owners: [{ group: marketing, type: BUSINESS_OWNER }]
  - { type: FILESET, fullName: files.media.product_photos, tags: [sensitivity=public] }
  - { type: FILESET, fullName: files.media.press_kit, tags: [sensitivity=public] }
  - { type: FILESET, fullName: files.media.campaign_drafts, tags: [sensitivity=internal] }

  - type: SCHEMA
    fullName: files.landing
    comment: Where suppliers and systems drop files
    tags: [layer=raw, retention=30d]
  - { type: FILESET, fullName: files.landing.supplier_feeds }
  - { type: FILESET, fullName: files.landing.erp_exports }

policies:
  # To fix: payroll_journal is certified and restricted, so this meets deny_restricted there.
  - name: analyst_read_certified_finance
    comment: Analysts read what finance has certified
    policyType: system_access_control
    content:
      actions: [SELECT_TABLE, SELECT_VIEW]
      role: analyst
      scope: { catalog: lakehouse, schema: finance }
    bindings: [{ tag: certified }]
  - name: analyst_read_certified_marts
    comment: Analysts read certified marts, unless they are restricted
    policyType: system_access_control
    content:
      actions: [SELECT_TABLE, SELECT_VIEW]
      subjects: { roles: [analyst, data_scientist] }
    bindings:
      - tag: certified
        selector:
          type: EXPRESSION
          expression:
            operator: ALL_OF
            conditions:
              - { attribute: effectiveTags.layer.values, operator: CONTAINS, value: mart }
              - { attribute: effectiveTags.sensitivity.values, operator: NOT_CONTAINS, value: restricted }
  - name: staff_read_public
    comment: Every employee reads what is public, unless something above it is restricted
    policyType: system_access_control
    content:
      actions: [SELECT_TABLE, SELECT_VIEW, CONSUME_TOPIC, READ_FILESET]
      role: staff
    bindings:
      - tag: sensitivity
        selector:
          type: EXPRESSION
          expression:
            operator: ALL_OF
            conditions:
              - { attribute: effectiveTags.sensitivity.values, operator: CONTAINS, value: public }
              - { attribute: effectiveTags.sensitivity.values, operator: NOT_CONTAINS, value: restricted }
  - name: engineers_work_on_raw
    comment: Data engineers read and write the raw layer
    policyType: system_access_control
    content:
      actions: [SELECT_TABLE, MODIFY_TABLE, CONSUME_TOPIC, PRODUCE_TOPIC, READ_FILESET, WRITE_FILESET]
      role: data_engineer
    bindings: [{ tag: layer, selector: { type: TAG_VALUE, value: raw } }]
  - name: departments_read_their_own
    comment: One policy for every department. Tag a schema with one, and its people can read it
    policyType: system_access_control
    content:
      action: SELECT_TABLE
      subjects: { matching: [{ attributes: [{ name: department, tag: department }] }] }
    bindings: [{ tag: department }]
  # To fix: the role partner lacks USE_SCHEMA on lakehouse.supply_chain.
  - name: carriers_read_shared
    comment: The parcel carrier reads what operations shares with it
    policyType: system_access_control
    content: { action: SELECT_TABLE, role: partner }
    bindings: [{ tag: shared_with, selector: { type: TAG_VALUE, value: carriers } }]
  # To fix: it has expired, and is still enabled.
  - name: black_friday_war_room
    comment: Marketing watched the live order streams during the 2025 sale
    policyType: system_access_control
    content:
      action: CONSUME_TOPIC
      subjects: { groups: [marketing] }
      scope: { catalog: streams, schema: commerce }
      validFrom: 2025-11-24
      validUntil: 2025-12-02
    bindings: [{ tag: system_all }]
  - name: owners_edit_tags
    comment: A platform's technical owners and a domain's stewards tag and describe what is in it
    policyType: system_access_control
    content:
      actions: [EDIT_TAGS, EDIT_METADATA]
      subjects:
        owners: [{ of: CATALOG, types: [TECHNICAL_OWNER] }, { of: DOMAIN, types: [DATA_STEWARD] }]
    bindings: [{ tag: system_all }]

  - name: deny_restricted
    comment: Restricted data is for controllers and the people team only
    policyType: system_access_control
    content:
      effect: DENY
      actions: [SELECT_TABLE, MODIFY_TABLE, SELECT_VIEW]
      subjects: { everyone: true }
      except: { roles: [controller, hr_partner] }
    bindings: [{ tag: sensitivity, selector: { type: TAG_VALUE, value: restricted } }]
  - name: auditors_year_end_exception
    comment: The external auditors read restricted finance tables until their fieldwork ends
    policyType: system_access_control
    content:
      action: SELECT_TABLE
      role: auditor
      scope: { catalog: lakehouse, schema: finance }
      validUntil: 2027-01-08
      supersedes: [deny_restricted]
    bindings: [{ tag: sensitivity, selector: { type: TAG_VALUE, value: restricted } }]
  - name: freeze_legal_hold
    comment: Nobody changes or drops what is under a legal hold
    policyType: system_access_control
    content:
      effect: DENY
      actions: [MODIFY_TABLE, WRITE_FILESET, EDIT_STRUCTURE]
      subjects: { everyone: true }
    bindings: [{ tag: legal_hold }]

  - name: own_regions
    comment: Sales staff see the rows of their own regions, and none until they have one
    policyType: system_row_filter
    content:
      filter: "has_attribute('region', column_tagged('region'))"
      dimension: region
      subjects: { groups: [sales] }
    bindings: [{ tag: regional }]
  - name: hide_erased_customers
    comment: Orders stay in the books, but nobody sells to a customer who asked to be forgotten
    policyType: system_row_filter
    content: { filter: erased_on IS NULL, dimension: privacy, subjects: { groups: [commercial] } }
    bindings: [{ tag: erasable }]
  - name: contractors_see_open_cases
    comment: The call centre sees only the cases that it can still work on
    policyType: system_row_filter
    content: { filter: "status IN ('new', 'open', 'waiting')", role: contractor }
    bindings: [{ tag: casework }]
  # To fix: teo.marin is a contractor and a trainee, and nothing says how the two filters combine.
  - name: trainees_see_recent_tickets
    comment: Trainees practise on the last 90 days
    policyType: system_row_filter
    content:
      filter: "opened_at >= current_date - INTERVAL '90' DAY"
      subjects: { matching: [{ attributes: [{ name: level, values: [trainee] }] }] }
      scope: { catalog: shop, schema: support, table: tickets }
    bindings: [{ tag: casework }]

  - name: hash_contact_details
    comment: Hashed, so that tables can still be joined on them
    policyType: system_column_mask
    content:
      mask: HASH
      subjects: { everyone: true }
      except: { roles: [hr_partner] }
    bindings:
      - tag: pii
        selector:
          type: EXPRESSION
          expression:
            operator: ANY_OF
            conditions:
              - { attribute: effectiveTags.pii.values, operator: CONTAINS, value: email }
              - { attribute: effectiveTags.pii.values, operator: CONTAINS, value: phone }
  - name: support_sees_last_4
    comment: Enough of a phone number to confirm who is calling
    policyType: system_column_mask
    content: { mask: LAST_4, role: support_agent, supersedes: [hash_contact_details] }
    bindings: [{ tag: pii, selector: { type: TAG_VALUE, value: phone } }]
  # To fix: it does not supersede hash_contact_details, so marketers get two masks and lose the column.
  - name: redact_email_for_marketing
    comment: Campaigns are sent by the mail service, so marketers need no addresses
    policyType: system_column_mask
    content: { mask: REDACT, role: marketer }
    bindings: [{ tag: pii, selector: { type: TAG_VALUE, value: email } }]
  - name: birth_year_only
    policyType: system_column_mask
    content:
      mask: YEAR
      subjects: { everyone: true }
      except: { roles: [hr_partner] }
    bindings: [{ tag: pii, selector: { type: TAG_VALUE, value: birth_date } }]
  - name: nullify_identifiers
    comment: National ids and bank accounts are for those who pay people
    policyType: system_column_mask
    content:
      mask: NULLIFY
      subjects: { everyone: true }
      except: { roles: [controller, hr_partner] }
    bindings:
      - tag: pii
        selector:
          type: EXPRESSION
          expression:
            operator: ANY_OF
            conditions:
              - { attribute: effectiveTags.pii.values, operator: CONTAINS, value: national_id }
              - { attribute: effectiveTags.pii.values, operator: CONTAINS, value: bank_account }
  - name: initials_for_analysis
    comment: Analysis needs no names
    policyType: system_column_mask
    content:
      mask: { expression: "concat(upper(substr(value, 1, 1)), '.')" }
      subjects: { roles: [analyst, data_scientist] }
      except: { roles: [controller] }
    bindings: [{ tag: pii, selector: { type: TAG_VALUE, value: name } }]

  - name: purge_after_retention
    comment: Read by the nightly clean-up job. Tagwarden only stores it.
    policyType: custom
    content: { job: purge, graceDays: 14, notifyOwners: true }
    bindings: [{ tag: retention }]

tests:
  - name: analysts read certified finance tables, with personal data masked
    user: alice.moreau
    action: SELECT_TABLE
    object: lakehouse.finance.orders
    expect: { reason: ALLOWED, filter: null, masks: { billing_email: HASH } }
  - name: analysts do not read what is not certified
    user: alice.moreau
    action: SELECT_TABLE
    object: lakehouse.finance.refunds
    expect: { reason: NO_ALLOW }
  - name: European sales staff see European rows
    user: lena.brandt
    action: SELECT_TABLE
    object: warehouse.marts.fct_sales
    expect: { reason: ALLOWED, filter: 'CAST("region" AS text) IN (''EU'')' }
  - name: support sees the end of a phone number
    user: sam.whitaker
    action: SELECT_TABLE
    object: shop.accounts.customers.phone
    expect: { masks: { phone: LAST_4 } }
  - name: the chief data officer cannot read salaries
    user: ingrid.solberg
    action: SELECT_TABLE
    object: people.payroll.salaries
    expect: { reason: DENIED }
  - name: governance manages access to salaries
    user: grace.adeyemi
    action: MANAGE_GRANTS
    object: people.payroll.salaries
    expect: { allowed: true }
  - name: governance reads not even public data
    user: grace.adeyemi
    action: SELECT_TABLE
    object: lakehouse.product.products
    expect: { allowed: false }
  - name: the auditors' exception ends
    user: nadia.rahman
    action: SELECT_TABLE
    object: lakehouse.finance:treasury.bank_statements
    at: 2099-01-01
    expect: { reason: DENIED }
  - name: a legal hold stops controllers too
    user: margit.horvath
    action: MODIFY_TABLE
    object: lakehouse.finance.general_ledger_2024
    expect: { reason: DENIED }

guardrails:
  - name: national ids are for those who pay people
    comment: Holds for as long as nullify_identifiers does
    tag: pii
    value: national_id
    except: { roles: [controller, hr_partner] }
  # To break: deny_restricted covers tables and views only, so tag a topic such as streams.commerce.order_placed.
  - name: restricted data stays with finance, the people team and the auditors
    tag: sensitivity
    value: restricted
    except: { roles: [controller, hr_partner, auditor] }
