import { z } from 'zod';
import { text } from '../../../model/definitions/fields';
import { LIMITS } from '../../../model/limits';
import { formatTime } from '../../../model/time';
import {
  CAUSES,
  SKIP_REASONS,
  TARGET_STATUSES,
  TargetDef,
  type TargetSummary,
  type Verified,
} from '../../../model/targets';
import { flag } from '../../request';
import {
  linkTarget,
  noteFailure,
  noteWritten,
  rollOut,
  listTargets,
  targetSummary,
  unlinkTarget,
  verifyTarget,
} from '../../../services/rollout';
import { strings } from '../common-replies';
import { type Frozen, METALAKE, named, read, success } from '../route';
import { DRY_RUN, emptyPlan } from '../write';

const path = `${METALAKE}/targets/{name}` as const;
const ADMINISTRATOR = "For the server's administrator.";
const SEE = "For the target's operators, and with VIEW_ACCESS, or MANAGE_GRANTS on all of its catalog.";
const ROLL_OUT = "For the target's operators, and with MANAGE_GRANTS on all of its catalog.";

const time = z.iso.datetime();
const REPORT = {
  message: z.string(),
  object: z.string().optional(),
  logins: strings.optional(),
  isFault: z.boolean().optional().describe('The engine refuses this part of a rollout. The rest goes out.'),
};
const VERIFIED = {
  at: time,
  by: z.string(),
  revision: z.int(),
  checked: z.int(),
  unchecked: z.int().optional().describe('Decisions that could not be tried.'),
  errors: z.int(),
  warnings: z.int(),
};
const PROBLEM = { at: time, message: z.string() };
const givesMore = z.boolean().optional().describe('Its logins can read more than the simulator says.');
const drift = z.array(named('Drift', z.strictObject({ severity: z.enum(['error', 'warning']), ...REPORT, givesMore })));

const Target = named(
  'Target',
  TargetDef.omit({ password: true }).extend({
    name: z.string(),
    hasPassword: z.boolean(),
    mayRollOut: z.boolean().describe('Whether the caller may.'),
    standing: z
      .enum(TARGET_STATUSES)
      .describe(
        '`overdue`: pending, and a policy has started or run out since the last rollout. ' +
          '`unknown`: nothing is pending, but a rollout has failed, or the engine has not been seen lately.',
      ),
    revoking: z.boolean().describe('Access has been taken away, and the engine still gives it.'),
    checkedAt: time.optional().describe("When the server last read the engine's system catalog."),
    unreachable: z.strictObject(PROBLEM).optional().describe('Why it has not been read since.'),
    digest: z.string().describe('Changes whenever the access that it should give does.'),
    behind: z.int().optional().describe('Revisions since the last rollout.'),
    nextChange: time.optional().describe('When a policy next starts or runs out.'),
    rolledOut: z
      .strictObject({
        revision: z.int(),
        at: time,
        cause: z.enum(CAUSES),
        by: z.string().optional(),
        steps: z.int(),
        heldAt: time.optional().describe('While gains wait: it gives no more than it did then.'),
      })
      .optional(),
    failure: z.strictObject({ ...PROBLEM, attempts: z.int(), retryAt: time.optional() }).optional(),
    verified: z
      .strictObject({
        ...VERIFIED,
        isOutdated: z.boolean().describe('The engine has changed since, or it is over a day old.'),
      })
      .optional(),
    verifyFailure: z.strictObject(PROBLEM).optional().describe('Of the last verification, if it did not finish.'),
    watchedAt: time.optional(),
  }),
  "A catalog's link to an engine, without its password.",
);

const Rollout = named(
  'Rollout',
  z.strictObject({
    revision: z.int(),
    at: time,
    digest: z.string().describe('Stands for its access, and for PostgreSQL for its statements too.'),
    steps: strings.describe("PostgreSQL's statements, or Trino's rules."),
    rowSecurity: z.array(z.strictObject({ object: z.string() })),
    skipped: z.array(
      z.strictObject({
        user: z.string(),
        login: z.string().nullable(),
        reason: z.enum(SKIP_REASONS).optional().describe('Why only a pair would map the user.'),
      }),
    ),
    reports: z.array(z.strictObject(REPORT)),
    viewSchemas: z.array(z.strictObject({ schema: z.string(), views: z.string() })).optional(),
    rulesFile: z.string().optional().describe("The text of Trino's rules file."),
    isProvisional: z
      .boolean()
      .optional()
      .describe('The rules only let Tagwarden list the tables: ask again after them.'),
  }),
);

export type WireTarget = Frozen<z.output<typeof Target>>;
export type WireRollout = Frozen<z.output<typeof Rollout>>;
export type WireVerification = Omit<Verified, 'at'> & {
  readonly at: string;
  readonly drift: Frozen<z.output<typeof drift>>;
};

const optionalTime = (at: number | undefined): string | undefined => (at === undefined ? undefined : formatTime(at));
const timed = <T extends { at: number }>(value: T): Omit<T, 'at'> & { at: string } => ({
  ...value,
  at: formatTime(value.at),
});

const onWire = ({
  rolledOut,
  failure,
  verified,
  unreachable,
  verifyFailure,
  ...target
}: TargetSummary): WireTarget => ({
  ...target,
  users: target.users?.map(({ user, login }) => ({ user, login: login ?? undefined })),
  nextChange: optionalTime(target.nextChange),
  watchedAt: optionalTime(target.watchedAt),
  rolledOut: rolledOut && { ...timed(rolledOut), heldAt: optionalTime(rolledOut.heldAt) },
  failure: failure && { ...timed(failure), retryAt: optionalTime(failure.retryAt) },
  verified: verified && timed(verified),
  checkedAt: optionalTime(target.checkedAt),
  unreachable: unreachable && timed(unreachable),
  verifyFailure: verifyFailure && timed(verifyFailure),
});

/** Targets are no part of the state: these make no revision. */
export const TARGET_ROUTES = [
  read(
    {
      method: 'GET',
      path: `${METALAKE}/targets`,
      summary: 'List targets',
      description: 'Those that the caller may see.',
      reply: success({ targets: z.array(Target) }),
    },
    async (_call, requester) => ({ targets: (await listTargets(requester)).map(onWire) }),
  ),
  read(
    {
      method: 'GET',
      path,
      summary: 'Get a target',
      description: SEE,
      reply: success({ target: Target, revision: z.int().describe("The metalake's.") }),
    },
    async ({ params }, requester) => ({
      target: onWire(await targetSummary(requester, params.name)),
      revision: requester.live.revision,
    }),
  ),
  read(
    {
      method: 'PUT',
      path,
      summary: 'Link a catalog to an engine, or change the link',
      description: `${ADMINISTRATOR} It does not call the engine. A password that is left out is kept, if the URL is the same.`,
      query: DRY_RUN,
      body: TargetDef,
      reply: success({ target: Target }),
    },
    async ({ params, query, body }, requester) => {
      await linkTarget(requester, { name: params.name, def: body, dryRun: query.dryRun });
      if (query.dryRun) return emptyPlan(requester);
      return { target: onWire(await targetSummary(await requester.reopen(), params.name)) };
    },
  ),
  read(
    {
      method: 'DELETE',
      path,
      summary: 'Unlink a target',
      description: ADMINISTRATOR,
      query: { ...DRY_RUN, force: flag.describe('Even if it is rolled out. Its access then stays in the engine.') },
      reply: success({}),
    },
    async ({ params, query }, requester) => {
      await unlinkTarget(requester, { name: params.name, ...query });
      return query.dryRun ? emptyPlan(requester) : {};
    },
  ),
  read(
    {
      method: 'POST',
      path: `${path}/rollout`,
      summary: 'Roll out to PostgreSQL, or preview any rollout',
      description: `${ROLL_OUT} Whoever may see the target may ask for a dry run. Only the administrator may remove.`,
      query: {
        dryRun: flag.describe('Change nothing. The plan is empty, and has `rollout` beside it.'),
        remove: flag.describe('Take out all that was rolled out, and turn the switch off.'),
        digest: z
          .string()
          .optional()
          .describe("A dry run's. Refuse if the access to give, or the SQL, has changed since."),
      },
      reply: success({ rollout: Rollout }),
    },
    async ({ params, query }, requester) => {
      const rollout = timed(await rollOut(requester, { name: params.name, ...query }));
      return query.dryRun ? emptyPlan(requester, { rollout }) : { rollout };
    },
  ),
  read(
    {
      method: 'PUT',
      path: `${path}/written`,
      summary: "Say that Trino's rules were written",
      description: `${ROLL_OUT} The command sends it, with the fields of the dry run whose rules it wrote.`,
      query: DRY_RUN,
      body: z.strictObject({
        revision: z.int().min(0),
        at: time,
        digest: z.string().regex(/^[\w-]{1,100}$/),
        rules: z.int().min(0),
        rulesDigest: z
          .string()
          .regex(/^[\w-]{1,100}$/)
          .optional()
          .describe('The SHA-256 of its `steps` as JSON, in base64url.'),
        faults: z
          .array(z.strictObject({ ...REPORT, message: text }))
          .max(LIMITS.keptDrift)
          .optional()
          .describe('Its reports that have `isFault`.'),
        watching: z.boolean().optional(),
      }),
      reply: success({}),
    },
    async ({ params, query, body }, requester) => {
      const written = { ...body, ...query, name: params.name, at: Date.parse(body.at) };
      await noteWritten(requester, written);
      return query.dryRun ? emptyPlan(requester) : {};
    },
  ),
  read(
    {
      method: 'PUT',
      path: `${path}/failure`,
      summary: "Say that Trino's rules could not be written",
      description: `${ROLL_OUT} The command sends it, for the console to show.`,
      query: DRY_RUN,
      body: z.strictObject({ message: text }),
      reply: success({}),
    },
    async ({ params, query, body }, requester) => {
      await noteFailure(requester, { ...body, ...query, name: params.name });
      return query.dryRun ? emptyPlan(requester) : {};
    },
  ),
  read(
    {
      method: 'POST',
      path: `${path}/verify`,
      summary: 'Compare an engine with the simulator',
      description: `${SEE} It queries the engine as its users, and writes nothing there.`,
      reply: success({ verification: z.strictObject({ ...VERIFIED, drift }) }),
    },
    async ({ params }, requester) => ({
      verification: timed(await verifyTarget(requester, params.name)),
    }),
  ),
];
