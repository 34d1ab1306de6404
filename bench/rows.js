// The targets. Each row works out its ratio from `figure(job, name, workload?)`; times are in milliseconds.
import { duration, megabytes } from './report.js';

const under = (limit, unit, text = `${limit}${unit}`) => ({
  unit,
  text: `under ${text}`,
  holds: (ratio) => ratio < limit,
});
const atLeast = (limit) => ({ unit: '×', text: `at least ${limit}×`, holds: (ratio) => ratio >= limit });
const inP = (limit) => under(limit, ' P', limit < 1 ? `P / ${Math.round(1 / limit)}` : `${limit} P`);

/** A time against P. `also` gives a label and a figure that is shown beside it, and not judged. */
const timed = (name, what, limit, [job, figureName = 'time'], also) => ({
  name,
  what,
  target: inP(limit),
  async measure(figure) {
    const time = await figure(job, figureName);
    const aside = also ? `; ${also[0]} ${duration(await figure(job, also[1]))}` : '';
    return { ratio: time / (await figure('parse', 'time')), detail: duration(time) + aside };
  },
});

async function againstPeers(figure, ours, size) {
  const [cedar, casbin] = [await figure('peers', 'cedar', size), await figure('peers', 'casbin', size)];
  return {
    ratio: Math.min(cedar, casbin) / ours,
    detail: `${duration(ours)}; Cedar ${duration(cedar)}, Casbin ${duration(casbin)}`,
  };
}

const decisionRows = (size) => [
  {
    name: `decision-${size}-peers`,
    what: `one decision at \`${size}\`: times faster than the faster peer`,
    target: atLeast(100),
    measure: async (figure) => againstPeers(figure, await figure('decide', 'warm', size), size),
  },
  {
    name: `decision-${size}-floor`,
    what: `one decision at \`${size}\`: times the floor`,
    target: under(10, '×'),
    async measure(figure) {
      const of = (name) => figure('decide', name, size);
      const [warm, cold, floor] = [await of('warm'), await of('cold'), await of('floor')];
      return { ratio: warm / floor, detail: `${duration(warm)}; floor ${duration(floor)}; cold ${duration(cold)}` };
    },
  },
];

const planRow = (edit, limit) =>
  timed(
    `plan-${edit}`,
    `plan, risks and authority check of \`${edit}\``,
    limit,
    ['plans', edit],
    ['the first time', `${edit} first`],
  );

export const ROWS = [
  ...decisionRows('usual'),
  ...decisionRows('large'),
  {
    name: 'batch',
    what: '`check --batch`, a line: times faster than the faster peer',
    target: atLeast(50),
    async measure(figure) {
      const { ratio, detail } = await againstPeers(figure, await figure('batch', 'line'));
      return { ratio, detail: `${detail}; with the bundle's load ${duration(await figure('batch', 'whole'))}` };
    },
  },
  timed('access-who', 'who can read a table', 1 / 100, ['access', 'who'], ['the first time', 'who first']),
  timed(
    'access-what',
    'first page and total of what a user can read',
    1 / 10,
    ['access', 'what'],
    ['the first time', 'what first'],
  ),
  planRow('tag-table', 1 / 10),
  planRow('join-group', 1 / 10),
  planRow('tag-catalog', 1),
  planRow('deny-everywhere', 1),
  timed('findings-problems', 'all error and warning findings', 2, ['findings', 'problems']),
  timed('findings-redundant', '`REDUNDANT`', 20, ['findings', 'redundant']),
  timed('start-file', 'from bundle file to first decision', 5, ['load']),
  timed('command-plan', '`tagwarden plan OLD NEW --summary`, whole process', 12, ['plan-command']),
  growth('growth-load-file', 'time to load the bundle', 15, ['load', 'time']),
  growth('growth-memory', 'heap of a loaded state', 15, ['load', 'heap'], megabytes),
];

function growth(name, what, limit, [job, figureName], show = duration) {
  return {
    name,
    what: `from \`usual\` to \`large\`: ${what}`,
    target: under(limit, '×'),
    async measure(figure) {
      const [small, big] = [await figure(job, figureName, 'usual'), await figure(job, figureName, 'large')];
      return { ratio: big / small, detail: `${show(small)} to ${show(big)}` };
    },
  };
}
