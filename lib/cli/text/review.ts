import { counted, countedPeople, listed } from '../../model/values';
import {
  byUsers,
  type MoveGroup,
  moveGroups,
  namesIn,
  newColumnGroups,
  type Reach,
  riskGroups,
  summarySentence,
  type ReviewJson,
} from '../../reports';
import { findingLines, reachLines } from './findings';
import { indented, section } from './words';

/** Who reads what against a guardrail: the users, and under them their objects. */
export const counterexampleLines = (violations: ReviewJson['broken'][number]['violations']): string[] =>
  byUsers(violations).flatMap(({ users, objects }) => [
    ...reachLines(namesIn(users), []),
    ...indented(reachLines([], objects)),
  ]);

const groupLines = ({ title, users, objects }: Reach & { title: string }): string[] => [
  title,
  ...indented(reachLines(namesIn(users), objects)),
];

const MOVES_SHOWN = 8;

function moveLines({ attribute, changes, objects }: MoveGroup): string[] {
  const more = changes.slice(MOVES_SHOWN).reduce((sum, { users }) => sum + users.length, 0);
  return [
    ...changes.slice(0, MOVES_SHOWN).map(({ change, users }) => `${listed(users, 4)}: ${attribute} ${change}`),
    ...(more > 0 ? [`and other changes of ${attribute} for ${countedPeople(more)}`] : []),
    ...indented([`on ${counted(objects.length, 'object')}: ${listed(objects, 4)}`]),
  ];
}

/** A review for people. It may come from `reviewJson` or from a server's reply. */
export function* reviewLines(review: ReviewJson): Generator<string> {
  const { summary, headline, broken, risks, moves, newColumns, findings, changes } = review;
  yield `${headline}.`;
  if (changes.length > 0) yield summarySentence(summary);
  yield* section(
    'Checks that break',
    broken.flatMap(({ kind, name, sentence, violations }) => [
      `✗ ${kind}: ${name}`,
      ...indented([sentence, ...counterexampleLines(violations)]),
    ]),
  );
  yield* section('Risks', riskGroups(risks).flatMap(groupLines));
  yield* section('People whose attributes change what they read', moveGroups(moves).flatMap(moveLines));
  yield* section('New columns that become readable', newColumnGroups(newColumns).flatMap(groupLines));
  for (const { kind, action, users, objects } of changes)
    yield* ['', `${kind} ${action}`, ...indented(reachLines(namesIn(users), objects))];
  yield* section('Findings that appear', findings.appear.flatMap(findingLines));
  yield* section('Findings that go', findings.go.flatMap(findingLines));
}
