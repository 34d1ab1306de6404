import { BundleDef } from '../definitions';
import { LIMITS } from '../limits';
import { mebibytes } from '../values';
import { readJson, refuseJson } from './json';
import { coerceScalars } from './scalars';
import { unreadable, type ParsedFile } from './source';

export type { ParsedFile } from './source';

const empty = (): Error => unreadable('The file is empty. A bundle starts with "version: 1" and "metalake: NAME".', 1);

/** A text that starts with a key or a comment is YAML, so only YAML's limits apply to it. */
const isPlainlyYaml = (text: string): boolean => /^(#|---|\w+:)/.test(text);

/** Parses a bundle's YAML or JSON. Its value is not checked yet. Throws a Refusal if it cannot be parsed. */
export async function readBundle(fileText: string, file: string): Promise<ParsedFile> {
  const text = fileText.replace(/^\uFEFF/, '');
  if (text.length > LIMITS.jsonBytes) throw unreadable(`The file is larger than ${mebibytes(LIMITS.jsonBytes)}.`);
  const source = (isPlainlyYaml(text) ? undefined : readJson(text)) ?? (await readOther(text, file));
  if (source.value === null) throw empty();
  coerceScalars(source, BundleDef);
  return source;
}

async function readOther(text: string, file: string): Promise<ParsedFile> {
  if (text.trim() === '') throw empty();
  const big = text.length > LIMITS.yamlBytes;
  if (/\.json$/i.test(file) || (big && /^\s*[{[]/.test(text))) refuseJson(text);
  if (big)
    throw unreadable(`The file is larger than ${mebibytes(LIMITS.yamlBytes)}, the limit for YAML. Write it as JSON.`);
  const { readYaml } = await import('./yaml');
  // YAML counts a lone CR as a line break, but the library does not.
  return readYaml(text.replace(/\r\n?/g, '\n'));
}
