/** What a file is, by its content alone. */
import { isUtf8 } from 'node:buffer';
import { readJson, refuseJson } from '../model/bundle/json';
import { isRefusal, Refusal } from '../model/faults';
import { isMapping, listed, quote } from '../model/values';
import { JSON_FORMATS, JSON_READERS } from './formats';
import type { JsonFormat, SourceFile } from './inventory';

/** A sheet is looked at no further here: its reader says what is wrong with one. */
export type Recognised = { readonly format: 'sheet' } | { readonly format: JsonFormat; readonly value: unknown };

const HEAD_BYTES = 2 ** 16;

const WANTED =
  "An import reads sheets (CSV, TSV, XLSX), dbt's manifest.json and catalog.json, and DataHub's metadata files.";
const BUNDLE = 'This is a bundle, which is not imported but applied: use "tagwarden apply", or "Upload a bundle".';

/** Not just a bracket, with which the title of a sheet may begin. */
const JSON_START = /^\s*(\{\s*(["}]|$)|\[\s*([[\]{"]|[\w.-]+\s*,\s*\{|$))/;

const WRONG_KINDS: readonly (readonly [start: RegExp, message: string])[] = [
  [/^\s*$/, 'The file is empty.'],
  [/^%PDF-/, `This is a PDF document. ${WANTED}`],
  [/^.PNG\r\n/, `This is a picture. ${WANTED}`],
  [/^PAR1[\0-\x1f]/, `This is a Parquet file. ${WANTED}`],
  [/^\x1f/, 'This is a compressed file. Unpack it first.'],
  [/^\s*<(!doctype|html|\?xml)/i, `This is a web page or XML. ${WANTED}`],
  [/^(```|\/[/*]|#).*\r?\n[[{]\s*["{]/, 'This is JSON under a comment or a code fence. Remove the lines around it.'],
  [/^metalake: \S/m, BUNDLE],
  [
    /^(models|sources|seeds):\s+- name:/m,
    'This is one of dbt\'s YAML files. Run "dbt docs generate", and give the manifest.json and catalog.json that it writes.',
  ],
];

const refusal = (message: string): Refusal => new Refusal('invalid', message);

function parse(bytes: Uint8Array): unknown {
  if (!isUtf8(bytes)) throw refusal('This is not UTF-8 text, or it is cut off. Save it as UTF-8.');
  const text = new TextDecoder().decode(bytes);
  const source = readJson(text);
  if (source?.faults.length) throw new Refusal('invalid', source.faults);
  return source ? source.value : refuseJson(text);
}

function recogniseJson(value: unknown): Recognised {
  const format = JSON_FORMATS.find((each) => JSON_READERS[each].recognises(value));
  if (format) return { format, value };
  if (isMapping(value) && 'metalake' in value && 'version' in value) throw refusal(BUNDLE);
  const keys = Object.keys(value as object);
  if (keys.length === 0) throw refusal(`The file is empty but for its brackets.`);
  const found = Array.isArray(value)
    ? "a list with none of DataHub's records"
    : `a mapping with the keys ${listed(keys.map(quote), 5)}`;
  throw refusal(`This JSON is ${found}. ${WANTED}`);
}

/** Throws a Refusal that names the file, if it is empty, cut off or of no kind that is imported. */
export function recognise({ name, bytes }: SourceFile): Recognised {
  const head = new TextDecoder().decode(bytes.subarray(0, HEAD_BYTES));
  try {
    if (JSON_START.test(head)) return recogniseJson(parse(bytes));
    const [, message] = WRONG_KINDS.find(([start]) => start.test(head)) ?? [];
    if (message) throw refusal(message);
    return { format: 'sheet' };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const faults = error.faults.map((fault) => ({ ...fault, file: name }));
    throw new Refusal('invalid', faults);
  }
}
