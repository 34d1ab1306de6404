import { z } from 'zod';
import { NOTE_KINDS } from '../../../model/import-notes';
import { applyImport } from '../../../services/imports/apply';
import { COUNTED } from '../../../sources';
import { ImportForm, ImportJson, inputOf, NAMING } from '../../imports/input';
import { flag } from '../../request';
import { strings } from '../common-replies';
import { METALAKE, named, read, success } from '../route';
import { SHORTEN, unwrittenReply, WRITE_QUERY, writeOptions, WRITTEN } from '../write';

const Import = named(
  'Import',
  z.object({
    sources: strings.describe('The names under which it is remembered.'),
    hasChanges: z.boolean(),
    digest: z.string().describe('Of its changes. Send it back as ?digest, with ?revision, to apply just this plan.'),
    counts: z
      .record(z.enum(COUNTED), z.object({ read: z.int(), added: z.int(), removed: z.int() }))
      .meta({ required: COUNTED }),
    notes: z.array(z.object({ kind: z.enum(NOTE_KINDS), place: z.string(), reason: z.string() })),
    gone: z
      .array(
        z.object({
          fullName: z.string(),
          type: z.string(),
          keptBecause: z.string().optional(),
          isRestricted: z.boolean().optional(),
        }),
      )
      .describe('What the source gave before and gives no longer. It is dropped only with ?dropMissing=true.'),
  }),
  'What an import read, kept, renamed, skipped and found gone.',
);

export const IMPORT_ROUTES = [
  read(
    {
      method: 'POST',
      path: `${METALAKE}/imports`,
      summary: 'Import files, or from a connection',
      description:
        'Sheets, dbt or DataHub files, recognised by their content, as one revision. What the source gave before and gives no longer is removed, unless that lifts a restriction. A dry run and a proposal have "import" too.',
      query: {
        ...NAMING,
        dropMissing: flag.describe('Drop the objects and columns that have gone from the source.'),
        liftRestrictions: flag.describe('Also remove what is otherwise kept because that lifts a restriction.'),
        digest: z
          .string()
          .optional()
          .describe('Refuse it unless its changes are those of the dry run with this digest.'),
        ...WRITE_QUERY,
        ...SHORTEN,
      },
      upload: ImportJson,
      form: ImportForm,
      reply: success({ ...WRITTEN, import: Import }),
    },
    async ({ request, query }, requester) => {
      const [input, options] = [await inputOf(requester, request), { ...query, signal: request.signal }];
      const [submitted, imported] = await applyImport(requester, input, options, writeOptions('POST /imports', query));
      if ('written' in submitted)
        return { revision: submitted.written.revision, changed: submitted.changed, import: imported };
      return unwrittenReply(submitted, request, { shorten: query.shorten, beside: { import: imported } });
    },
  ),
];
