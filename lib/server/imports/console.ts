/** The console's own routes for an import. They are no server actions, which take no large body and tell no progress. */
import { PassThrough, Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { parseOrRefuse } from '../../model/definitions';
import type { MappedColumn, SheetDescription, SheetMapping } from '../../model/sheet-mapping';
import { notesCsv } from '../../reports/csv';
import type { SourceFile } from '../../sources';
import { recognise } from '../../sources/recognise';
import type { DescribedSheets, ImportsSeen, ImportStage } from '../../sources/report';
import { describeSheet } from '../../sources/sheets';
import { type Actor, getStore } from '../../store';
import { attachment } from '../attachment';
import { Lens } from '../../services/console/context';
import { attempt } from '../failure';
import { draftImport } from '../../services/imports/draft';
import { inputOf, NAMING } from './input';

const Asked = z.object({ metalake: z.string(), ...NAMING });
const queryOf = ({ url }: Request): unknown => Object.fromEntries(new URL(url).searchParams);

/** What the latest import of each of these files that the actor can see was told of its headers. */
async function rememberedFor(seen: ImportsSeen, files: readonly SourceFile[]): Promise<SheetMapping> {
  const past = (await seen.list()).filter(({ status }) => status !== 'discarded');
  return files.flatMap(({ name }) => {
    const isOfFile = ({ sheet }: MappedColumn): boolean => sheet === name || Boolean(sheet?.startsWith(`${name} [`));
    return past.map(({ summary }) => summary.mapping.filter(isOfFile)).find(({ length }) => length > 0) ?? [];
  });
}

/** For the mapping step. The mapping that is sent is laid over the remembered one. */
export async function describeUpload(actor: Actor, request: Request): Promise<DescribedSheets> {
  const { metalake } = parseOrRefuse(Asked, queryOf(request));
  const store = await getStore();
  const live = await store.open(actor, metalake);
  const { files, mapping: given = [] } = await inputOf(actor, live, request);
  const keyOf = (sheet: string | undefined, header: string): string => JSON.stringify([sheet, header.toLowerCase()]);
  const all = [...(await rememberedFor(store.imports.seenBy(actor, live), files)), ...given];
  const mapping = [...new Map(all.map((column) => [keyOf(column.sheet, column.header), column])).values()];
  const sheets: SheetDescription[] = [];
  for (const file of files)
    if (recognise(file).format === 'sheet') sheets.push(...(await describeSheet(file, mapping)));
  const present = new Set(sheets.flatMap(({ name, columns }) => columns.map(({ header }) => keyOf(name, header))));
  return { sheets, mapping: mapping.filter(({ sheet, header }) => present.has(keyOf(sheet, header))) };
}

/** Answers with a line of JSON for each stage as it starts, and then with a `Result` that has the import's id. */
export async function startImport(actor: Actor, request: Request): Promise<Response> {
  const { metalake, ...naming } = parseOrRefuse(Asked, queryOf(request));
  const store = await getStore();
  const watched = <T>(work: () => Promise<T>): Promise<T> => store.securityLog.watch(actor, metalake, 'import', work);
  const input = await watched(async () => inputOf(actor, await store.open(actor, metalake), request));

  const { signal } = request;
  const lines = new PassThrough();
  const onStage = async (stage: ImportStage): Promise<void> => {
    lines.write(`${JSON.stringify({ stage })}\n`);
    // The line must leave before the next stage holds the thread.
    await setImmediate();
  };
  const work = (): Promise<number | undefined> =>
    watched(() => draftImport(actor, metalake, input, { ...naming, signal, onStage })).catch((error: unknown) => {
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
  const store = await getStore();
  const seen = store.imports.seenBy(actor, await store.open(actor, metalake));
  const gone = (await seen.gone(id)).map(({ fullName, keptBecause }) => ({
    kind: 'gone',
    place: fullName,
    reason: `The source no longer gives it.${keptBecause ? ` It stays: ${keptBecause}.` : ''}`,
  }));
  return attachment(
    `import-${id}-notes.csv`,
    'text/csv; charset=utf-8',
    notesCsv([...(await seen.notes(id)), ...gone]),
  );
}
