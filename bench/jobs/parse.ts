/** P, the unit of most targets. */
import { readFileSync } from 'node:fs';
import { fileOf, median, repeat, report, settle, timeOf } from '../job';

const text = readFileSync(fileOf('world.json'), 'utf8');
const times = await repeat(5, () => {
  settle();
  return timeOf(() => JSON.parse(text));
});
await report('time', median(times));
