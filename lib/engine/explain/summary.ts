import type { Explanation, Step } from '../../model/answers';
import { columnProblems, lackedIn } from '../../model/explained';
import type { Decision } from '../../model/state';
import { spokenTime } from '../../model/time';
import { allInWords, distinct, inWords } from '../../model/values';
import { isDataAction } from '../../model/vocabulary';
import type { TimedRequest } from '../check';

type Evidence = Omit<Explanation, 'summary'>;

const effectOf = (step: Step): string => (step.kind === 'ownership' ? 'ALLOW' : step.effect);
const counted = (step: Step): boolean => step.kind !== 'policy' || step.status === 'COUNTED';

function phrase(step: Step): string {
  if (step.kind === 'policy') return `policy ${step.policy}`;
  if (step.kind === 'grant') return `role ${step.route.role}'s grant on ${step.on.name}`;
  return `ownership of ${step.route.owner?.of.name}`;
}

function named(steps: readonly Step[], ...effects: string[]): string {
  const phrases = steps.filter((step) => counted(step) && effects.includes(effectOf(step))).map(phrase);
  const all = distinct(phrases);
  return all.length > 5 ? inWords(all) : all.join(' and ');
}

const VERBS = { ALLOW: 'allows', DENY: 'denies', FILTER: 'filters', MASK: 'masks' } as const;

/** It names the nearest restriction. The explanation lists the others. */
function refusedView(user: string, { sources: [first, second] }: Evidence): string {
  if (!first) return `This view would show what a restriction keeps from ${user}.`;
  const { source, step, through } = first;
  const via = through.length > 1 ? ` through ${through.at(-1)}` : '';
  const more = second && !second.clearedBy ? ' Other restrictions apply to what it reads too.' : '';
  const verb = source.type === 'COLUMN' && step.effect === 'DENY' ? 'hides' : VERBS[step.effect];
  return `This view reads ${source.name}${via}, which policy ${step.policy} ${verb} for ${user}.${more}`;
}

function noRows(user: string, steps: readonly Step[]): string {
  const lacked = lackedIn(steps);
  return lacked.length === 0 ? '' : ` But ${user} has no ${allInWords(lacked, 'or')}, so sees no rows.`;
}

/** The reason for a decision on an object and a user that both exist, in a sentence or two. */
export function summarize(
  { user, action }: TimedRequest,
  decision: Decision,
  evidence: Evidence,
  /** The end date of a user whom only that disables. */
  endedAt?: number,
): string {
  const steps = decision.allowed
    ? evidence.steps
    : [...evidence.steps, ...evidence.columns.flatMap((column) => column.steps)];
  switch (decision.reason) {
    case 'USER_DISABLED':
      return endedAt === undefined
        ? `The user ${user} is disabled.`
        : `The user ${user} counts as disabled: their access ended on ${spokenTime(endedAt)}.`;
    case 'NO_TRAVERSAL': {
      const failed = evidence.traversal.filter(({ passed }) => !passed);
      const places = failed.map(({ privilege, on }) => `the ${on.type.toLowerCase()} ${on.name} (${privilege})`);
      return `${user} lacks permission to enter ${places.join(' and ')}.`;
    }
    case 'CONFLICT': {
      const allows = steps.filter((step) => step.kind === 'policy');
      return `Allowed by ${named(allows, 'ALLOW')}, but denied by ${named(steps, 'DENY')}. The deny holds.`;
    }
    case 'DENIED':
      // A refused leaf has no columns to show, so here only the column is denied.
      return evidence.columns.length > 0
        ? `This column is hidden by ${named(steps, 'DENY')}. The rest of its table stays readable.`
        : `Denied by ${named(steps, 'DENY')}.`;
    case 'NO_ALLOW':
      return `No grant, ownership or policy allows this for ${user}.`;
    case 'RESTRICTED_SOURCE':
      return refusedView(user, evidence);
    case 'AMBIGUOUS_FILTER': {
      const undimensioned = steps.filter(({ dimension }) => dimension === undefined);
      return `The row filters of ${named(undimensioned, 'FILTER')} disagree, so the read is refused.`;
    }
    case 'BROKEN_FILTER': {
      const broken = steps.filter((step) => step.effect === 'FILTER' && columnProblems(step).length > 0);
      return `The row filter of ${named(broken, 'FILTER')} cannot be applied: ${inWords(distinct(broken.flatMap(columnProblems)))}.`;
    }
    case 'UNKNOWN_COLUMNS':
      return `No columns are listed, so ${named(steps, 'MASK', 'DENY')} cannot be applied to them.`;
    case 'AMBIGUOUS_MASK':
      return `The masks of ${named(steps, 'MASK')} disagree, so the column is hidden.`;
    default: {
      const overruled = !isDataAction(action) && named(steps, 'DENY') !== '';
      return overruled
        ? 'Allowed: an owner of the metalake cannot be locked out.'
        : `Allowed by ${named(steps, 'ALLOW')}.${noRows(user, steps)}`;
    }
  }
}
