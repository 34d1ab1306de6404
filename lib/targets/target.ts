import type { Login } from '../model/connections';
import type { Intended } from './intended';

export const TARGET_KINDS = ['postgresql', 'trino'] as const;
export type TargetKind = (typeof TARGET_KINDS)[number];

/** What turns our name for a user into the engine's, where no pair names them. */
export const LOGIN_RULES = ['dropDomain', 'lowerCase'] as const;
export type LoginRule = (typeof LOGIN_RULES)[number];

/** Which of our things a target covers, and what the engine calls them. */
export interface Mapping {
  /** The full name of our catalog. */
  readonly catalog: string;
  /** A user who is not listed has their own name, after `loginRules`. A `null` login leaves the user out. */
  readonly users?: readonly { readonly user: string; readonly login: string | null }[];
  readonly loginRules?: readonly LoginRule[];
  /** For schemas named `database:schema`: only those inside this outer schema are covered, and it is dropped from their names. */
  readonly under?: string;
  /** `schema` is ours as it stands in a full name, such as `finance:eu`. One that is not listed has that name, without backticks. */
  readonly schemas?: readonly { readonly schema: string; readonly as: string }[];
}

/** What a driver is made from. It is the `Login` to hand to a connector: `url` holds no password. */
export interface Target extends Mapping, Login {
  /** With `name`, it tells what this target made in an engine from what any other did. */
  readonly metalake: string;
  readonly name: string;
  readonly kind: TargetKind;
  /** Trino's name for the catalog. Absent: ours. */
  readonly engineCatalog?: string;
}

/** Something that an operator should know, such as what the engine cannot express and so gives less access. */
export interface Report {
  /** A sentence. Never a row's value. */
  readonly message: string;
  /** Our full name of the table or view. */
  readonly object?: string;
  readonly logins?: readonly string[];
}

/** Turning on row security for a table, the one change to something that is not ours. */
export interface RowSecurity {
  readonly object: string;
  /** Roles that we do not manage, which read its rows now and will then see none. */
  readonly lockedOut: readonly string[];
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
}

/** A difference between the engine and the simulator, or a way round us. */
export interface Drift extends Report {
  /** An error when a mapped user's access differs. */
  readonly severity: 'error' | 'warning';
}

export interface Verification {
  /** How many distinct decisions were tried as a real user. */
  readonly checked: number;
  readonly drift: readonly Drift[];
}

/**
 * One kind of engine. Each call connects and disconnects by itself. What goes wrong in the engine is thrown as a
 * `Refusal` (`unavailable` if it is down or locked) that holds no password and no row's value, and leaves it as it was.
 */
export interface Driver {
  /** The names that can sign in. `undefined` where any name can, as in Trino. */
  logins(): Promise<ReadonlySet<string> | undefined>;
  /** What `apply` would do now. Changes nothing. */
  preview(intended: Intended): Promise<Rollout>;
  /** All or nothing. For Trino it is `preview`, as the server does not write the file. */
  apply(intended: Intended): Promise<Rollout>;
  /** Takes out all that `apply` made. For Trino, gives rules that close access. */
  remove(options: { readonly dryRun: boolean }): Promise<Rollout>;
  verify(intended: Intended): Promise<Verification>;
}
