import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import nextConfig from '../../next.config.js';
import { LIMITS } from './limits';

/** By the ending of a limit's name: the units that its row may use. */
const UNITS = {
  Bytes: { KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 },
  Seconds: { second: 1, minute: 60, hour: 60 * 60, day: 24 * 60 * 60 },
  Hours: { hour: 1 },
  Days: { day: 1 },
};

function valueOf(name, cell) {
  const [number, unit = ''] = cell.split(' ');
  const units = UNITS[/[A-Z][a-z]+$/.exec(name)?.[0]];
  return Number(number.replaceAll(',', '')) * (units ? units[unit.replace(/s$/, '')] : 1);
}

it('has each limit once in docs/limits.md, with its value', () => {
  const page = readFileSync('docs/limits.md', 'utf8');
  const rows = [...page.matchAll(/\| ([^|]+?) +\| `(\w+)` +\|$/gm)].map(([, cell, name]) => ({ cell, name }));
  const toDo = rows.filter(({ name }) => !(name in LIMITS)).map(({ name }) => `Remove the row of ${name}.`);
  for (const [name, value] of Object.entries(LIMITS)) {
    const [row, twin] = rows.filter((row) => row.name === name);
    if (!row) toDo.push(`Add a row such as: | | what it limits | ${value.toLocaleString('en')} UNIT | \`${name}\` |`);
    else if (twin) toDo.push(`Keep one row of ${name}.`);
    else if (valueOf(name, row.cell) !== value) toDo.push(`Mend ${name}: "${row.cell}" is not ${value}.`);
  }
  expect(toDo, 'Edit the table in docs/limits.md, then run "npm run format"').toEqual([]);
});

it('gives server actions the limit of a request', () => {
  expect(nextConfig.experimental.serverActions.bodySizeLimit).toBe(LIMITS.requestBytes);
});
