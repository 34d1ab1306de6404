/** `plan OLD NEW --summary` as a process, on the edit that reaches furthest. */
import assert from 'node:assert/strict';
import { runCommand } from '../command';
import { fileOf, report } from '../job';

const files = [fileOf('world.json'), fileOf('edit-deny-everywhere.json')];
const { time, output } = await runCommand('plan', ...files, '--summary', '--json');
assert(JSON.parse(output).summary.lost > 0, 'The deny must take something away.');
await report('time', time);
