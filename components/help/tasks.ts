import type { Query } from '@/components/console/paths';
import type { Audience, ScreenName } from '@/components/console/screens';

export interface Task {
  readonly goal: string;
  readonly how: string;
  readonly screen: ScreenName;
  readonly query?: Query;
  /** Absent: it is for everyone to whom the menu offers its screen. */
  readonly isFor?: (who: Audience) => boolean;
}

export const TASKS: readonly Task[] = [
  {
    goal: 'Bring in my tables',
    how: 'Upload a spreadsheet, a dbt or DataHub file, or connect a database. You see the result before it is saved.',
    screen: 'import',
  },
  {
    goal: 'Tag a table or a column',
    how: 'Open it and choose Add tag, or tick several rows and tag them together.',
    screen: 'catalog',
    isFor: (who) => who.edits,
  },
  {
    goal: 'Let people read data, or mask a column',
    how: 'Choose New policy, say who it is for and which tag it applies to. Who gains and loses shows as you type.',
    screen: 'policies',
    isFor: (who) => who.managesGrants,
  },
  {
    goal: 'See who can read a table or a column',
    how: 'Choose the object. Explain shows the rules behind each person’s decision.',
    screen: 'simulator',
    query: { view: 'object' },
    isFor: (who) => who.overseesAny,
  },
  {
    goal: 'Fix rules that disagree',
    how: 'Each conflict shows who is refused, and a fix that you can preview.',
    screen: 'conflicts',
  },
  {
    goal: 'Try several changes before they are live',
    how: 'Start a draft. Your edits collect in it until you apply them together.',
    screen: 'changes',
    isFor: (who) => who.edits || who.overseesAny,
  },
  {
    goal: 'Undo a change',
    how: 'Open its revision in the history, and revert it.',
    screen: 'changes',
    query: { tab: 'history' },
    isFor: (who) => who.isOwner,
  },
  {
    goal: 'Enforce the policies in a database',
    how: 'Link a catalog to its PostgreSQL or Trino, read what would be written, and roll it out.',
    screen: 'rollout',
    isFor: (who) => who.isAdministrator,
  },
  { goal: 'Answer an auditor', how: 'Download who can read what and why, as CSV or XLSX.', screen: 'review' },
  {
    goal: 'See what I can read, and ask for more',
    how: 'Each table that you cannot read says why, and has a button to request access.',
    screen: 'access',
  },
  {
    goal: 'Find out why a column is masked for me',
    how: 'Choose Explain beside the table, and then Why? beside the column.',
    screen: 'simulator',
    isFor: (who) => !who.overseesAny,
  },
];
