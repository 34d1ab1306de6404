// The targets. Each row works out its ratio from `figure(job, name, workload?)`; times are in milliseconds.
import { readFileSync } from 'node:fs';
import { duration, megabytes, rounded } from './report.js';

const SCREENS = JSON.parse(readFileSync(new URL('screens.json', import.meta.url), 'utf8'));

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

function screenRow(screen) {
  const row = timed(
    `screen-${screen}`,
    `\`/m/bench${SCREENS[screen]}\`, from click to content`,
    1,
    ['screens', screen],
    screen === 'overview' && ['on a server just started', 'first'],
  );
  return {
    ...row,
    async measure(figure) {
      const { ratio, detail } = await row.measure(figure);
      return { ratio, detail: `${detail}; ${rounded((await figure('screens', `${screen} bytes`)) / 1000)} kB of data` };
    },
  };
}

/** One collection of garbage can take this long, so a quicker step is taken to last as long. */
const NOISE_MS = 5;

const shapeRow = (shape, what) => ({
  name: `shape-${shape}`,
  what: `${what}: the step that grows most from a tenth of that`,
  target: under(15, '×'),
  async measure(figure) {
    const steps = await figure('shape', 'steps', shape);
    const growthOf = ({ time, small }) => time / Math.max(small, NOISE_MS);
    const [steepest] = steps.toSorted((a, b) => growthOf(b) - growthOf(a));
    const [longest] = steps.toSorted((a, b) => b.time - a.time);
    const shown = new Set([steepest, ...steps.filter((step) => !this.target.holds(growthOf(step))), longest]);
    const describe = ({ step, small, time }) => `${step} ${duration(small)} to ${duration(time)}`;
    return { ratio: growthOf(steepest), detail: Array.from(shown, describe).join('; ') };
  },
});

const importRow = (format, name, what, figureName, show, aside) => ({
  name: `import-${format}-${name}`,
  what: `importing ${format.toUpperCase()}, from 10,000 rows to 100,000: ${what}`,
  target: under(15, '×'),
  async measure(figure) {
    const both = async (of) => [
      await figure('import', `small ${of}`, format),
      await figure('import', `full ${of}`, format),
    ];
    const [small, full] = await both(figureName);
    const also = aside ? `; ${aside[0]} ${(await both(aside[1])).map(show).join(' to ')}` : '';
    return { ratio: full / small, detail: `${show(small)} to ${show(full)}${also}` };
  },
});

const importRows = (format) => [
  importRow(format, 'time', 'time to read, sync, apply and authorize', 'time', duration),
  importRow(format, 'memory', 'heap that those steps hold', 'heap', megabytes, ["the process's peak", 'peak']),
];

const overlapRow = (kind, name, show, aside) => ({
  name: `findings-${kind}-${name}`,
  what: `all findings with 300 overlapping ${kind}, against none: ${name}`,
  target: under(3, '×'),
  async measure(figure) {
    const both = async (of) => [await figure('stores', of), await figure(`stores-${kind}`, of)];
    const [none, many] = await both(name);
    const also = `${aside[0]} ${(await both(aside[1])).map(aside[2]).join(' to ')}`;
    return { ratio: many / none, detail: `${show(none)} to ${show(many)}; ${also}` };
  },
});

const overlapRows = (kind) => [
  overlapRow(kind, 'time', duration, ['findings', 'count', (count) => count.toLocaleString('en-US')]),
  overlapRow(kind, 'heap', megabytes, ["the process's peak", 'peak', megabytes]),
];

/** The tag is in the first catalog, so the second rollout is set against that catalog's first. */
function rolloutRow(engine, noun, name, field, target) {
  return {
    name: `rollout-${name}`,
    what: `at \`usual\`, ${field === 'time' ? 'the time' : `the ${noun}`} of a rollout after one tag, against the first`,
    target,
    async measure(figure) {
      const of = (which) => figure(`rollout-${engine}`, which, 'usual');
      const [first, second] = [await of('first'), await of('second')];
      const shown = ({ time, steps }) => `${steps.toLocaleString('en-US')} ${noun} in ${duration(time)}`;
      const detail = `first, for each catalog: ${first.map(shown).join(' and ')}; after one tag: ${shown(second)}`;
      return { ratio: second[field] / first[0][field], detail };
    },
  };
}

const revocationRow = (name, what) => ({
  name: `revocation-${name}`,
  what: `at \`usual\`, from ${what} until PostgreSQL refuses the read, with nobody rolling out`,
  target: under(5, ' s'),
  async measure(figure) {
    const time = await figure('rollout-postgresql', name, 'usual');
    return { ratio: time / 1000, detail: duration(time) };
  },
});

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
  ...['filters', 'masks'].flatMap(overlapRows),
  timed('start-file', 'from bundle file to first decision', 5, ['load']),
  timed('start-database', 'from a filled database to first decision', 10, ['reopen']),
  timed('command-plan', '`tagwarden plan OLD NEW --summary`, whole process', 12, ['plan-command']),
  timed('fill-postgres', 'loading into an empty PostgreSQL database', 90, ['fill']),
  timed('fill-embedded', 'loading into an empty embedded database', 90, ['fill-embedded']),
  growth('growth-write-table', 'tagging a table, commit included', 3, ['reopen', 'table']),
  growth('growth-write-member', 'joining a group, commit included', 3, ['reopen', 'member']),
  growth('growth-write-policy', 'disabling a policy, commit included', 3, ['reopen', 'policy']),
  growth('growth-write-user', 'creating a user, commit included', 3, ['reopen', 'user']),
  growth('growth-load-file', 'time to load the bundle', 15, ['load', 'time']),
  growth('growth-load-database', 'time to load from the database', 15, ['reopen', 'time']),
  growth('growth-fill', 'time to load into the database', 15, ['fill', 'time']),
  growth('growth-memory', 'heap of a loaded state', 15, ['load', 'heap'], megabytes),
  {
    name: 'server-rate',
    what: '`POST /access/check` against `GET /api/health`, 32 connections',
    target: atLeast(0.5),
    async measure(figure) {
      const [check, health] = [await figure('server', 'check'), await figure('server', 'health')];
      const batch = `a batch of 1,000 takes ${duration(await figure('server', 'batch'))}`;
      return { ratio: check / health, detail: `${rounded(check)} against ${rounded(health)} a second; ${batch}` };
    },
  },
  timed('server-during-plan', '99th percentile of a decision during a large plan', 1 / 10, ['server', 'during plan']),
  timed('server-during-findings', '99th percentile of a decision during the findings', 1 / 10, [
    'server',
    'during findings',
  ]),
  {
    name: 'server-memory',
    what: 'resident memory after 1,000 writes, with the plans of 10 drafts open',
    target: under(1.5, ' GB'),
    async measure(figure) {
      const [before, resident] = [await figure('server', 'resident after writes'), await figure('server', 'resident')];
      return { ratio: resident / 1e9, detail: `${megabytes(before)} before the drafts` };
    },
  },
  ...Object.keys(SCREENS).map(screenRow),
  timed('preview-filter', 'the preview after typing a row filter', 1 / 3, ['screens', 'preview filter']),
  timed('preview-everyone', 'the preview after opening an allow to everyone', 1 / 3, ['screens', 'preview everyone']),
  ...['csv', 'xlsx'].flatMap(importRows),

  rolloutRow('postgresql', 'statements', 'postgresql-sql', 'steps', under(0.1, '×')),
  rolloutRow('postgresql', 'statements', 'postgresql-time', 'time', under(0.1, '×')),
  // Trino's file is written whole each time.
  rolloutRow('trino', 'rules', 'trino', 'time', under(1.5, '×')),
  revocationRow('leaver', 'disabling a user'),
  revocationRow('deny', 'denying a user one table'),
  shapeRow('tables', 'one schema with 50,000 tables'),
  shapeRow('columns', 'tables with 5,000 columns'),
  shapeRow('groups', 'groups nested 50 deep'),
  shapeRow('owners', '10,000 tables, each with its own owner and tag'),
  shapeRow('values', 'one tag with 5,000 values'),
];
