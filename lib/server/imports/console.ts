/** The console's own routes for an import. Server actions take no large body and report no progress. */
import { PassThrough, Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { parseOrRefuse } from '../../model/definitions';
import { notesCsv } from '../../reports/csv';
import { Lens } from '../../services/console/context';
import { draftImport } from '../../services/imports/draft';
import { importList } from '../../services/imports/reports';
import { describeSheets } from '../../services/imports/sheets';
import { Requester } from '../../services/requester';
import type { DescribedSheets, ImportStage } from '../../sources/report';
import { type Actor, getStore } from '../../store';
import { attachment } from '../attachment';
import { attempt } from '../failure';
import { queryOf } from '../request';
import { inputOf, NAMING } from './input';

const Asked = z.object({ metalake: z.string(), ...NAMING });

export async function describeUpload(actor: Actor, request: Request): Promise<DescribedSheets> {
  const requester = await Requester.open(actor, parseOrRefuse(Asked, queryOf(request)).metalake);
  return describeSheets(requester, await inputOf(requester, request));
}

/** Answers with a line of JSON for each stage as it starts, and then with a `Result` that has the import's id. */
export async function startImport(actor: Actor, request: Request): Promise<Response> {
  const { metalake, ...naming } = parseOrRefuse(Asked, queryOf(request));
  const watched = <T>(work: () => Promise<T>): Promise<T> =>
    getStore().securityLog.watch(actor, metalake, 'import', work);
  const input = await watched(async () => inputOf(await Requester.open(actor, metalake), request));

  const { signal } = request;
  const lines = new PassThrough();
  const onStage = async (stage: ImportStage): Promise<void> => {
    lines.write(`${JSON.stringify({ stage })}\n`);
    // The line must leave before the next stage holds the thread.
    await setImmediate();
  };
  const work = (): Promise<number | undefined> =>
    watched(async () =>
      draftImport(await Requester.open(actor, metalake), input, { ...naming, signal, onStage }),
    ).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      return undefined;
    });
  void attempt(work).then((result) => lines.end(`${JSON.stringify(result)}\n`));
  const headers = { 'Content-Type': 'application/x-ndjson', 'Cache-Control': 'no-store, no-transform' };
  return new Response(Readable.toWeb(lines) as ReadableStream, { headers });
}

const Wanted = z.object({ metalake: z.string(), id: Lens.shape.draft.unwrap() });

/** All that an import skipped, warned of and matched, and what has gone, as CSV. */
export async function downloadNotes(actor: Actor, request: Request): Promise<Response> {
  const { metalake, id } = parseOrRefuse(Wanted, queryOf(request));
  const requester = await Requester.open(actor, metalake);
  const gone = (await importList(requester, id, 'gone')).map(({ fullName, keptBecause }) => ({
    kind: 'gone',
    place: fullName,
    reason: `The source no longer gives it.${keptBecause ? ` It stays: ${keptBecause}.` : ''}`,
  }));
  return attachment(
    `import-${id}-notes.csv`,
    'text/csv; charset=utf-8',
    notesCsv([...(await importList(requester, id, 'notes')), ...gone]),
  );
}
