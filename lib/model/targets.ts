/** A catalog's link to an engine, and what may be shown of it. The schemas are also those of the REST API's replies. */
import * as z from 'zod';
import { loginInput, type ShownLogin } from './connections';
import { compound, name, names } from './definitions/fields';
import { ENGINE_KINDS, type EngineKind, ENGINES } from './engines';
import { instant } from './time';
import { type Frozen, listed, quote } from './values';

/** What turns our name for a user into the engine's, where no pair names them. */
export const LOGIN_RULES = ['dropDomain', 'lowerCase'] as const;
export type LoginRule = (typeof LOGIN_RULES)[number];

export const TargetDef = z.strictObject({
  kind: z.enum(ENGINE_KINDS),
  catalog: compound.describe('Our catalog.'),
  ...loginInput.partial().shape,
  connection: name
    .optional()
    .describe('In place of `url` and a password: the connection whose URL and password it takes.'),
  users: z
    .array(z.strictObject({ user: name, login: name.optional().describe('Absent: the user is left out.') }))
    .optional()
    .describe('A user who is not listed has the same name in the engine, after `loginRules`.'),
  loginRules: z.array(z.enum(LOGIN_RULES)).optional(),
  under: name.optional().describe('For schemas named `database:schema`: the outer schema that is covered.'),
  schemas: z
    .array(z.strictObject({ schema: compound, as: name }))
    .optional()
    .describe('A schema that is not listed has the same name in the engine.'),
  rulesFile: compound.optional().describe('Trino: the file that the command writes, on the machine where it runs.'),
  operators: names.optional().describe('Users who may see, roll out and verify this target with no other privilege.'),
  automatic: z.boolean().optional().describe('PostgreSQL: roll out every revision that touches it.'),
});
export type TargetDef = z.output<typeof TargetDef>;

/**
 * Which of our things a target covers, and what the engine calls them. `catalog` is a full name. A `schema` is ours as
 * it stands in a full name, such as `finance:eu`. The name of the schema `under` is dropped from those inside it.
 */
export type TargetMapping = Frozen<Pick<TargetDef, 'catalog' | 'users' | 'loginRules' | 'under' | 'schemas'>>;

const time = instant();

/** Something that an operator should know, such as what the engine cannot express and so gives less access. */
export const Report = z.strictObject({
  /** A sentence. Never a row's value. */
  message: z.string(),
  /** Our full name of the table or view. */
  object: z.string().optional(),
  logins: z.array(z.string()).optional(),
  isFault: z.boolean().optional().describe('The engine refuses this part of a rollout. The rest goes out.'),
});
export type Report = Frozen<z.output<typeof Report>>;

/** A user who gets nothing: one who is mapped to no login, or has a `reason`, or else whose login the engine lacks. */
const Skipped = z.strictObject({
  user: z.string(),
  login: z.string().nullable(),
  reason: z.enum(['administrator', 'privileged']).optional().describe('Why only a pair would map the user.'),
});
export type Skipped = Frozen<z.output<typeof Skipped>>;

/** A rollout, with what it was worked out from. */
export const Compiled = z.strictObject({
  revision: z.int(),
  at: time,
  digest: z.string().describe('Stands for its access, and for PostgreSQL for its statements too.'),
  /** The statements are in order, and there are none if nothing differs. Each rule is one line of JSON. */
  steps: z.array(z.string()).describe("PostgreSQL's statements, or Trino's rules."),
  /** The tables whose row security is turned on, which is the one change to something that is not ours. */
  rowSecurity: z.array(z.strictObject({ object: z.string() })),
  skipped: z.array(Skipped),
  reports: z.array(Report),
  /** PostgreSQL: for each of the engine's schemas that has masking views, the schema of ours that holds them. */
  viewSchemas: z.array(z.strictObject({ schema: z.string(), views: z.string() })).optional(),
  /** The same access gives the same text. The command writes it, beside Trino. */
  rulesFile: z.string().optional().describe("The text of Trino's rules file."),
  /** Such rules are written, but do not count as a rollout. */
  isProvisional: z.boolean().optional().describe('The rules only let Tagwarden list the tables: ask again after them.'),
});
export type Compiled = Frozen<z.output<typeof Compiled>>;

/** What a reader of a table puts after `FROM`, quoted for the engine. */
export interface QueryName {
  readonly name: string;
  readonly isView?: boolean;
}

/** What a driver would do, or did. */
export interface Rollout extends Omit<Compiled, 'revision' | 'at' | 'digest' | 'skipped'> {
  /** By our full name, for each table that anyone reads masked or filtered, where only the engine knows the name. */
  readonly queryNames?: Readonly<Record<string, QueryName>>;
}
export type RowSecurity = Rollout['rowSecurity'][number];

/** A difference between the engine and the simulator, or a bypass of the rollout. */
export const Drift = z.strictObject({
  /** An error when a mapped user's access differs. */
  severity: z.enum(['error', 'warning']),
  ...Report.shape,
  /** Without an `object`, this holds for any object. */
  givesMore: z.boolean().optional().describe('Its logins can read more than the simulator says.'),
  cause: z.int().optional().describe('The `id` of its cause.'),
  statements: z.array(z.string()).optional().describe("SQL that cures it, for the database's administrator to run."),
});
export type Drift = Frozen<z.output<typeof Drift>>;

/** What is behind one or more entries of drift. `errors` and `warnings` count those entries. */
export const DriftCause = z.strictObject({
  id: z.int().describe('Its rank in this verification, from 1 for the worst.'),
  severity: Drift.shape.severity,
  title: z.string(),
  cure: z.string(),
  errors: z.int(),
  warnings: z.int(),
  givesMore: Drift.shape.givesMore,
});
export type DriftCause = Frozen<z.output<typeof DriftCause>>;

export const Verified = z.strictObject({
  at: time,
  by: z.string(),
  /** The revision of the simulator's decisions. */
  revision: z.int(),
  /** How many distinct decisions were tried as a real user. */
  checked: z.int(),
  unchecked: z.int().optional().describe('Decisions that could not be tried.'),
  errors: z.int(),
  warnings: z.int(),
  errorCauses: z.int().optional().describe('How many causes the errors have.'),
  worstCause: z.string().optional().describe('The title of the worst of those.'),
});
export type Verified = Frozen<z.output<typeof Verified>>;

/** Why something could not be done, and when. */
const Problem = z.strictObject({ at: time, message: z.string() });
export type Problem = Frozen<z.output<typeof Problem>>;

/** `attempts` counts the failures in a row. `retryAt` is absent if the server has no reason of its own to try again. */
const Failed = Problem.extend({ attempts: z.int(), retryAt: time.optional() });
export type Failed = Frozen<z.output<typeof Failed>>;

const RolledOut = z.strictObject({
  revision: z.int(),
  at: time,
  /**
   * Someone asked, a revision came with the switch on, a policy started or ran out, a change took access away, or the
   * engine no longer had what the last rollout gave.
   */
  cause: z.enum(['asked', 'revision', 'time', 'revocation', 'restore']),
  by: z.string().optional(),
  /** How many statements were run, or rules written. */
  steps: z.int(),
  heldAt: time.optional().describe('While gains wait: it gives no more than it did then.'),
});
export type RolledOut = Frozen<z.output<typeof RolledOut>>;
export type RolloutCause = RolledOut['cause'];

/** What is known of a target, beside its definition. */
export const TargetFacts = z.object({
  mayRollOut: z.boolean().describe('Whether the caller may.'),
  /** `new`: never rolled out, or removed. `current`: it gives what the simulator gives now. `pending`: it does not. */
  standing: z
    .enum(['new', 'current', 'pending', 'overdue', 'unknown'])
    .describe(
      '`overdue`: pending, and a policy has started or run out, or a user has reached their end date, since the last rollout. ' +
        '`unknown`: nothing is pending, but a rollout has failed, or the engine has not been seen lately.',
    ),
  revoking: z.boolean().describe('Access has been taken away, and the engine still gives it.'),
  checkedAt: time.optional().describe("When the server last read the engine's system catalog."),
  unreachable: Problem.optional().describe('Why it has not been read since.'),
  digest: z.string().describe('Changes whenever the access that it should give does.'),
  behind: z.int().optional().describe('Revisions since the last rollout.'),
  nextChange: time.optional().describe('When a policy next starts or runs out, or a user ends.'),
  rolledOut: RolledOut.optional(),
  failure: Failed.optional(),
  verified: Verified.extend({
    isOutdated: z.boolean().describe('The engine has changed since, or it is over a day old.'),
  }).optional(),
  verifyFailure: Problem.optional().describe('Of the last verification, if it did not finish.'),
  /** Trino: when a `rollout --watch` last confirmed its file. */
  watchedAt: time.optional(),
});

export interface TargetSummary extends TargetMapping, ShownLogin, Frozen<z.output<typeof TargetFacts>> {
  readonly name: string;
  readonly kind: EngineKind;
  readonly rulesFile?: string;
  readonly operators: readonly string[];
  readonly automatic: boolean;
}
export type TargetStatus = TargetSummary['standing'];

/**
 * - `drift`: a verification found it, or the engine refused that part of a rollout.
 * - `revocation_waiting`, `gain_waiting`: the simulator gives less, or more, than has been rolled out.
 * - `unconfirmed`: it is not known what the engine gives.
 */
export type DiscrepancyKind = 'drift' | 'revocation_waiting' | 'gain_waiting' | 'unconfirmed';

/** Where an engine is known not to do what the simulator says, or is not known to do it. */
export interface Discrepancy {
  readonly kind: DiscrepancyKind;
  /** Absent if the caller may not see the target. */
  readonly target?: string;
  /** Our full name of a table or view, or of the target's catalog for any of them. It may have been dropped. */
  readonly object: string;
  readonly message: string;
  /** Whom it concerns. Absent: anyone. */
  readonly who?: () => readonly AffectedUser[];
  /** They may be able to read more than the simulator says. */
  readonly givesMore: boolean;
}

export interface AffectedUser {
  readonly login: string;
  /** Absent for a login that no user has. */
  readonly user?: string;
}

export const stepNoun = (kind: EngineKind): string => ENGINES[kind].step.noun;

export function skippedBecause({ login, reason }: Skipped): string {
  if (login === null) return 'left out in the settings of this target';
  if (!reason) return `the database has no login ${quote(login)}`;
  const what =
    reason === 'administrator'
      ? "the server's administrator"
      : `${quote(login)} is a superuser or the target's own login`;
  return `${what}, so left out unless given a login by name`;
}

/** A report as people read it. */
export type Displayed<T extends Report> = Omit<T, 'logins'> & { readonly who?: string };

/** The report with its logins summarised, unless its message names them itself. */
export function shown<T extends Report>({ logins = [], ...report }: T): Displayed<T> {
  const [first] = logins;
  if (first === undefined || report.message.includes(quote(first))) return report;
  return { ...report, who: `${logins.length === 1 ? 'Login' : 'Logins'}: ${listed(logins)}` };
}
