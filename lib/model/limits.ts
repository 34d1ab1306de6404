/** Every limit of size, nesting and rate. Each has a row in docs/limits.md. Nothing is cut short in silence. */
export const LIMITS = {
  /** Characters in a name, a tag value or one part of a full name. At 3 bytes each, a name fits a database index. */
  nameLength: 800,
  /** Characters in a comment or a data type. */
  textLength: 100_000,
  /** Characters of JSON in which a thing's properties, and its other fields from Gravitino's API, are kept. */
  keptLength: 1_000_000,
  /** Characters in a tag value that is sent to Gravitino's routes, as in Gravitino. */
  apiValueLength: 256,
  /** Entries in one request's `updates`. */
  apiUpdates: 1_000,
  /** Schemas inside one another. */
  schemaDepth: 64,
  /** Levels of `ALL_OF` and `ANY_OF` in a selector. */
  selectorDepth: 32,
  /** Attributes that one user or group has of its own, and the values of one of them. */
  attributes: 200,
  attributeValues: 10_000,
  /** Characters in a row filter or a mask expression. */
  sqlLength: 100_000,
  sqlDepth: 64,
  /** The characters that `repeat` and the pads build, and that a regular expression searches. Beyond it they give NULL. */
  sqlText: 4_000,
  /** The characters of a regular expression. */
  sqlPattern: 500,
  /** Those of its replacement. With one for each character, the result still fits the megabyte that Trino joins. */
  sqlReplacement: 50,
  /** Characters of operators in a row, outside quotes. */
  sqlSigns: 2_000,
  /** Lists and mappings inside one another in the content of a custom policy. */
  contentDepth: 64,
  /** Lists and mappings inside one another anywhere in a file. */
  fileDepth: 128,
  jsonBytes: 256 * 2 ** 20,
  /** Lower than JSON's, because parsing YAML takes about a hundred times the file's size in memory. */
  yamlBytes: 16 * 2 ** 20,
  /** Values that the aliases of one YAML file may stand for, all together. */
  yamlAliasValues: 1_000_000,
  /** A CSV, TSV or XLSX file as it is sent; and what an XLSX file unpacks to. */
  sheetBytes: 128 * 2 ** 20,
  unpackedSheetBytes: 256 * 2 ** 20,
  /** Rows of one CSV file or worksheet. */
  sheetRows: 2_000_000,
  sheetColumns: 2_000,
  /** Cells of one file: for a workbook, each worksheet's rows times its columns, all together. */
  sheetCells: 20_000_000,
  /** Characters in one row of a CSV file. */
  sheetRowLength: 1_000_000,
  /** Files inside an XLSX file. */
  workbookParts: 10_000,
  /** Rows from the top within which the header must stand, empty ones aside. */
  sheetTitleRows: 50,
  /** Places that one of DataHub's policies can name. Each becomes a policy here. */
  policyScopes: 1_000,
  /** Steps in the path of one of DataHub's patches. None to something that is read is as long. */
  patchSteps: 16,
  /** Excel's own, in a workbook that we write. Rows go on in another worksheet, and text in another cell. */
  worksheetRows: 1_048_576,
  worksheetCellLength: 32_767,
  /** Characters of XML after which a worksheet ends too. At 3 bytes each, it stays under ZIP's 4 GiB. */
  worksheetLength: 2 ** 30,
  /** Names and exceptions in a metalake's patterns for suggested tags, all together; and characters in one. */
  phrases: 1_000,
  phraseLength: 100,
  /** Only so many of a column's last words are matched with the patterns. */
  matchedWords: 12,
  suggestionsInDraft: 50_000,
  /** Faults listed for one input. A last one says that the search stopped. */
  faults: 2_000,
  /** Missing privileges that a refusal puts in words. A last sentence counts the rest, and `missing` lists all. */
  missingSentences: 20,
  /** A request's URL and headers together. Five names of the greatest length, escaped, take 36 KiB. */
  headerBytes: 64 * 2 ** 10,
  /** The body of a request from the console, or to any route but the bundle's. */
  requestBytes: 16 * 2 ** 20,
  /** A body from someone who may change and oversee nothing. */
  memberBytes: 4 * 2 ** 20,
  /** Checks up to this size never wait for the worker. One caller's larger bodies are read one at a time. */
  smallBodyBytes: 64 * 2 ** 10,
  /** Requests that one caller can have under way in the worker. */
  requestsPerCaller: 1_000,
  /** A bundle loaded through the console. Half a request, as escaping can double it. */
  uploadBytes: 8 * 2 ** 20,
  /** The files of one import, and their bytes all together. */
  importFiles: 1_000,
  importBytes: 256 * 2 ** 20,
  /** Reports of imports in the console that are kept for one person in one metalake. The oldest goes first. */
  keptImports: 20,
  /** Connections of one metalake. */
  connections: 100,
  /** Entitlement tables of one connection, and the rows of one of them. An array counts as a row for each entry. */
  entitlementTables: 20,
  entitlementRows: 2_000_000,
  /** Columns that one live import reads. */
  liveColumns: 5_000_000,
  /** One transaction: long enough to load the largest metalake. On the embedded database others wait that long. */
  transactionSeconds: 15 * 60,
  /** Automatic backups that are kept: the newest, and the last one of each of the latest days. */
  newestBackups: 8,
  dailyBackups: 7,
  /** One line of a backup, unpacked: a page of rows, or a log entry with a whole bundle. Node holds no longer text. */
  backupLineBytes: 500 * 2 ** 20,
  /** How long a PostgreSQL server may stay silent before requests are answered with 503. */
  databaseSeconds: 3,
  /** A connection to PostgreSQL or Trino: its URL, the wait for its first answer, and for each statement. */
  connectionUrlLength: 2_000,
  connectSeconds: 10,
  statementSeconds: 120,
  /** How long a rollout waits for a table's lock, while that table's queries wait behind it; and for another rollout. */
  lockSeconds: 5,
  otherRolloutSeconds: 100,
  /** The wait for a table's lock in a rollout that the server starts, which may carry a revocation. */
  urgentLockSeconds: 1,
  /** Distinct decisions on one PostgreSQL table. Its grants must fit one page of the system catalog. */
  postgresGrantees: 2_400,
  /** Versions of one table's row filter that stay in force together until the next rollout. */
  filterVersions: 20,
  /** Rows in the answer to one statement on Trino. */
  trinoRows: 5_000_000,
  /** The rules of one Trino target; and how many it can have before a rollout warns that they are slow. */
  trinoRulesBytes: 64 * 2 ** 20,
  quickTrinoRules: 10_000,
  /** What listing people's values may add to those rules before the values go to a table, and what that table holds. */
  trinoListedBytes: 2 ** 20,
  trinoValuesBytes: 24 * 2 ** 20,
  /** The rules of all the targets that share one file. */
  trinoFileBytes: 256 * 2 ** 20,
  /** How long a rollout waits for another to finish with the rules file. */
  rulesLockSeconds: 30,
  /** How long `verify` waits for Trino to load the newest rules. */
  trinoReloadSeconds: 10,
  /** Beyond one for each decision: logins whose rows `verify` compares, and logins whose tables it lists. */
  trinoSpareProbes: 200,
  trinoSweptLogins: 1_000,
  /** Requests in one batch of checks; and in one that asks for explanations. */
  batchRequests: 10_000,
  explainedRequests: 100,
  /** Restrictions on a view's sources that an explanation lists, those that refuse the read first. It counts the rest. */
  explainedSources: 100,
  /** Names in a page of who-can or what-can, by default and at most. */
  usualPageNames: 1_000,
  pageNames: 10_000,
  /** Findings or revisions in a page, by default and at most. */
  usualPageEntries: 100,
  pageEntries: 1_000,
  /** A page of findings ends early once they name this many users and objects together. */
  namesInFindings: 1_000_000,
  /** Policies that disagree, or distinct filters or masks among them, for each of which fixes are tried. */
  separatelyFixed: 6,
  /** Values that a plan names of those that a person gains, and of those that they lose. It counts the rest. */
  valuesInPlan: 5,
  /** Names that a fix adds to the exceptions or the `supersedes` of several policies, all together. */
  namesInFix: 20_000,
  /** What the console may ask of a view: rows in a page, and characters to search for. */
  consolePageRows: 100,
  searchLength: 1_000,
  /** How long after its first page a listing can be continued. */
  cursorSeconds: 60 * 60,
  /** The longest silence on the console's event stream. After three times as long, the browser connects again. */
  keepAliveSeconds: 5,
  /** Open drafts of one person in one metalake. */
  openDrafts: 200,
  draftSteps: 1_000,
  /** Collections, and links between them, in one drawing. It says how many more there are. */
  graphNodes: 40,
  graphEdges: 100,
  /** Proposals and access requests that one person can have waiting in a metalake. */
  openProposals: 50,
  /** The changes of one proposal, as JSON. For a bundle, only its differences count. */
  proposalBytes: 16 * 2 ** 20,
  /** How far ahead a request for access can end. */
  requestDays: 366,
  /** Users named by the changes of a plan that `apply` shows, all together; likewise by its risks. */
  planNames: 5_000_000,
  /** The body of a sign-in request, which anyone may send. */
  signInBytes: 32 * 2 ** 10,
  /** Failed sign-ins under one name from one address within the window. Further tries wait for its end. */
  signInFailures: 10,
  signInWindowSeconds: 60,
  signInFailuresPerHour: 50,
  /** Within an hour: failures under one name from one address, and failures with one password under any names. */
  signInFailuresPerAddress: 20,
  signInFailuresPerPassword: 20,
  /** How long a browser that has signed in stays known, and for how many passwords. The oldest goes first. */
  knownBrowserDays: 365,
  knownBrowserPasswords: 10,
  unlockLinkHours: 24,
  /** Under four eyes, how long someone cannot approve after the administrator has replaced their password or identity. */
  resetHours: 72,
  sessionSeconds: 7 * 24 * 60 * 60,
  /** A single sign-on session is shorter, as groups are synced only at sign-in. */
  signOnSessionSeconds: 12 * 60 * 60,
  /** From asking to link an identity to coming back from the provider. */
  linkingSeconds: 10 * 60,
  /** For each answer of the identity provider. */
  providerSeconds: 10,
  claimedGroups: 10_000,
  /** How long the link of an invitation or a reset works. */
  invitationHours: 72,
  /** Tokens of one user that have not expired. */
  tokensPerUser: 200,
  /** How long a token lasts unless its maker says otherwise, and at most. */
  tokenDays: 90,
  longestTokenDays: 366,
  /** A token's last use is stored no more often than this. */
  tokenUseSeconds: 60,
  /** The security log keeps events this long, and of each kind in each metalake this many of the newest. */
  securityLogDays: 365,
  securityEventsPerKind: 20_000,
  /** Characters of an event's detail. A longer one ends in "…". */
  securityDetailLength: 1_000,
  /** Revisions that a chart of the Overview draws. Of a longer history it draws evenly spaced ones, and says so. */
  chartRevisions: 40,
  /** With more objects than this, the charts rebuild the history from its start only on request. */
  chartUnaskedObjects: 20_000,
  /** Targets of one metalake. */
  targets: 100,
  /** Of a verification's differences, errors first, this many are kept. All are counted. */
  keptDrift: 1_000,
  /** The findings that are kept of each cause of drift, even beyond `keptDrift`. */
  keptDriftExamples: 5,
  /** A rollout that the server began is tried again after the first, and then twice as late each time, up to the second. */
  firstRetrySeconds: 2,
  longestRetrySeconds: 120,
  /** How often the server looks at the system catalog of a target, and how long "Up to date" holds after a look. */
  catalogCheckSeconds: 30,
  confirmedSeconds: 120,
  /** How often the server verifies a target, and how soon it does so again after a failure or a change in the engine. */
  verifySeconds: 24 * 60 * 60,
  reverifySeconds: 60 * 60,
  /** How long a running watch has to deliver a revocation before that is a failure. */
  watchGraceSeconds: 15,
  shortestPassword: 8,
  longestPassword: 1_000,
} as const;
