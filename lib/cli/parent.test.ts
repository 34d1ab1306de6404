import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { NO_MEMORY } from '../../test/small-heap';

const BIN = resolve('bin/tagwarden.js');
const cwd = mkdtempSync(join(tmpdir(), 'tagwarden-parent-'));
afterAll(() => rmSync(cwd, { recursive: true }));

writeFileSync(join(cwd, 'small.yaml'), 'version: 1\nmetalake: m\nusers: [{ name: a }]\n');
writeFileSync(join(cwd, 'faulty.yaml'), 'version: 1\nmetalake: m\nuserz: []\n');
writeFileSync(join(cwd, 'dense.json'), `[${'{},'.repeat(2_000_000)}{}]`);
writeFileSync(join(cwd, 'tags.csv'), 'table,tag\nc.s.t,pii\n');

const tagwarden = `"${process.execPath}" --max-old-space-size=48 "${BIN}"`;
const shell = (line) => spawnSync('bash', ['-c', line], { cwd, encoding: 'utf8' });
const tooLarge = (file) => expect.stringMatching(`^${file}: This is ${NO_MEMORY}.*size=\\d+\\.$`);

test('a file that outgrows the heap is refused by name, with no stack trace, beside the faults of the others', () => {
  const { status, stdout, stderr } = shell(`${tagwarden} test faulty.yaml dense.json small.yaml dense.json`);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr.trimEnd().split('\n')).toEqual([
    expect.stringMatching(/^faulty.yaml:3: Unknown key/),
    tooLarge('dense.json'),
    tooLarge('dense.json'),
  ]);
});

test('a pipe is not read again after the heap has run out', () => {
  const { status, stderr } = shell(`cat small.yaml | ${tagwarden} test /dev/stdin dense.json`);
  expect([status, stderr.trimEnd().split('\n')]).toEqual([2, [tooLarge('dense.json')]]);
});

test('the command reads and writes the descriptors that the shell gives it', () => {
  const read = shell(`${tagwarden} test <(cat small.yaml) /dev/fd/3 /dev/stdin 3<small.yaml <small.yaml`);
  expect([read.status, read.stdout.match(/has no tests/g).length]).toEqual([0, 3]);
  expect(shell(`${tagwarden} convert tags.csv --output /dev/stderr 2>&1 >/dev/null | cat`).stdout).toContain('c.s.t');
});

test.each(['| cat', '>said; cat said'])('a warning comes before the answer in 2>&1 %s', (rest) => {
  const { stdout } = shell(`{ ${tagwarden} access small.yaml --user a --roles nobody 2>&1; } ${rest}`);
  expect(stdout).toMatch(/^warning: .*nobody.*\n./);
});

test.each(['SIGINT', 'SIGTERM', 'SIGKILL'])('%s ends the command and its child', async (signal) => {
  shell(`mkfifo ${signal}`);
  const command = spawn(process.execPath, [BIN, 'test', signal], { cwd });
  // Opening waits until the child reads the pipe, and `close` until no process holds the command's output.
  const pipe = await open(join(cwd, signal), 'w');
  command.kill(signal);
  expect(await once(command, 'close')).toEqual([null, signal]);
  await pipe.close();
});
