import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { IS_THOROUGH } from '../../test/effort';
import { BUNDLES, many, NO_MEMORY, SHEETS, SMALL_HEAP } from '../../test/small-heap';
import { LIMITS } from '../model/limits';

const folder = mkdtempSync(join(tmpdir(), 'tagwarden-limits-'));
afterAll(() => rmSync(folder, { recursive: true }));

const run = (...args) =>
  spawnSync(process.execPath, [SMALL_HEAP, resolve('bin/tagwarden.js'), ...args], { cwd: folder, encoding: 'utf8' });

function file(name, text, size?) {
  writeFileSync(join(folder, name), text);
  if (size) truncateSync(join(folder, name), size);
  return name;
}

/** One run for all the files, each of which must get its own refusal. */
function expectRefusals(command, inputs) {
  const { status, stderr } = run(command, ...Object.entries(inputs).map(([name, [text]]) => file(name, text)));
  expect(status, stderr.slice(-2000)).toBe(2);
  for (const [name, [, refusal]] of Object.entries(inputs)) {
    const lines = stderr.split('\n').filter((line) => line.startsWith(name));
    expect(lines.join('\n'), name).toContain(refusal);
  }
}

describe.runIf(IS_THOROUGH)('with a heap of 512 MB, the command', () => {
  it('refuses a bundle past each limit', () => expectRefusals('test', BUNDLES));

  it('refuses a sheet past each limit', () => expectRefusals('convert', SHEETS));

  it.each([
    ['test', 'huge.json', LIMITS.jsonBytes, 'larger than 256 MiB'],
    ['test', 'nearly.json', LIMITS.jsonBytes - 1, NO_MEMORY],
    ['convert', 'huge.csv', LIMITS.sheetBytes, 'larger than 128 MiB'],
    ['convert', 'huger.csv', LIMITS.importBytes, 'larger than 256 MiB together'],
  ])('%s refuses %s by its size', (command, name, most, refusal) => {
    // Zeros fill the file up. To outgrow the heap before those are refused as no JSON, it starts with a long list.
    const start = refusal === NO_MEMORY ? `[${'{},'.repeat(10_000_000)}` : '';
    expect(run(command, file(name, start, most + 1))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(refusal),
    });
  });

  it('still reads a bundle of 100,000 tables with ten columns each', () => {
    const columns = many(10, (i) => `{"name":"column_${i}","dataType":"varchar"}`, ',');
    const tables = many(100_000, (i) => `{"type":"TABLE","fullName":"c.s${i % 99}.t${i}","columns":[${columns}]}`, ',');
    const bundle = `{"version":1,"metalake":"m","users":[{"name":"a"}],"objects":[${tables}]}`;
    const request = ['--user', 'a', '--action', 'SELECT_TABLE', '--object', 'c.s0.t99', '--json'];
    expect(run('check', file('large.json', bundle), ...request).stdout).toContain('"reason":"NO_TRAVERSAL"');
  });
});
