/** A catalog's link to an engine, and what may be shown of it. Times are milliseconds since the epoch. */
import * as z from 'zod';
import { loginInput, type ShownLogin } from './connections';
import { compound, name, names } from './definitions/fields';
import { ENGINE_KINDS, type EngineKind, ENGINES } from './engines';
import { listed, quote } from './values';

/** What turns our name for a user into the engine's, where no pair names them. */
export const LOGIN_RULES = ['dropDomain', 'lowerCase'] as const;
export type LoginRule = (typeof LOGIN_RULES)[number];

export const TargetDef = z.strictObject({
  kind: z.enum(ENGINE_KINDS),
  catalog: compound.describe('Our catalog.'),
  ...loginInput.shape,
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

/** Which of our things a target covers, and what the engine calls them. */
export interface TargetMapping {
  /** The full name of our catalog. */
  readonly catalog: string;
  /** A user who is not listed has their own name, after `loginRules`. A pair with no login leaves the user out. */
  readonly users?: readonly { readonly user: string; readonly login?: string | null }[];
  readonly loginRules?: readonly LoginRule[];
  /** For schemas named `database:schema`: only those inside this outer schema are covered, and it is dropped from their names. */
  readonly under?: string;
  /** `schema` is ours as it stands in a full name, such as `finance:eu`. One that is not listed has that name, without backticks. */
  readonly schemas?: readonly { readonly schema: string; readonly as: string }[];
}

/** Something that an operator should know, such as what the engine cannot express and so gives less access. */
export interface Report {
  /** A sentence. Never a row's value. */
  readonly message: string;
  /** Our full name of the table or view. */
  readonly object?: string;
  readonly logins?: readonly string[];
  /** The engine refused a part of the rollout, so somebody's access there is not what it should be. The rest went out. */
  readonly isFault?: boolean;
}

export const SKIP_REASONS = ['administrator', 'privileged'] as const;

export interface Skipped {
  readonly user: string;
  /** `null` for a user who is mapped to none. */
  readonly login: string | null;
  /** Why only a pair would map the user. Absent: the engine lacks the login. */
  readonly reason?: (typeof SKIP_REASONS)[number];
}

/** Turning on row security for a table, the one change to something that is not ours. */
export interface RowSecurity {
  readonly object: string;
}

/** What a rollout would do, or did. */
export interface Rollout {
  /** PostgreSQL: the statements, in order, and none if nothing differs. Trino: every rule, each as one line of JSON. */
  readonly steps: readonly string[];
  readonly rowSecurity: readonly RowSecurity[];
  readonly reports: readonly Report[];
  /** PostgreSQL: for each of the engine's schemas that has masking views, the schema of ours that holds them. */
  readonly viewSchemas?: readonly { readonly schema: string; readonly views: string }[];
  /** Trino: the whole rules file, the same text for the same access. The command writes it, beside Trino. */
  readonly rulesFile?: string;
  /** Trino: these rules only let Tagwarden see the tables. Write them, do not count them as a rollout, and ask again. */
  readonly isProvisional?: boolean;
}

/** A rollout, with what it was worked out from. */
export interface Compiled extends Rollout {
  readonly revision: number;
  readonly at: number;
  /** Stays the same while the access that the target should give does, and for PostgreSQL the statements too. */
  readonly digest: string;
  readonly skipped: readonly Skipped[];
}

/** A difference between the engine and the simulator, or a bypass of the rollout. */
export interface Drift extends Report {
  /** An error when a mapped user's access differs. */
  readonly severity: 'error' | 'warning';
  /** Its logins can read more of its object than the simulator says; without an object, of any. */
  readonly givesMore?: boolean;
}

export interface Verification {
  /** How many distinct decisions were tried as a real user. */
  readonly checked: number;
  readonly drift: readonly Drift[];
  /** How many decisions could not be tried. Each cause is a warning in `drift`. */
  readonly unchecked?: number;
}

export interface Verified {
  readonly at: number;
  readonly by: string;
  /** The revision of the simulator's decisions. */
  readonly revision: number;
  readonly checked: number;
  readonly errors: number;
  readonly warnings: number;
  /** How many decisions could not be tried. */
  readonly unchecked?: number;
}

/** Why something could not be done, and when. */
export interface Problem {
  readonly at: number;
  readonly message: string;
}

/**
 * Why the server rolled out: someone asked, a revision came with the switch on, a policy started or ran out, a change
 * took access away, or the engine no longer had what the last rollout gave.
 */
export const CAUSES = ['asked', 'revision', 'time', 'revocation', 'restore'] as const;
export type RolloutCause = (typeof CAUSES)[number];

export interface RolledOut {
  readonly revision: number;
  readonly at: number;
  readonly cause: RolloutCause;
  /** Who asked. */
  readonly by?: string;
  /** Statements run, or rules written. */
  readonly steps: number;
  /** While gains wait: the moment of the last rollout that gave any. */
  readonly heldAt?: number;
}

export interface Failed extends Problem {
  /** Failures in a row. */
  readonly attempts: number;
  /** Absent if the server has no reason of its own to try again. */
  readonly retryAt?: number;
}

/**
 * - `new`: never rolled out, or removed.
 * - `current`: it gives what the simulator gives now, though revisions that do not touch it may have come.
 * - `pending`: a rollout would change access.
 * - `overdue`: so too, and a policy has started or run out since the last one.
 * - `unknown`: no change waits, but a rollout has failed, or the engine has not been seen lately.
 */
export const TARGET_STATUSES = ['new', 'current', 'pending', 'overdue', 'unknown'] as const;
export type TargetStatus = (typeof TARGET_STATUSES)[number];

export interface TargetSummary extends TargetMapping, ShownLogin {
  readonly name: string;
  readonly kind: EngineKind;
  readonly rulesFile?: string;
  readonly operators: readonly string[];
  readonly automatic: boolean;
  /** Whether the caller may roll the target out. */
  readonly mayRollOut: boolean;
  readonly standing: TargetStatus;
  /** The digest of the access that the target should give now. */
  readonly digest: string;
  /** Revisions since the last rollout. */
  readonly behind?: number;
  /** When a policy next starts or runs out. */
  readonly nextChange?: number;
  readonly rolledOut?: RolledOut;
  readonly failure?: Failed;
  /** Access that was rolled out has been taken away, and the engine still gives it. */
  readonly revoking: boolean;
  /** When the engine's system catalog was last read. */
  readonly checkedAt?: number;
  /** Why it has not been read since. */
  readonly unreachable?: Problem;
  /** `isOutdated`: the engine has changed since, or it is too old to count. */
  readonly verified?: Verified & { readonly isOutdated: boolean };
  /** The failure of the last verification, if it did not finish. */
  readonly verifyFailure?: Problem;
  /** Trino: when a `rollout --watch` last confirmed its file. */
  readonly watchedAt?: number;
}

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
  if (login === null) return 'left out by the mapping';
  if (!reason) return `the engine has no login ${quote(login)}`;
  const what =
    reason === 'administrator'
      ? "the server's administrator"
      : `${quote(login)} is a superuser or the target's own login`;
  return `${what}, which only a pair maps`;
}

/** A report as people read it. */
export type Displayed<T extends Report> = Omit<T, 'logins'> & { readonly who?: string };

/** The report with its logins summarised, unless its message names them itself. */
export function shown<T extends Report>({ logins = [], ...report }: T): Displayed<T> {
  const [first] = logins;
  if (first === undefined || report.message.includes(quote(first))) return report;
  return { ...report, who: `${logins.length === 1 ? 'Login' : 'Logins'}: ${listed(logins)}` };
}
