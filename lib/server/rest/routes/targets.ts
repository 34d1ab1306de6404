import { z } from 'zod';
import { text } from '../../../model/definitions/fields';
import { formatTime } from '../../../model/time';
import {
  Compiled,
  Drift,
  DriftCause,
  TargetDef,
  TargetFacts,
  type TargetSummary,
  Verified,
} from '../../../model/targets';
import type { Frozen } from '../../../model/values';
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
  WrittenRules,
} from '../../../services/rollout';
import { METALAKE, named, read, success } from '../route';
import { emptyPlan, writeRecord } from '../write';

const path = `${METALAKE}/targets/{name}` as const;
const ADMINISTRATOR = "For the server's administrator.";
const SEE = "For the target's operators, and with VIEW_ACCESS, or MANAGE_GRANTS on all of its catalog.";
const ROLL_OUT = "For the target's operators, and with MANAGE_GRANTS on all of its catalog.";

const Target = named(
  'Target',
  TargetDef.omit({ password: true, connection: true })
    .required({ url: true })
    .extend({ name: z.string(), hasPassword: z.boolean(), ...TargetFacts.shape }),
  "A catalog's link to an engine, without its password.",
);
const Rollout = named('Rollout', Compiled);
const Verification = Verified.extend({
  causes: z.array(named('DriftCause', DriftCause)),
  drift: z.array(named('Drift', Drift)),
});

export type WireTarget = Frozen<z.input<typeof Target>>;
export type WireRollout = Frozen<z.input<typeof Rollout>>;
export type WireVerification = Frozen<z.input<typeof Verification>>;

const onWire = (target: TargetSummary): WireTarget => ({ ...target, ...TargetFacts.encode(target) }) as WireTarget;

/** For a reply whose one time is `at`. Encoding would also check and copy each of its statements. */
const timed = <T extends { at: number }>(value: T): Omit<T, 'at'> & { at: string } => ({
  ...value,
  at: formatTime(value.at),
});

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
  writeRecord(
    {
      method: 'PUT',
      path,
      summary: 'Link a catalog to an engine, or change the link',
      description: `${ADMINISTRATOR} It does not call the engine. A password that is left out is kept, if the URL is the same. A changed one also changes in each connection and target that had the same URL and password.`,
      body: TargetDef,
      reply: success({ target: Target }),
    },
    async ({ params, query, body }, requester) => {
      await linkTarget(requester, { name: params.name, def: body, dryRun: query.dryRun });
      if (!query.dryRun) return { target: onWire(await targetSummary(await requester.reopen(), params.name)) };
    },
  ),
  writeRecord(
    {
      method: 'DELETE',
      path,
      summary: 'Unlink a target',
      description: ADMINISTRATOR,
      query: { force: flag.describe('Even if it is rolled out. Its access then stays in the engine.') },
      reply: success({}),
    },
    ({ params, query }, requester) => unlinkTarget(requester, { name: params.name, ...query }),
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
  writeRecord(
    {
      method: 'PUT',
      path: `${path}/written`,
      summary: "Say that Trino's rules were written",
      description: `${ROLL_OUT} The command sends it, with the fields of the dry run whose rules it wrote.`,
      body: WrittenRules,
      reply: success({}),
    },
    ({ params, query, body }, requester) => noteWritten(requester, { ...body, ...query, name: params.name }),
  ),
  writeRecord(
    {
      method: 'PUT',
      path: `${path}/failure`,
      summary: "Say that Trino's rules could not be written",
      description: `${ROLL_OUT} The command sends it, for the console to show.`,
      body: z.strictObject({ message: text }),
      reply: success({}),
    },
    ({ params, query, body }, requester) => noteFailure(requester, { ...body, ...query, name: params.name }),
  ),
  read(
    {
      method: 'POST',
      path: `${path}/verify`,
      summary: 'Compare an engine with the simulator',
      description: `${SEE} It queries the engine as its users, and writes nothing there.`,
      reply: success({ verification: Verification }),
    },
    async ({ params }, requester) => ({
      verification: timed(await verifyTarget(requester, params.name)),
    }),
  ),
];
