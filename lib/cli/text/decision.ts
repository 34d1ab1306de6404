import type { ColumnOutcome, ExplainedDecision, PolicyStep, SourceOutcome, Step, TagOrigin } from '../../engine';
import { filterPartText, misfitText } from '../../model/explained';
import { maskText } from '../../model/outcomes';
import type { AccessRequest, Decision } from '../../model/state';
import { counted } from '../../model/values';
import { routeSteps, thingText, valuesText } from '../../reports/wording';
import { indented, section } from './words';

/** Only the built-in tag comes from no object. */
const tagText = ({ tag, values, from }: TagOrigin, scope: string | undefined): string =>
  from
    ? `tag ${tag}${values.length > 0 ? `=${values.join(',')}` : ''} on ${thingText(from)}`
    : `tag ${tag}, which is on every object${scope === undefined ? '' : `, within the policy's scope ${scope}`}`;

function policyText(
  { policy, effect, action, filter, dimension, mask, status, setAsideBy }: PolicyStep,
  isOnColumn: boolean,
): string {
  const does = {
    ALLOW: `allows ${action}`,
    DENY: isOnColumn ? 'hides the column' : `denies ${action}`,
    FILTER: `filters rows by ${filter}${dimension === undefined ? '' : ` in the dimension ${dimension}`}`,
    MASK: `masks with ${mask && maskText(mask)}`,
  }[effect];
  const but = {
    COUNTED: '',
    SET_ASIDE: `, but is set aside by ${setAsideBy.join(' and ')}`,
    EXCEPTED: ', but makes an exception',
  }[status];
  return `policy ${policy} ${does}${but}`;
}

/** What a filter or mask takes from the user and the table, and how it combines with the other steps. */
const inputLines = (user: string, step: PolicyStep, steps: readonly Step[]): string[] => [
  ...(step.attributes ?? []).map((values) => `${user} has ${valuesText(values)}`),
  ...(step.taggedColumns ?? []).flatMap(({ tag, columns }) =>
    columns.length === 1 ? `the column tagged ${tag} is ${columns.join()}` : [],
  ),
  ...[misfitText(step), filterPartText(step, steps)].flatMap((sentence) => sentence ?? []),
];

function stepLines(user: string, step: Step, isOnColumn = false, steps: readonly Step[] = []): string[] {
  const route = [user, ...routeSteps(step.route)].join(' → ');
  if (step.kind === 'policy')
    return [
      policyText(step, isOnColumn),
      ...indented([route, ...step.tags.map((tag) => tagText(tag, step.scope)), ...inputLines(user, step, steps)]),
    ];
  if (step.kind === 'ownership') return ['ownership allows it', ...indented([route])];
  const verb = step.effect === 'ALLOW' ? 'allows' : 'denies';
  return [`a grant ${verb} ${step.privilege} on ${thingText(step.on)}`, ...indented([route])];
}

function columnLines(user: string, { name, outcome, mask, reason, steps }: ColumnOutcome): string[] {
  const how = mask ? `masked with ${maskText(mask)}` : outcome === 'HIDDEN' ? `hidden (${reason})` : 'clear';
  return [`${name}: ${how}`, ...indented(steps.flatMap((step) => stepLines(user, step, true)))];
}

function sourceLines(user: string, { source, through, step, clearedBy }: SourceOutcome): string[] {
  const reader = through.at(-1);
  const how = {
    REVIEWED: `cleared: reviewed on ${reader}`,
    FILTER: `cleared: the same filter stands on ${reader}`,
    SHOWN: 'the view would show it',
  }[clearedBy ?? 'SHOWN'];
  return [
    `${thingText(source)}: ${how}`,
    ...indented([`read by ${through.join(' → ')}`, ...stepLines(user, step, source.type === 'COLUMN')]),
  ];
}

function headline({ user, action, object }: AccessRequest, { allowed, reason }: Decision): string {
  return allowed
    ? `ALLOWED  ${user} may ${action} on ${object}`
    : `DENIED   ${user} may not ${action} on ${object} (${reason})`;
}

/** A decision in one line. */
export function decisionLine(request: AccessRequest, decision: Decision): string {
  const { filter, masks, hidden } = decision;
  return [
    headline(request, decision),
    ...(filter === null ? [] : [`rows where ${filter}`]),
    ...Object.entries(masks).map(([column, mask]) => `${column} masked with ${maskText(mask)}`),
    ...hidden.map((column) => `${column} hidden`),
  ].join('; ');
}

export function explanationLines(request: AccessRequest, decision: ExplainedDecision): string[] {
  const { user } = request;
  const { summary, traversal, steps, columns, sources, moreSources, nearMisses } = decision.explanation;
  const ruled = columns.filter((column) => column.steps.length > 0);
  const clear = columns.filter((column) => column.steps.length === 0).map(({ name }) => name);
  return [
    headline(request, decision),
    summary,
    ...section('Restrictions on its sources', [
      ...sources.flatMap((source) => sourceLines(user, source)),
      ...(moreSources ? [`and ${counted(moreSources, 'more restriction')}`] : []),
    ]),
    ...section('Rows', decision.filter === null ? [] : [`only where ${decision.filter}`]),
    ...section('Columns', [
      ...(clear.length > 0 ? [`${clear.join(', ')}: clear`] : []),
      ...ruled.flatMap((column) => columnLines(user, column)),
    ]),
    ...section(
      'Rules',
      steps.flatMap((step) => stepLines(user, step, false, steps)),
    ),
    ...section(
      'Permission to enter',
      traversal.flatMap(({ privilege, on, passed, steps: grounds }) => [
        `${passed ? 'has' : 'lacks'} ${privilege} on ${thingText(on)}`,
        ...indented(grounds.flatMap((step) => stepLines(user, step))),
      ]),
    ),
    ...section(
      'Near misses',
      nearMisses.map(({ policy, failedOn, detail }) => `policy ${policy} (${failedOn}): ${detail}`),
    ),
  ];
}
