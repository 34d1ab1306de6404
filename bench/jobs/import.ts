/** A sheet of 10,000 rows and one of 100,000, from bytes to an authorized state. The workload's name is the format. */
import { apply, assess, loadBundle } from '@/lib/changes';
import { finish } from '@/lib/engine';
import { readFiles, sync } from '@/lib/sources';
import { given, median, repeat, report, settle, timeOf } from '../job';
import { sheetOf } from '../sheet';
import { at } from '../world';

const policy = (policyType: string, tag: string, content: object): object => ({
  name: tag,
  policyType,
  content: { subjects: { everyone: true }, ...content },
  bindings: [{ tag }],
});

/** The importer is no owner, so both checks run, and the tags open and mask. */
const PRIVILEGES = [
  'EDIT_STRUCTURE',
  'EDIT_TAGS',
  'EDIT_OWNERS',
  'MANAGE_GRANTS',
  'APPLY_TAG',
  'CREATE_TAG',
  'MANAGE_USERS',
];
const WORLD = {
  version: 1,
  metalake: 'bench',
  users: [{ name: 'importer', roles: ['steward'] }],
  roles: [{ name: 'steward', grants: [{ type: 'METALAKE', allow: [...PRIVILEGES, 'USE_CATALOG', 'USE_SCHEMA'] }] }],
  tags: [{ name: 'certified' }, { name: 'personal' }],
  policies: [
    policy('system_access_control', 'certified', { action: 'SELECT_TABLE' }),
    policy('system_column_mask', 'personal', { mask: 'HASH' }),
  ],
};

async function measure(size: number): Promise<{ time: number; heap: number }> {
  const file = { name: `tags.${given.workload}`, bytes: await sheetOf(given.workload, size) };
  const { state: before } = await loadBundle(JSON.stringify(WORLD), 'world.json');
  const kept: unknown[] = [];
  const empty = settle();
  const time = await timeOf(async () => {
    const inventories = await readFiles([file], { into: before });
    const { changes, counts } = sync(before, inventories);
    const after = apply(before, changes);
    const assessment = finish(assess({ before, after, at, changes }));
    const missing = assessment.missingFor({ userId: before.users.byName.get('importer')?.id });
    if (counts.assignments.added !== size || missing.privileges.length + missing.widening.length > 0)
      throw new Error(`The import did not go through: ${JSON.stringify({ counts, missing }).slice(0, 1000)}`);
    kept.push(inventories, changes, after, assessment);
  });
  const heap = settle() - empty;
  // Only now may the steps' results be collected.
  kept.length = 0;
  // The runner stops a job that stays silent for long.
  await report('round', size);
  return { time, heap };
}

// Each is repeated, as a first round also compiles the code.
for (const [name, size, rounds] of [
  ['small', 10_000, 5],
  ['full', 100_000, 3],
] as const) {
  const results = await repeat(rounds, () => measure(size));
  await report(`${name} time`, median(results.map(({ time }) => time)));
  await report(`${name} heap`, median(results.map(({ heap }) => heap)));
  await report(`${name} peak`, process.resourceUsage().maxRSS * 1024);
}
