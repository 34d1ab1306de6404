/** `check --batch` as a process. A run on one line tells what starting and loading the bundle take. */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { runCommand } from '../command';
import { fileOf, report } from '../job';
import { requestLines } from '../world';

const lines = requestLines();
writeFileSync(fileOf('one.jsonl'), lines[0] ?? '');
const batch = (name: string) => runCommand('check', fileOf('world.json'), '--batch', fileOf(name), '--json');

const one = await batch('one.jsonl');
const all = await batch('requests.jsonl');
assert.equal(all.output.match(/^\{"allowed":/gm)?.length, lines.length);
assert(all.time > one.time, 'The machine is too busy to tell the two runs apart.');
await report('whole', all.time / lines.length);
await report('line', (all.time - one.time) / lines.length);
