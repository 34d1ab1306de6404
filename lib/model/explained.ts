/** Words for the parts of an explanation, which the summary, the command and the console share. */
import type { Step } from './answers';
import { counted, distinct, inWords } from './values';

/** Why a filter or mask does not fit its leaf, each as a clause. */
export const columnProblems = ({ missingColumns = [], taggedColumns = [] }: Step): string[] => [
  ...missingColumns.map((name) => `there is no column ${name}`),
  ...taggedColumns.flatMap(({ tag, columns }) => {
    if (columns.length === 0) return `no column is tagged ${tag}`;
    return columns.length === 1
      ? []
      : `${counted(columns.length, 'column')} (${inWords(columns)}) are tagged ${tag} where one is needed`;
  }),
];

/** The attributes for lack of which the user sees no rows. */
export const lackedIn = (steps: readonly Step[]): string[] =>
  distinct(steps.flatMap(({ noRowsWithout = [] }) => noRowsWithout));

const AS_ALLOW = 'an active role and the nearest value of a tag';

/** How a filter combines with the others among these steps, as a sentence. Nothing if there is nothing to tell. */
export function filterPartText(step: Step, steps: readonly Step[]): string | undefined {
  const { part, dimension } = step;
  const others = steps.filter((other) => other !== step && other.part && other.part !== 'UNUSED');
  if (part === 'UNUSED')
    return `It adds no rows to the dimension ${dimension}: it applies as a restriction, but adding rows takes what an allow takes, such as ${AS_ALLOW}.`;
  if (part === 'REQUIRED' && dimension !== undefined)
    return `Every row must pass it, as no filter of the dimension ${dimension} may add rows: that takes what an allow takes, such as ${AS_ALLOW}.`;
  if (!part || others.length === 0) return undefined;
  const partners = others.flatMap((other) =>
    part === 'ADDS' && other.dimension === dimension ? (other.policy ?? []) : [],
  );
  if (partners.length === 0) return 'Every row must pass it, whatever the other filters let through.';
  const rest = partners.length < others.length ? ' The other filters apply as well.' : '';
  return `It adds up with ${inWords(partners)}: a row needs to pass just one filter of the dimension ${dimension}.${rest}`;
}

/** What the columns that a filter or mask does not find lead to, as a sentence. */
export function misfitText(step: Step): string | undefined {
  const problems = columnProblems(step);
  if (problems.length === 0) return undefined;
  return `${step.effect === 'MASK' ? 'It gives NULL' : 'It cannot be applied'}, as ${inWords(problems)}.`;
}
