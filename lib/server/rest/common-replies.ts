/** The replies that any route can give. */
import { z } from 'zod';
import { ACTIONS } from '../../model/vocabulary';
import { named, success } from './route';

export const strings = z.array(z.string());

const missing = z
  .array(z.object({ privilege: z.string(), on: z.strictObject({ type: z.string(), name: z.string() }) }))
  .optional()
  .describe('The privileges that the caller lacks, and where.');

export const ErrorReply = named(
  'Error',
  z.object({
    code: z.int().describe("Gravitino's code, from 1001."),
    type: z.string().describe("The name of Gravitino's exception."),
    message: z.string().min(1),
    stack: strings.max(0),
    faults: z
      .array(
        z.object({
          message: z.string(),
          path: z.array(z.union([z.string(), z.int()])),
          file: z.string().optional(),
          line: z.int().optional(),
        }),
      )
      .describe('The sentences of the message, each with its place.'),
    missing,
    proposable: z.boolean().optional().describe('The write can be sent for approval, with ?propose=REASON.'),
  }),
);

export const ProposedReply = named(
  'Proposed',
  success({ proposal: z.int() }).loose(),
  'The id of the proposal that was sent.',
);

const reach = { users: strings, objects: strings };
const findings = z.array(z.object({ kind: z.string(), severity: z.string(), message: z.string(), ...reach }));

export const PlanReply = named(
  'Plan',
  success({
    revision: z.int().describe('The revision that the plan starts from.'),
    authorized: z.boolean().describe('False if the write would be refused until someone approves it.'),
    missing,
    partial: z.boolean().describe('It holds only the access that the caller may see.'),
    edits: z.strictObject({ added: strings, changed: strings, removed: strings }),
    summary: z.strictObject({ gained: z.int(), lost: z.int(), changed: z.int() }),
    headline: z.string(),
    changes: z.array(z.object({ kind: z.enum(['GAINED', 'LOST', 'CHANGED']), action: z.enum(ACTIONS), ...reach })),
    risks: z.array(z.object({ kind: z.string(), object: z.string(), action: z.enum(ACTIONS), users: strings })),
    moves: z
      .array(
        z.object({
          attribute: z.string(),
          people: z.array(z.object({ user: z.string(), change: z.string() })),
          reads: z.array(z.object(reach)),
        }),
      )
      .describe(
        'The people whose values change of an attribute that their filters or masks read, and on which objects.',
      ),
    newColumns: z
      .array(
        z.object({
          object: z.string(),
          dataType: z.string().optional(),
          looksLike: z.string().optional(),
          users: strings,
        }),
      )
      .describe(
        'The columns that leaves gain and these users read in clear. Those that a tag pattern recognises come first.',
      ),
    findings: z.strictObject({ appear: findings, go: findings }),
    broken: z.array(z.object({ kind: z.string(), name: z.string(), sentence: z.string() })),
    targets: strings.optional().describe('The targets whose access it changes, of those that the caller may see.'),
    omitted: strings.optional(),
  }).loose(),
  'What a write would do: the answer to ?dryRun=true.',
);
