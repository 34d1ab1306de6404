import { readFileSync } from 'node:fs';
import { loadBundle } from '../lib/changes/load';
import { loadSqlParser } from '../lib/model/sql';

/** The state of a bundle given as an object or as YAML text, optionally loaded onto another state. */
export async function stateOf(bundle, onto?) {
  await loadSqlParser();
  const [text, file] = typeof bundle === 'string' ? [bundle, 'world.yaml'] : [JSON.stringify(bundle), 'world.json'];
  return (await loadBundle(text, file, onto)).state;
}

export const twoCatalogs = () => stateOf(readFileSync(new URL('two-catalogs.yaml', import.meta.url), 'utf8'));

export const caseState = (name) => stateOf(readFileSync(new URL(`../cases/${name}.yaml`, import.meta.url), 'utf8'));
