/** From a request to what is to be imported. */
import { z } from 'zod';
import { requireImporter } from '../../changes/importer';
import { runInSlices } from '../../changes/slices';
import { readLive } from '../../connectors';
import { name } from '../../model/definitions/fields';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { SheetMapping } from '../../model/sheet-mapping';
import { mebibytes, quote } from '../../model/values';
import { type Inventory, readFiles, type SourceFile } from '../../sources';
import { requirePeopleVisible } from '../../sources/visibility';
import { type Actor, getStore, rightsIn, type Snapshot } from '../../store';
import { bytesBody, parseJson, textBody } from '../request';
import { parseWire } from '../rest/input';

export const NAMING = {
  source: name.optional().describe("The name under which it is remembered. By default the format's and the file's."),
  catalog: name.optional().describe('Stands for the catalog that the input names or implies.'),
};

export const ImportJson = z.strictObject({
  connection: name.optional().describe('The connection to read.'),
  files: z
    .array(z.strictObject({ name, text: z.string() }))
    .optional()
    .describe('Or text files. Send large or binary ones as multipart/form-data.'),
  mapping: SheetMapping.optional().describe("What the sheets' headers mean."),
});

export const ImportForm = z.strictObject({
  file: z.array(z.file().meta({ type: 'string', format: 'binary' })).describe('A part for each file.'),
  mapping: z.string().optional().describe('As in the JSON body, written as JSON.'),
});

export interface Input {
  readonly files: readonly SourceFile[];
  readonly connection?: string;
  readonly mapping?: SheetMapping;
}

async function formIn(request: Request, type: string): Promise<Input> {
  // The limit is on the files, so the parts' headers and the mapping get room of their own.
  const body = await bytesBody(request, LIMITS.importBytes + LIMITS.requestBytes).catch((error: unknown) => {
    if (request.signal.aborted) throw error;
    throw new Refusal('invalid', `The files of one import can have ${mebibytes(LIMITS.importBytes)} together.`);
  });
  const form = await new Response(body, { headers: { 'Content-Type': type } }).formData().catch(() => {
    throw new Refusal('invalid', 'The body is not multipart/form-data, or is cut off.');
  });
  const files: SourceFile[] = [];
  let mapping: unknown;
  for (const [part, value] of form) {
    if (part === 'mapping' && mapping === undefined) mapping = parseJson(await new Response(value).text());
    else if (part === 'file' && typeof value !== 'string')
      files.push({ name: parseWire(name, value.name), bytes: new Uint8Array(await value.arrayBuffer()) });
    else throw new Refusal('invalid', `The part ${quote(part)} is neither a file named "file" nor the one "mapping".`);
  }
  return { files, mapping: parseWire(ImportJson, { mapping }).mapping };
}

async function jsonIn(request: Request): Promise<Input> {
  const json = parseJson((await textBody(request, LIMITS.requestBytes)) || '{}');
  const { files = [], ...rest } = parseWire(ImportJson, json);
  return { ...rest, files: files.map(({ name, text }) => ({ name, bytes: Buffer.from(text) })) };
}

/** Someone who could make no part of an import is refused before the body is read. */
export async function inputOf(actor: Actor, live: Snapshot, request: Request): Promise<Input> {
  await runInSlices(requireImporter(rightsIn(actor, live)));
  const type = request.headers.get('content-type') ?? '';
  const input = await (/^multipart\/form-data/i.test(type) ? formIn(request, type) : jsonIn(request));
  if (input.files.length > 0 === (input.connection !== undefined))
    throw new Refusal('invalid', 'Give either files or the name of a connection.');
  if (input.connection !== undefined && input.mapping)
    throw new Refusal('invalid', 'A mapping is for sheets, not for a connection.');
  return input;
}

export async function inventoriesOf(
  actor: Actor,
  live: Snapshot,
  { files, connection: wanted, mapping }: Input,
  { catalog, signal }: { readonly catalog?: string; readonly signal: AbortSignal },
): Promise<Inventory[]> {
  if (wanted === undefined) {
    const inventories = await readFiles(files, { catalog, mapping, into: live.state });
    requirePeopleVisible(rightsIn(actor, live), inventories);
    return inventories;
  }
  const { connection, login } = await (await getStore()).connections.open(actor, live, wanted);
  return [await readLive(login, { name: connection.name, catalog: catalog ?? connection.catalog, signal })];
}
