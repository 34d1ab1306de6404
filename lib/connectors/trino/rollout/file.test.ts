import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, it, onTestFinished } from 'vitest';
import { newBareFolder } from '../../../../test/databases';
import { LIMITS } from '../../../model/limits';
import { closeRules, installRules } from './file';
import { closedPart, compose, originOf, printRules } from './rules';

/** Rules that let one user read a catalog. */
function installment(catalog, user, revision = 1, more = {}) {
  const part = closedPart({ catalog, login: 'tagwarden' });
  part.tables.unshift({ ...part.tables.at(-1), user, privileges: ['SELECT'] });
  return { metalake: 'prod', target: catalog, revision, at: 0, rulesFile: printRules(compose([part])), ...more };
}

const newFile = () => join(newBareFolder().folder, 'rules.json');
const text = (file) => readFileSync(file, 'utf8');
const rulesIn = (file) => JSON.parse(text(file));
const readers = (file) =>
  rulesIn(file).tables.flatMap(({ user }) => (user && !user.includes('tagwarden') ? [user] : []));

it('writes the rules with every section whose absence would allow everything, and then has nothing to do', async () => {
  const [file, given] = [newFile(), installment('a.b', 'ann')];
  expect(await installRules(file, given)).toEqual({ changed: true, notes: [] });
  expect(text(file)).toBe(given.rulesFile);
  expect(Object.keys(rulesIn(file))).toEqual([
    'catalogs',
    'schemas',
    'tables',
    'queries',
    'impersonation',
    'system_session_properties',
  ]);
  expect(await installRules(file, { ...given, revision: 2 })).toEqual({ changed: false, notes: [] });
});

it('lets rollouts at once lose no target, and no older one win', async () => {
  const file = newFile();
  const revisions = [3, 6, 1, 5, 2, 4].map((revision) => installment('a', `ann${revision}`, revision));
  const results = await Promise.allSettled(
    [...revisions, installment('b', 'bob'), installment('c', 'cy')].map((given) => installRules(file, given)),
  );
  expect(results.filter(({ reason }) => reason && reason.kind !== 'stale')).toEqual([]);
  expect(readers(file)).toEqual(['ann6', 'bob', 'cy']);
  expect(originOf(rulesIn(file))).toBe('ours');
});

it('refuses an older revision, and the same revision as it was before an expiry', async () => {
  const file = newFile();
  await installRules(file, installment('a', 'ann', 5, { at: 100 }));
  await expect(installRules(file, installment('a', 'old', 4, { at: 200 }))).rejects.toThrow(
    'holds newer rules, of revision 5',
  );
  await expect(installRules(file, installment('a', 'old', 5, { at: 99 }))).rejects.toMatchObject({ kind: 'stale' });
  expect(readers(file)).toEqual(['ann']);
});

it('leaves the old rules whole when it is killed half-way, and the next rollout goes on', async () => {
  const file = newFile();
  await installRules(file, installment('a', 'ann'));
  const [before, script] = [text(file), `${file}.cjs`];
  const contents = `
    import fs from 'node:fs';
    import { installRules } from './file';
    const { rename } = fs;
    fs.rename = (from, to, done) => (to.endsWith('rules.json') ? process.kill(process.pid, 'SIGKILL') : rename(from, to, done));
    installRules(${JSON.stringify(file)}, ${JSON.stringify(installment('a', 'bob', 2))});`;
  const resolveDir = fileURLToPath(new URL('.', import.meta.url));
  await build({ stdin: { contents, resolveDir }, bundle: true, platform: 'node', outfile: script });
  expect(spawnSync(process.execPath, [script]).signal).toBe('SIGKILL');
  expect(text(file)).toBe(before);

  utimesSync(`${file}.lock`, 0, 0);
  expect(await installRules(file, installment('a', 'bob', 2))).toEqual({ changed: true, notes: [] });
  expect(readers(file)).toEqual(['bob']);
});

it("keeps the operator's earlier rules for the other catalogs, after ours, and says so", async () => {
  const file = newFile();
  const own = JSON.stringify({
    tables: [{ user: 'etl', privileges: ['SELECT'] }],
    functions: [{ privileges: ['EXECUTE'] }],
  });
  writeFileSync(file, own);
  const { notes } = await installRules(file, installment('a', 'ann'));
  expect(notes).toEqual([expect.stringContaining('rest.json')]);
  expect(text(`${file}.d/rest.json`)).toBe(own);
  expect(readers(file)).toEqual(['ann', 'etl']);
  expect(rulesIn(file).functions).toEqual([
    { catalog: 'tagwarden_keys', privileges: [] },
    { catalog: 'a', privileges: [] },
    { privileges: ['EXECUTE'] },
  ]);
  expect(rulesIn(file).catalogs.at(-1)).toEqual({ allow: 'all' });
});

it.each([
  ['root:x:0:0', 'it is not JSON'],
  ['{"name": "a package"}', 'it has the section "name"'],
  ['{"principals": []}', 'it has the section "principals"'],
  ['{"tables": 3}', '"tables" is not as'],
  ['[]', 'it is not as'],
])('leaves alone a file that holds %s', async (content, words) => {
  const file = newFile();
  writeFileSync(file, content);
  await expect(installRules(file, installment('a', 'ann'))).rejects.toThrow(words);
  expect([text(file), readdirSync(join(file, '..'))]).toEqual([content, ['rules.json']]);
});

it.each([
  ['an edit', (old) => old.replace('"ann"', '"ann|eve"')],
  ['damage', (old) => old.slice(0, 100)],
  ['a file put in its place', () => '{}'],
])('undoes %s, keeps a copy and says so', async (_, spoil) => {
  const [file, given] = [newFile(), installment('a', 'ann')];
  await installRules(file, given);
  writeFileSync(file, spoil(given.rulesFile));
  expect(await installRules(file, given)).toEqual({
    changed: true,
    notes: [expect.stringContaining('changed by hand')],
  });
  expect(text(file)).toBe(given.rulesFile);
  const copy = readdirSync(`${file}.d`).find((name) => name.startsWith('edited-'));
  expect(text(`${file}.d/${copy}`)).toBe(spoil(given.rulesFile));
});

it('closes one target and leaves the others', async () => {
  const file = newFile();
  for (const given of [installment('a', 'ann'), installment('b', 'bob')]) await installRules(file, given);
  expect(await closeRules(file, { target: 'a' })).toEqual({ changed: true, notes: [] });
  expect(readers(file)).toEqual(['bob']);
  expect(await closeRules(file, { metalake: 'other', target: 'b' })).toMatchObject({ changed: false });
  await installRules(file, installment('a', 'ann'));
  expect(readers(file)).toEqual(['ann', 'bob']);
});

it("refuses to roll out with a damaged file of the operator's, but closes all the same", async () => {
  const file = newFile();
  writeFileSync(file, '{}');
  await installRules(file, installment('a', 'ann'));
  writeFileSync(`${file}.d/first.json`, '{');
  await expect(installRules(file, installment('a', 'bob', 2))).rejects.toThrow('first.json": it is not JSON');
  expect(readers(file)).toEqual(['ann']);
  expect((await closeRules(file, { target: 'a' })).notes).toEqual([expect.stringContaining('first.json')]);
  expect(text(file)).toBe(printRules(compose([closedPart({ catalog: 'a', login: 'tagwarden' })])));
});

it('gives a catalog to one target at a time', async () => {
  const [file, rival] = [newFile(), installment('a', 'bob', 1, { metalake: 'test' })];
  await installRules(file, installment('a', 'ann', 7));
  await expect(installRules(file, rival)).rejects.toThrow('has its rules from the target "a" of "prod"');
  await closeRules(file, { target: 'a' });
  await installRules(file, rival);
  expect(readers(file)).toEqual(['bob']);
});

it('closes the catalog that a target had before', async () => {
  const file = newFile();
  await installRules(file, installment('a', 'ann'));
  await installRules(file, installment('b', 'bob', 2, { target: 'a' }));
  expect(readers(file)).toEqual(['bob']);
});

it("writes through a link, and keeps the file's mode", async () => {
  const [file, link] = [newFile(), newFile()];
  writeFileSync(file, '');
  chmodSync(file, 0o640);
  symlinkSync(file, link);
  await installRules(link, installment('a', 'ann'));
  expect([lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777, readers(file)]).toEqual([
    true,
    0o640,
    ['ann'],
  ]);
});

it('names a place where it cannot write, and refuses rules that are damaged', async () => {
  const [file, given] = [newFile(), installment('a', 'ann')];
  await expect(installRules(join(file, 'x.json'), given)).rejects.toThrow(/^Cannot write the rules file .*x\.json/);
  for (const rulesFile of ['', '{}', given.rulesFile.replace('ann', 'eve')]) {
    await expect(installRules(file, { ...given, rulesFile })).rejects.toThrow('are damaged');
  }
  mkdirSync(file);
  await expect(installRules(file, given)).rejects.toThrow('Cannot write the rules file');
});

it('refuses a target that would make the file too large', async () => {
  const [file, { trinoFileBytes }] = [newFile(), LIMITS];
  onTestFinished(() => void Object.assign(LIMITS, { trinoFileBytes }));
  Object.assign(LIMITS, { trinoFileBytes: 1200 });
  await installRules(file, installment('a', 'ann'));
  await expect(installRules(file, installment('b', 'bob'))).rejects.toThrow('would take more than');
  expect(readers(file)).toEqual(['ann']);
});
