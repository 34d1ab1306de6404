export interface Entry {
  readonly term: string;
  readonly means: string;
  readonly example?: string;
}

const DATA = {
  metalake: {
    term: 'Metalake',
    means: 'A workspace: one set of catalogs, people, tags and policies. Most companies need only one.',
  },
  catalog: {
    term: 'Catalog',
    means: 'One database, warehouse account or cluster. It holds schemas, and they hold tables.',
    example: 'In lakehouse.finance.orders, the catalog is lakehouse and the schema is finance.',
  },
  object: {
    term: 'Object',
    means: 'Anything that can be tagged or read: a catalog, schema, table, view, topic, fileset, model or function.',
  },
  tag: {
    term: 'Tag',
    means: 'A label on an object or a column, with or without values. Policies apply to whatever has their tag.',
    example: 'certified, or pii=email.',
  },
  inherited: {
    term: 'Inherited tag',
    means: 'A tag that an object has because its catalog, schema or table has it. It is removed where it was put.',
    example: 'Tag a schema certified, and all its tables and columns are certified.',
  },
  overridden: {
    term: 'Overridden tag',
    means:
      'A tag that an object inherits, but also has itself with other values. An allow reads the nearer values. A restriction reads both, so a new value never lifts it.',
  },
  locked: {
    term: 'Locked tag',
    means: 'A tag that cannot be overridden: nothing below an object that has it can be given it again.',
  },
  delegated: {
    term: 'Delegated tag',
    means: 'A tag that people who may use it can add and remove without approval, even where that opens data.',
  },
  collection: {
    term: 'Collection',
    means:
      'A domain, data product, glossary term or platform: a set of objects from anywhere in the catalog, with its own owners.',
  },
  owner: {
    term: 'Owner',
    means:
      'A person or group who answers for an object. An owner of the type Owner may do everything with it. Other types, such as technical owner or data steward, get rights only from a policy.',
  },
  viewSource: {
    term: 'Source of a view',
    means:
      'A table or view that a view reads. People are refused a view that would show what is restricted for them in its sources.',
  },
  source: {
    term: 'Source',
    means:
      'A file or database that objects, tags or people were imported from. Importing it again removes what it no longer lists, and keeps what people added.',
  },
} satisfies Record<string, Entry>;

const RULES = {
  policy: {
    term: 'Policy',
    means: 'A rule that applies to everything with a given tag. It allows, denies, filters rows or masks columns.',
    example: 'Role analyst may read tables tagged certified.',
  },
  deny: {
    term: 'Deny',
    means:
      'A policy or grant that refuses access, whatever else allows it. A deny that applies to a column hides that column, and leaves the rest of the table readable.',
  },
  filter: {
    term: 'Row filter',
    means: 'A policy that limits which rows of a table people see.',
    example: "Only the rows where region = 'EU'.",
  },
  dimension: {
    term: 'Dimension',
    means:
      'A name on a row filter that says how it combines with others. Filters of one dimension add up: a person sees the rows of each. Filters of different dimensions both apply: a row must pass each.',
    example:
      'A manager under two filters of the dimension region sees both regions, less what a privacy filter removes.',
  },
  mask: {
    term: 'Mask',
    means: 'A policy that replaces the values of a column when people read it.',
    example: 'A phone number is shown as ****4821.',
  },
  restriction: { term: 'Restriction', means: 'A deny, a row filter or a mask: any policy that takes something away.' },
  clear: { term: 'In clear', means: 'With its real values: the column is neither masked nor hidden.' },
  subject: {
    term: 'Subject',
    means: 'Who a policy applies to: users, groups, roles, the owners of an object, matching people, or everyone.',
  },
  matching: {
    term: 'Matching people',
    means:
      'Subjects chosen by conditions, all of which a person must meet: one of some roles, one of some groups, and values of attributes. An attribute can be compared with a tag of the object.',
    example: 'People whose department is the table’s domain.',
  },
  scope: {
    term: 'Scope',
    means: 'The catalog, schema or table that a policy is limited to. With no scope, it applies everywhere.',
  },
  binding: {
    term: 'Binding',
    means:
      'The link between a policy and a tag. A policy that is bound to several tags applies to whatever has any of them.',
  },
  selector: {
    term: 'Selector',
    means: 'A further condition on what a policy applies to: a value of its tag, a kind of object, or other tags.',
    example: 'Tagged pii, but only with the value email.',
  },
  supersede: {
    term: 'Supersede',
    means:
      'To take the place of another policy wherever both apply. Policies have no priorities, so this is the only way for one to win.',
    example: 'An exception for auditors supersedes the deny on restricted tables.',
  },
  conflict: {
    term: 'Conflict',
    means:
      'Two policies that disagree about the same person and object, such as an allow and a deny. Tagwarden does not guess: the person is refused until someone fixes it.',
  },
  finding: {
    term: 'Finding',
    means:
      'Something that Tagwarden noticed in the rules. An error refuses people now, and a warning is a rule that may not do what was meant.',
  },
  test: {
    term: 'Test',
    means: 'One decision that must stay as it is. A change that breaks it needs a written reason.',
    example: 'alice.moreau can read lakehouse.finance.orders.',
  },
  guardrail: {
    term: 'Guardrail',
    means: 'A statement about many people and objects that must stay true. It gives and takes no access by itself.',
    example: 'Nobody but controllers can read anything tagged pii in clear.',
  },
} satisfies Record<string, Entry>;

const PEOPLE = {
  group: { term: 'Group', means: 'A set of users and other groups, such as a team or a department.' },
  attribute: {
    term: 'Attribute',
    means:
      'A fact about a user or group, with one or more values, which policies can read. A person has their own values and those of all their groups.',
    example: 'region, with the values EMEA and APAC.',
  },
  endDate: {
    term: 'End date',
    means: 'The time from which a user counts as disabled, such as the day after a contractor’s last.',
  },
  role: {
    term: 'Role',
    means: 'A job that is given to users and groups. Policies can name it, and it can hold grants.',
    example: 'analyst.',
  },
  active: {
    term: 'Active roles',
    means:
      'The roles that a person uses for one query, where an engine lets them choose. A role that is not active gives nothing, but its restrictions still apply.',
  },
  grant: {
    term: 'Grant',
    means: 'A privilege that a role has on one named object and everything in it. It does not depend on tags.',
  },
  privilege: {
    term: 'Privilege',
    means: 'One thing that a person may do, such as reading a table, editing tags or managing users.',
  },
  enter: {
    term: 'Permission to enter',
    means:
      'To use a table, a person must also be allowed to enter its catalog and its schema (USE_CATALOG and USE_SCHEMA). Only a role’s grant or ownership gives that. Entering alone shows no data.',
  },
  service: { term: 'Service user', means: 'A user for a program. It has tokens, and cannot sign in to the console.' },
  partial: {
    term: 'Partial',
    means: 'You may see other people’s access only to some objects, so this answer covers only what you may see.',
  },
} satisfies Record<string, Entry>;

const CHANGES = {
  revision: {
    term: 'Revision',
    means: 'A numbered version of the metalake. Each saved change makes the next one, and any one can be reverted.',
  },
  draft: {
    term: 'Draft',
    means: 'Edits that are collected but not live yet. You can browse their result, and then apply them all at once.',
  },
  plan: { term: 'Plan', means: 'The exact list of who would gain and lose what through a change.' },
  widen: {
    term: 'Widen access',
    means: 'To let anyone read or do more, now or later. Adding an allow widens access, and so does removing a mask.',
  },
  proposal: {
    term: 'Proposal',
    means: 'A change that would give more access than its author may give, and so waits for someone’s approval.',
  },
  request: { term: 'Request', means: 'A proposal in which a person asks to read something, until a given date.' },
  fourEyes: {
    term: 'Four eyes',
    means: 'A setting under which every change that gives more access needs a second person’s approval.',
  },
  bundle: { term: 'Bundle', means: 'A whole metalake as one YAML or JSON file, to keep in git or to load elsewhere.' },
} satisfies Record<string, Entry>;

const ENGINES = {
  target: {
    term: 'Target',
    means: 'A PostgreSQL database or Trino catalog in which Tagwarden enforces the policies of one catalog.',
  },
  rollout: {
    term: 'Rollout',
    means:
      'Writing the policies into a target, as its own roles, grants and views or rules. New access reaches the database only then.',
  },
  drift: {
    term: 'Drift',
    means: 'A difference between what a target really allows and what the policies say.',
    example: 'Someone granted a table by hand in the database.',
  },
} satisfies Record<string, Entry>;

/** The Help screen, the dotted words of other screens and docs/glossary.md are all made from this. */
export const TOPICS: Readonly<Record<string, Readonly<Record<string, Entry>>>> = {
  'Data and tags': DATA,
  Rules: RULES,
  People: PEOPLE,
  Changes: CHANGES,
  Databases: ENGINES,
};

export const GLOSSARY = { ...DATA, ...RULES, ...PEOPLE, ...CHANGES, ...ENGINES };
export type Word = keyof typeof GLOSSARY;
