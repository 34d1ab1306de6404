/** The workload's users as the staff of many stores, with one manager who is in every store's group. */
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { loadBundle } from '@/lib/changes';
import { allFindings, type Finding, finish } from '@/lib/engine';
import { fileOf, repeat, report, settle, timeOf } from './job';
import { at } from './world';

const STORES = 300;

/** The owner of the metalake, who may read nearly every table. */
const MANAGER = 'user0';

interface StorePolicy {
  readonly policyType: string;
  readonly content: object;
  readonly tag: string;
}

function withStores(policyOf?: (store: string) => StorePolicy): string {
  const world = JSON.parse(readFileSync(fileOf('world.json'), 'utf8'));
  const staff: string[] = world.users.map(({ name }: { name: string }) => name);
  for (let store = 0; store < STORES; store++) {
    const name = `store${store}`;
    world.groups.push({ name, users: staff.filter((user, i) => user === MANAGER || i % STORES === store) });
    if (!policyOf) continue;
    const { policyType, content, tag } = policyOf(name);
    world.policies.push({
      name,
      policyType,
      content: { ...content, subjects: { groups: [name] } },
      bindings: [{ tag }],
    });
  }
  return JSON.stringify(world);
}

/** Reports the time of all findings on a cold engine, the heap that they add, and how many there are. */
export async function measureFindings(policyOf?: (store: string) => StorePolicy): Promise<void> {
  const { state } = await loadBundle(withStores(policyOf), 'stores.json');
  // The bundle's text can outlive the first collection, and would then be taken off the figure.
  const before = Math.min(...(await repeat(3, () => setTimeout(200).then(settle))));
  let findings: Finding[] = [];
  await report('time', await timeOf(() => (findings = finish(allFindings(state, at)))));
  await report('heap', settle() - before);
  await report('peak', process.resourceUsage().maxRSS * 1024);
  await report('count', findings.length);
}
