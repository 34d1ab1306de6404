/** From a request to what is to be imported. */
import { z } from 'zod';
import { name } from '../../model/definitions/fields';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { SheetMapping } from '../../model/sheet-mapping';
import { mebibytes, quote } from '../../model/values';
import { admitInput, type ImportInput } from '../../services/imports/read';
import type { Requester } from '../../services/requester';
import type { SourceFile } from '../../sources';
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

async function formIn(request: Request, type: string): Promise<ImportInput> {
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

async function jsonIn(request: Request): Promise<ImportInput> {
  const json = parseJson((await textBody(request, LIMITS.requestBytes)) || '{}');
  const { files = [], ...rest } = parseWire(ImportJson, json);
  return { ...rest, files: files.map(({ name, text }) => ({ name, bytes: Buffer.from(text) })) };
}

export function inputOf(requester: Requester, request: Request): Promise<ImportInput> {
  const type = request.headers.get('content-type') ?? '';
  return admitInput(requester, () => (/^multipart\/form-data/i.test(type) ? formIn(request, type) : jsonIn(request)));
}
