/** From the state to the rules file on disk. No Trino runs: its tables are taken to be ours. */
import { apply } from '@/lib/changes';
import { finish } from '@/lib/engine';
import type { State } from '@/lib/model/state';
import { intendedAccess } from '@/lib/targets/derive';
import { rolloutOf } from '@/lib/connectors/trino/rollout';
import { compile } from '@/lib/connectors/trino/rollout/compile';
import { installRules } from '@/lib/connectors/trino/rollout/file';
import { match } from '@/lib/connectors/trino/rollout/match';
import { fileOf, report, waitFor } from '../job';
import { at, loadWorld, METALAKE, oneTag } from '../world';

async function timed(state: State, catalog: string, revision: number): Promise<{ time: number; steps: number }> {
  let steps = 0;
  const time = await waitFor(() => {
    const intended = finish(intendedAccess(state, { catalog }, { at }));
    const tables = intended.tables.map((table) => ({
      ...table,
      isView: table.type === 'VIEW',
      columns: table.columns.map(({ name }) => ({ name, type: 'varchar', kind: 'text' }) as const),
    }));
    const { part } = finish(compile(intended, finish(match(intended.tables, tables)), { catalog, login: 'tagwarden' }));
    const { rulesFile = '', steps: rules } = rolloutOf(part, []);
    steps = rules.length;
    return installRules(fileOf('rules.json'), { metalake: METALAKE, target: catalog, revision, at, rulesFile });
  });
  return { time, steps };
}

const state = await loadWorld();
const first = [];
for (const catalog of state.catalogs.keys()) first.push(await timed(state, catalog, 1));
await report('first', first);
const { catalog, change } = oneTag(state);
await report('second', await timed(apply(state, [change]), catalog, 2));
