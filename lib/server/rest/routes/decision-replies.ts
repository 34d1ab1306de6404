import { z } from 'zod';
import { FINDING_KINDS } from '../../../engine';
import { HistoryEntry } from '../../../model/history';
import { ACTIONS, NAMED_MASKS, REASONS } from '../../../model/vocabulary';
import { strings } from '../common-replies';
import { named, success } from '../route';

export const SEVERITIES = ['error', 'warning', 'info'] as const;

const revision = z.int().describe('The revision that the answer comes from.');
const values = {
  attribute: z.string(),
  origins: z.array(
    z.object({
      values: strings,
      groups: strings.describe("The way to the group that has them. Empty: the user's own."),
    }),
  ),
};
const comparedWith = z.array(
  z.object({ tag: z.string(), values: strings, from: z.object({ type: z.string(), name: z.string() }).optional() }),
);
const step = named(
  'ExplanationStep',
  z.object({
    kind: z.enum(['grant', 'ownership', 'policy']),
    route: z.object({
      groups: strings,
      alsoIn: strings.optional().describe('The way to the group that a matching entry needs beside a role.'),
      conditions: z
        .array(z.object({ ...values, comparedWith: comparedWith.optional() }))
        .optional()
        .describe("The conditions of a matching entry, each with the user's values that meet it."),
    }),
    dimension: z.string().optional(),
    part: z
      .enum(['ADDS', 'REQUIRED', 'UNUSED'])
      .optional()
      .describe('A filter adds rows to its dimension, must hold by itself, or stands but may add none.'),
    noRowsWithout: strings.optional().describe('The attributes for lack of which the filter lets no row through.'),
    attributes: z.array(z.object(values)).optional().describe("The user's values for has_attribute."),
    taggedColumns: z
      .array(z.object({ tag: z.string(), columns: strings }))
      .optional()
      .describe('What column_tagged finds. It needs exactly one column.'),
    missingColumns: strings.optional().describe('The columns that a filter or mask names and the leaf lacks.'),
  }),
  'A grant, ownership or policy that bears on a decision.',
);
const steps = z.array(step);

const Explanation = named(
  'Explanation',
  z.object({
    summary: z.string(),
    traversal: z.array(z.object({ privilege: z.string(), passed: z.boolean(), steps })),
    steps,
    columns: z.array(z.object({ name: z.string(), outcome: z.enum(['CLEAR', 'MASKED', 'HIDDEN']), steps })),
    sources: z
      .array(
        z.object({
          source: z.object({ type: z.string(), name: z.string() }),
          through: strings,
          step,
          clearedBy: z.enum(['REVIEWED', 'FILTER']).optional(),
        }),
      )
      .describe('The restrictions on what a view reads, those that it would show first.'),
    moreSources: z.int().optional(),
    nearMisses: z.array(z.object({ policy: z.string(), failedOn: z.string(), detail: z.string() })),
  }),
  'Why a decision is as it is: the answer to ?explain=true.',
);

const decision = {
  allowed: z.boolean(),
  reason: z.enum(REASONS),
  filter: z.string().nullable().describe('The condition that rows must meet.'),
  masks: z.record(z.string(), z.union([z.enum(NAMED_MASKS), z.strictObject({ expression: z.string() })])),
  hidden: strings.describe('The columns that must not be shown.'),
  explanation: Explanation.optional(),
};

export const CheckReply = z.union([
  success({ ...decision, revision }),
  success({ decisions: z.array(z.union([z.strictObject(decision), z.strictObject({ error: z.string() })])), revision }),
]);

const page = {
  total: z.int().describe('On all pages together.'),
  revision,
  next: z.string().optional().describe('If there are more: pass it as "cursor", with the same parameters.'),
};
const partial = z.boolean().describe('It holds only the objects on which the caller has MANAGE_GRANTS.');

export const UsersReply = success({ users: strings, ...page });
export const ObjectsReply = success({ objects: strings, partial, ...page });

const Finding = z.strictObject({
  kind: z.enum(FINDING_KINDS),
  severity: z.enum(SEVERITIES),
  message: z.string(),
  policies: strings,
  grants: z.array(z.strictObject({ role: z.string(), fullName: z.string(), privilege: z.string() })),
  actions: z.array(z.enum(ACTIONS)),
  users: strings,
  objects: strings,
});
export const FindingsReply = success({ findings: z.array(Finding), partial, ...page });

export const HistoryReply = success({ entries: z.array(HistoryEntry), ...page });
