/** One decision by each peer. A peer whose answers differ from ours gets no figure. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { loadBundle } from '@/lib/changes';
import { check } from '@/lib/engine';
import { attempt, fileOf, settle, timeOf } from '../job';
import { casbin } from '../peers/casbin';
import { cedar } from '../peers/cedar';
import { bundleOf, rolesOf, rulesOf, tablesOf, type World } from '../peers/part';
import { parseRequests, requestLines } from '../world';

const WARM_UP = 300;
const TIMED = 1200;

/** In a function, so that the peers are not timed with our state on the heap. */
async function prepare() {
  const world: World = JSON.parse(readFileSync(fileOf('world.json'), 'utf8'));
  const { state } = await loadBundle(JSON.stringify(bundleOf(world)), 'part.json');
  const tableOf = tablesOf(world);
  const cases = parseRequests(requestLines().slice(0, WARM_UP + TIMED)).map((request) => ({
    request,
    roles: rolesOf(world, request.user),
    table: tableOf(request.object),
    ours: check(state, request),
  }));
  return { rules: rulesOf(world), cases };
}

const { rules, cases } = await prepare();
assert(
  cases.some(({ ours }) => ours.allowed),
  'Some request must be allowed.',
);
assert(
  cases.some(({ ours }) => ['DENIED', 'CONFLICT'].includes(ours.reason)),
  'Some request must meet a deny.',
);

for (const [name, make] of Object.entries({ cedar, casbin })) {
  await attempt(name, async () => {
    const peer = await make(rules);
    const calls = cases.map(({ roles, table }) => peer(roles, table));
    const answers = calls.splice(0, WARM_UP).map((call) => call());
    settle();
    const time = await timeOf(() => answers.push(...calls.map((call) => call())));
    const differing = cases.find(({ ours }, index) => ours.allowed !== answers[index]);
    if (differing) throw new Error(`${name} answers ${JSON.stringify(differing.request)} otherwise than we do.`);
    return time / TIMED;
  });
}
