import * as z from 'zod';
import { Refusal } from '../../../model/faults';
import { digest, identitiesFor, INVOKER_MARK, RESERVED } from '../identities';
import { trinoName } from '../session';
import { KEY_CATALOG, keyPrefix } from './key';
import { anyNewUser, anyOf, exactly, nameIn } from './patterns';

const SECTIONS = [
  'catalogs',
  'schemas',
  'tables',
  'functions',
  'procedures',
  'queries',
  'impersonation',
  'authorization',
  'system_information',
  'system_session_properties',
  'catalog_session_properties',
] as const;

const ruleList = z.array(z.record(z.string(), z.unknown()));
export type TrinoRule = z.output<typeof ruleList>[number];

/** A file of Trino's system access control. In each section the first rule that matches wins. */
export const rulesShape = z.partialRecord(z.enum(SECTIONS), ruleList);
export type Rules = z.output<typeof rulesShape>;

/** What one target adds to the file. Its `catalogs` and `tables` end in a rule that refuses the rest of its catalog. */
export const partShape = z.object({
  catalog: z.string(),
  /** Tagwarden's own login. */
  login: z.string(),
  catalogs: ruleList,
  tables: ruleList,
  impersonation: ruleList,
});
export type TargetRules = z.output<typeof partShape>;

/** The operator's own rules: those that go before ours, and those for all the other catalogs. */
export interface OwnRules {
  readonly first?: Rules;
  readonly rest?: Rules;
}

/** Shows a table's columns, and none of its rows. */
export const NO_ROWS = { privileges: ['SELECT'], filter: 'false' };

/** The `viewer` cannot query what this rule covers, and Trino's error tells whether a view passed the filter to its tables. */
export const viewerRule = (catalog: string): TrinoRule => ({
  user: identitiesFor(catalog).viewer,
  catalog: exactly(catalog),
  privileges: ['SELECT'],
  filter: trinoName(INVOKER_MARK),
});

/** Lets the login act as the catalog's service users, and as these others. */
export function impersonationRules(catalog: string, login: string, others: readonly string[] = []): TrinoRule[] {
  const { reader, viewer, keeper, stranger } = identitiesFor(catalog);
  const users = [reader, viewer, keeper, stranger, ...others];
  return [{ original_user: exactly(login), new_user: anyNewUser(users), allow: true }];
}

/** Nobody reads a row. Tagwarden can still list the tables, which the next rollout needs. */
export function closedPart({ catalog, login }: Pick<TargetRules, 'catalog' | 'login'>): TargetRules {
  const { reader, viewer } = identitiesFor(catalog);
  const whole = { catalog: exactly(catalog) };
  return {
    catalog,
    login,
    catalogs: [
      { user: anyOf([login, reader, viewer]), ...whole, allow: 'read-only' },
      { ...whole, allow: 'none' },
    ],
    tables: [{ user: anyOf([login, reader]), ...whole, ...NO_ROWS }, viewerRule(catalog), { ...whole, privileges: [] }],
    impersonation: impersonationRules(catalog, login),
  };
}

/** Whether nobody reads a row, not even the `reader`. */
export const isClosed = ({ catalog, tables }: TargetRules): boolean =>
  tables.every(({ user, filter }) => !user || filter === NO_ROWS.filter || user === identitiesFor(catalog).viewer);

/** These go before the operator's rules, so that no exception of theirs reaches the keys. */
function keyRules(parts: readonly TargetRules[]): Required<Pick<Rules, 'catalogs' | 'schemas' | 'tables'>> {
  const keys = { catalog: KEY_CATALOG };
  const tables = parts.flatMap(({ catalog }) => {
    const { keeper, filter, reader } = identitiesFor(catalog);
    const own = { ...keys, table: `${keyPrefix(catalog)}.*` };
    return [
      { user: keeper, ...own, privileges: ['SELECT', 'INSERT', 'OWNERSHIP'] },
      { user: anyOf([filter, reader]), ...own, privileges: ['SELECT'] },
    ];
  });
  return {
    catalogs: [{ user: `${RESERVED}.*:(keeper|filter|reader)`, ...keys, allow: 'all' }],
    schemas: [{ ...keys, owner: false }],
    tables: [...tables, { ...keys, privileges: [] }],
  };
}

/** What Trino takes a missing section to mean. */
const ALLOW_ALL = {
  catalogs: [{ allow: 'all' }],
  schemas: [{ owner: true }],
  tables: [{ privileges: ['SELECT', 'INSERT', 'UPDATE', 'DELETE', 'OWNERSHIP', 'GRANT_SELECT'] }],
};

/** Without rules of the operator's, only what SQL clients need to list tables, which Trino cuts down to each user's own. */
const NOTHING_ELSE = { tables: [{ catalog: 'system', schema: 'jdbc|metadata', privileges: ['SELECT'] }] };

const ANY_OF_OURS = `${RESERVED}.*`;
const READERS = { user: `${RESERVED}.*:reader`, catalog: 'system' };
const SEAL = `${RESERVED}seal:`;

/** The rules of a whole file. */
export function compose(parts: readonly TargetRules[], { first = {}, rest: given }: OwnRules = {}): Rules {
  const rest: Rules = given ? { ...ALLOW_ALL, ...given } : NOTHING_ELSE;
  const refusing = (rule: TrinoRule): TrinoRule[] =>
    parts.map(({ catalog }) => ({ catalog: exactly(catalog), ...rule }));
  const between: Rules = {
    catalogs: [
      ...parts.flatMap(({ catalogs }) => catalogs),
      { ...READERS, allow: 'read-only' },
      { user: ANY_OF_OURS, allow: 'none' },
    ],
    schemas: refusing({ owner: false }),
    // Where the operator has turned statistics off, a user could otherwise turn them on again.
    system_session_properties: [{ property: 'enable_stats_calculator', allow: false }],
    tables: [
      ...parts.flatMap(({ tables }) => tables),
      { ...READERS, schema: 'metadata', table: 'materialized_views', privileges: ['SELECT'] },
    ],
  };
  const before: Rules = {
    ...keyRules(parts),
    queries: [{ user: `${RESERVED}.*:filter`, allow: [] }],
    impersonation: [
      ...parts.flatMap(({ impersonation }) => impersonation),
      { original_user: '.*', new_user: ANY_OF_OURS, allow: false },
      { original_user: ANY_OF_OURS, new_user: '.*', allow: false },
    ],
  };
  // A table function can read round every rule. Without these sections Trino allows only its built-in ones.
  for (const section of ['functions', 'procedures'] as const) {
    if (!(first[section] ?? rest[section])) continue;
    before[section] = [{ catalog: KEY_CATALOG, privileges: [] }];
    between[section] = refusing({ privileges: [] });
  }
  const after: Rules = {
    // Without this section everyone could read the text of everyone's queries.
    queries: [{ allow: ['execute'] }],
    ...(!first.system_session_properties && { system_session_properties: [{ allow: true }] }),
    ...rest,
  };
  const rules: Rules = {};
  for (const section of SECTIONS) {
    const lists = [before, first, between, after].flatMap(({ [section]: list }) => (list ? [list] : []));
    if (lists.length > 0) rules[section] = lists.flat();
  }
  return rules;
}

const sealOf = (rules: Rules): string => SEAL + digest(JSON.stringify(SECTIONS.map((section) => rules[section])));

/** One rule a line. Trino allows no comment or unknown key, so the file's checksum is a rule that matches nobody. */
export function printRules(rules: Rules): string {
  const sealed = { ...rules, queries: [{ user: sealOf(rules), allow: [] }, ...(rules.queries ?? [])] };
  const sections = Object.entries(sealed).map(
    ([section, list]) => `  "${section}": [\n${list.map((rule) => `    ${JSON.stringify(rule)}`).join(',\n')}\n  ]`,
  );
  return `{\n${sections.join(',\n')}\n}\n`;
}

/** Whether Tagwarden wrote these rules, and whether they were changed since. */
export function originOf(rules: Rules): 'ours' | 'edited' | 'foreign' {
  const [seal, ...queries] = rules.queries ?? [];
  if (seal?.user === sealOf({ ...rules, queries })) return 'ours';
  const isMarked = (rule: TrinoRule): boolean => Object.values(rule).some((value) => String(value).includes(RESERVED));
  return Object.values(rules).flat().some(isMarked) ? 'edited' : 'foreign';
}

/** The part from which `printRules(compose([part]))` was made. */
export function partIn(rulesFile: string): TargetRules {
  const rules = rulesShape.parse(JSON.parse(rulesFile || '{}'));
  const pattern = rules.catalogs?.find(({ catalog }) => catalog !== KEY_CATALOG)?.catalog;
  const [own] = rules.impersonation ?? [];
  if (originOf(rules) !== 'ours' || typeof pattern !== 'string' || typeof own?.original_user !== 'string') {
    throw new Refusal('invalid', 'The rules from the server are damaged, or are from another version of Tagwarden.');
  }
  const within = (list: TrinoRule[] = []): TrinoRule[] => list.filter(({ catalog }) => catalog === pattern);
  return {
    catalog: nameIn(pattern),
    login: nameIn(own.original_user),
    catalogs: within(rules.catalogs),
    tables: within(rules.tables),
    impersonation: [own],
  };
}
