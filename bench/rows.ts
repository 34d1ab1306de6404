// The targets. Each row works out its ratio from `figure(job, name, workload?)`; times are in milliseconds.
import { duration, megabytes, rounded } from './report';
import type { Figure } from './runner';
import SCREENS from './screens.json';

interface Target {
  readonly unit: string;
  readonly text: string;
  holds(ratio: number): boolean;
}

interface Measured {
  readonly ratio: number;
  readonly detail: string;
}

export interface Row {
  readonly name: string;
  readonly what: string;
  readonly target: Target;
  measure(figure: Figure): Promise<Measured>;
}

/** A job, and the name of one of its figures. */
type Source = [job: string, figure?: string];
type Show = (value: number) => string;

/** A figure that is shown beside the one that is judged. */
type Aside = [label: string, figure: string, show?: Show];

const under = (limit: number, unit: string, text = `${limit}${unit}`): Target => ({
  unit,
  text: `under ${text}`,
  holds: (ratio) => ratio < limit,
});
const atLeast = (limit: number): Target => ({
  unit: '×',
  text: `at least ${limit}×`,
  holds: (ratio) => ratio >= limit,
});
const inP = (limit: number) => under(limit, ' P', limit < 1 ? `P / ${Math.round(1 / limit)}` : `${limit} P`);

/** A time against P, both at the workload `size`, or else at that of the run. */
const timed = (
  name: string,
  what: string,
  limit: number,
  [job, of = 'time']: Source,
  asides: Aside[] = [],
  size?: string,
): Row => ({
  name,
  what,
  target: inP(limit),
  async measure(figure) {
    const time = await figure(job, of, size);
    let detail = duration(time);
    for (const [label, other, show = duration] of asides)
      detail += `; ${label} ${show(await figure(job, other, size))}`;
    return { ratio: time / (await figure('parse', 'time', size)), detail };
  },
});

async function againstPeers(figure: Figure, ours: number, size?: string) {
  const [cedar, casbin] = [await figure('peers', 'cedar', size), await figure('peers', 'casbin', size)];
  return {
    ratio: Math.min(cedar, casbin) / ours,
    detail: `${duration(ours)}; Cedar ${duration(cedar)}, Casbin ${duration(casbin)}`,
  };
}

const decisionRows = (size: string): Row[] => [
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
      const of = (name: string) => figure('decide', name, size);
      const [warm, cold, floor] = [await of('warm'), await of('cold'), await of('floor')];
      return { ratio: warm / floor, detail: `${duration(warm)}; floor ${duration(floor)}; cold ${duration(cold)}` };
    },
  },
];

const planRow = (edit: string, limit: number, size?: string) =>
  timed(
    `${size ? `${size}-` : ''}plan-${edit}`,
    `${size ? `at \`${size}\`: ` : ''}plan, risks and authority check of \`${edit}\``,
    limit,
    ['plans', edit],
    [['the first time', `${edit} first`]],
    size,
  );

function growth(name: string, what: string, limit: number, [job, figureName = 'time']: Source, show = duration): Row {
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

const kilobytes: Show = (bytes) => `${rounded(bytes / 1000)} kB`;

/** Every screen, and the policy form's previews. */
function consoleRows(previewLimit: number, size?: string): Row[] {
  const row = (name: string, what: string, limit: number, of: string, asides?: Aside[]): Row =>
    timed(
      size ? `${size}-${name}` : name,
      size ? `at \`${size}\`: ${what}` : what,
      limit,
      ['screens', of],
      asides,
      size,
    );
  return [
    ...Object.entries(SCREENS).map(([screen, path]) => {
      const asides: Aside[] = [['data', `${screen} bytes`, kilobytes]];
      if (screen === 'overview') asides.push(['on a server just started', 'first']);
      return row(`screen-${screen}`, `\`/m/bench${path}\`, from click to content`, 1, screen, asides);
    }),
    row('preview-filter', 'the preview after typing a row filter', previewLimit, 'preview filter'),
    row('preview-everyone', 'the preview after opening an allow to everyone', previewLimit, 'preview everyone'),
  ];
}

const rateRow = (server: string, database: string, limit: number): Row => ({
  name: `server-rate-${server}`,
  what: `at \`usual\`, checks a second over HTTP on ${database}: times the faster peer`,
  target: atLeast(limit),
  async measure(figure) {
    const of = (name: string) => figure('rate', name, 'usual');
    const [ours, opa, cerbos, echo] = [await of(server), await of('opa'), await of('cerbos'), await of('echo')];
    const others = `OPA ${rounded(opa)}, Cerbos ${rounded(cerbos)}, a bare \`node:http\` echo ${rounded(echo)}`;
    return { ratio: ours / Math.max(opa, cerbos), detail: `${rounded(ours)} a second; ${others}` };
  },
});

const duringRow = (name: string, work: string): Row =>
  timed(
    `server-during-${name}`,
    `99th percentile of a check during ${work}`,
    1 / 20,
    ['server', `during ${name}`],
    [['the work took', name]],
  );

/** One collection of garbage can take this long, so a quicker step is taken to last as long. */
const NOISE_MS = 5;

interface Step {
  readonly step: string;
  readonly time: number;
  /** The time at a tenth of the size. */
  readonly small: number;
}

const shapeRow = (shape: string, what: string): Row => ({
  name: `shape-${shape}`,
  what: `${what}: the step that grows most from a tenth of that`,
  target: under(15, '×'),
  async measure(figure) {
    const steps = await figure<[Step, ...Step[]]>('shape', 'steps', shape);
    const growthOf = ({ time, small }: Step) => time / Math.max(small, NOISE_MS);
    const [steepest = steps[0]] = steps.toSorted((a, b) => growthOf(b) - growthOf(a));
    const [longest = steps[0]] = steps.toSorted((a, b) => b.time - a.time);
    const shown = new Set([steepest, ...steps.filter((step) => !this.target.holds(growthOf(step))), longest]);
    const describe = ({ step, small, time }: Step) => `${step} ${duration(small)} to ${duration(time)}`;
    return { ratio: growthOf(steepest), detail: Array.from(shown, describe).join('; ') };
  },
});

const importRow = (format: string, name: string, what: string, figureName: string, show: Show, aside?: Aside): Row => ({
  name: `import-${format}-${name}`,
  what: `importing ${format.toUpperCase()}, from 10,000 rows to 100,000: ${what}`,
  target: under(15, '×'),
  async measure(figure) {
    const both = async (of: string): Promise<[number, number]> => [
      await figure('import', `small ${of}`, format),
      await figure('import', `full ${of}`, format),
    ];
    const [small, full] = await both(figureName);
    const also = aside ? `; ${aside[0]} ${(await both(aside[1])).map(show).join(' to ')}` : '';
    return { ratio: full / small, detail: `${show(small)} to ${show(full)}${also}` };
  },
});

const importRows = (format: string) => [
  importRow(format, 'time', 'time to read, sync, apply and authorize', 'time', duration),
  importRow(format, 'memory', 'heap that those steps hold', 'heap', megabytes, ["the process's peak", 'peak']),
];

const overlapRow = (kind: string, name: string, show: Show, aside: Required<Aside>): Row => ({
  name: `findings-${kind}-${name}`,
  what: `all findings with 300 overlapping ${kind.replace('-', ' ')}, against none: ${name}`,
  target: under(3, '×'),
  async measure(figure) {
    const both = async (of: string): Promise<[number, number]> => [
      await figure('stores', of),
      await figure(`stores-${kind}`, of),
    ];
    const [none, many] = await both(name);
    const also = `${aside[0]} ${(await both(aside[1])).map(aside[2]).join(' to ')}`;
    return { ratio: many / none, detail: `${show(none)} to ${show(many)}; ${also}` };
  },
});

const overlapRows = (kind: string) => [
  overlapRow(kind, 'time', duration, ['findings', 'count', (count) => count.toLocaleString('en-US')]),
  overlapRow(kind, 'heap', megabytes, ["the process's peak", 'peak', megabytes]),
];

interface Rollout {
  readonly time: number;
  readonly steps: number;
}

/** The tag is in the first catalog, so the second rollout is set against that catalog's first. */
function rolloutRow(engine: string, noun: string, name: string, field: keyof Rollout, target: Target): Row {
  return {
    name: `rollout-${name}`,
    what: `at \`usual\`, ${field === 'time' ? 'the time' : `the ${noun}`} of a rollout after one tag, against the first`,
    target,
    async measure(figure) {
      const of = <T>(which: string) => figure<T>(`rollout-${engine}`, which, 'usual');
      const [first, second] = [await of<[Rollout, ...Rollout[]]>('first'), await of<Rollout>('second')];
      const shown = ({ time, steps }: Rollout) => `${steps.toLocaleString('en-US')} ${noun} in ${duration(time)}`;
      const detail = `first, for each catalog: ${first.map(shown).join(' and ')}; after one tag: ${shown(second)}`;
      return { ratio: second[field] / first[0][field], detail };
    },
  };
}

const revocationRow = (name: string, what: string): Row => ({
  name: `revocation-${name}`,
  what: `at \`usual\`, from ${what} until PostgreSQL refuses the read, with nobody rolling out`,
  target: under(5, ' s'),
  async measure(figure) {
    const time = await figure('rollout-postgresql', name, 'usual');
    return { ratio: time / 1000, detail: duration(time) };
  },
});

interface RegionalRollout extends Rollout {
  readonly roles: number;
  readonly policies: number;
}

type QueryTimes = { readonly what: string } & Readonly<Record<'byHand' | 'filtered', number>>;

const regionalRow = (
  name: string,
  what: string,
  target: Target,
  which: string,
  ratioOf: (rollout: RegionalRollout) => number,
): Row => ({
  name: `attributes-${name}`,
  what: `with 5,000 users who each have their own 300 regions, ${what}`,
  target,
  async measure(figure) {
    const rollout = await figure<RegionalRollout>('attributes-postgresql', which, 'regions');
    const { steps, time, roles, policies } = rollout;
    const detail = `${steps} statements in ${duration(time)}, which create ${roles} roles and ${policies} policies`;
    return { ratio: ratioOf(rollout), detail };
  },
});

const filteredQueryRow = (place: 'table' | 'view', what: string): Row => ({
  name: `attributes-query-${place}`,
  what: `a query on a million rows of ${what}, filtered by an attribute, against the same \`WHERE\` by hand: the worst case`,
  target: under(1.5, '×'),
  async measure(figure) {
    const all = await figure<QueryTimes[]>('attributes-postgresql', place, 'regions');
    const shown = all.map((one) => `${one.what}: ${duration(one.byHand)} to ${duration(one.filtered)}`);
    return { ratio: Math.max(...all.map((one) => one.filtered / one.byHand)), detail: shown.join('; ') };
  },
});

export const ROWS: Row[] = [
  ...decisionRows('usual'),
  ...decisionRows('large'),
  {
    name: 'batch',
    what: '`check --batch`, a line: times faster than the faster peer',
    target: atLeast(50),
    async measure(figure: Figure): Promise<Measured> {
      const { ratio, detail } = await againstPeers(figure, await figure('batch', 'line'));
      return { ratio, detail: `${detail}; with the bundle's load ${duration(await figure('batch', 'whole'))}` };
    },
  },
  timed('access-who', 'who can read a table', 1 / 100, ['access', 'who'], [['the first time', 'who first']]),
  timed(
    'access-what',
    'first page and total of what a user can read',
    1 / 10,
    ['access', 'what'],
    [['the first time', 'what first']],
  ),
  planRow('tag-table', 1 / 10),
  planRow('join-group', 1 / 10),
  planRow('tag-catalog', 1),
  planRow('deny-everywhere', 1),
  timed('findings-problems', 'all error and warning findings', 2, ['findings', 'problems']),
  timed('findings-redundant', '`REDUNDANT`', 20, ['findings', 'redundant']),
  ...['filters', 'broken-filters', 'masks'].flatMap(overlapRows),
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
  rateRow('embedded', 'the embedded database', 2),
  rateRow('postgres', 'PostgreSQL', 1),
  duringRow('plan', 'a large plan'),
  duringRow('findings', 'the findings'),
  duringRow('import', 'an import of 100,000 rows'),
  {
    name: 'server-memory',
    what: 'resident memory of the server and its worker after 1,000 writes, with the plans of 10 drafts open',
    target: under(1.5, ' GB'),
    async measure(figure: Figure): Promise<Measured> {
      const [before, resident] = [await figure('server', 'resident after writes'), await figure('server', 'resident')];
      const check = `99th percentile of the first check after a write ${duration(await figure('server', 'after write'))}`;
      return { ratio: resident / 1e9, detail: `${megabytes(before)} before the drafts; ${check}` };
    },
  },
  ...consoleRows(1 / 3),
  ...consoleRows(1, 'real'),
  planRow('move-region', 1, 'real'),
  planRow('move-department', 1, 'real'),
  ...['csv', 'xlsx'].flatMap(importRows),

  rolloutRow('postgresql', 'statements', 'postgresql-sql', 'steps', under(0.1, '×')),
  rolloutRow('postgresql', 'statements', 'postgresql-time', 'time', under(0.1, '×')),
  // Trino's file is written whole each time.
  rolloutRow('trino', 'rules', 'trino', 'time', under(1.5, '×')),
  regionalRow(
    'first',
    'the first rollout of four tables to PostgreSQL',
    under(15, ' s'),
    'first',
    ({ time }) => time / 1000,
  ),
  regionalRow(
    'objects',
    'the roles and policies that it creates',
    under(30, ''),
    'first',
    ({ roles, policies }) => roles + policies,
  ),
  regionalRow('move', "the statements for one person's move", under(5, ''), 'move', ({ steps }) => steps),
  filteredQueryRow('table', 'a table'),
  filteredQueryRow('view', 'a masking view'),
  revocationRow('leaver', 'disabling a user'),
  revocationRow('deny', 'denying a user one table'),
  shapeRow('tables', 'one schema with 50,000 tables'),
  shapeRow('columns', 'tables with 5,000 columns'),
  shapeRow('groups', 'groups nested 50 deep'),
  shapeRow('owners', '10,000 tables, each with its own owner and tag'),
  shapeRow('values', 'one tag with 5,000 values'),
];
