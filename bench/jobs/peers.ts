/** One decision by each peer. A peer whose answers differ from ours gets no figure. */
import { attempt, settle, timeOf } from '../job';
import { casbin } from '../peers/casbin';
import { cedar } from '../peers/cedar';
import { loadPart } from '../peers/part';

const WARM_UP = 300;
const TIMED = 1200;

const { rules, cases } = await loadPart(WARM_UP + TIMED);

for (const [name, make] of Object.entries({ cedar, casbin })) {
  await attempt(name, async () => {
    const peer = await make(rules);
    const calls = cases.map(({ roles, table }) => peer(roles, table));
    const answers = calls.splice(0, WARM_UP).map((call) => call());
    settle();
    const time = await timeOf(() => answers.push(...calls.map((call) => call())));
    const differing = cases.find(({ allowed }, index) => allowed !== answers[index]);
    if (differing) throw new Error(`${name} answers ${JSON.stringify(differing.request)} otherwise than we do.`);
    return time / TIMED;
  });
}
