import { FINDING_TITLES, type Review } from '../engine';
import { printable } from '../model/printable';
import { counted } from '../model/values';
import { type FindingJson, namesIn, reviewJson, type ReviewJson } from './json';
import { byUsers, moveGroups, newColumnGroups, type Reach, riskGroups, summarySentence } from './outline';

/** A longer list is folded. */
const OPEN_ITEMS = 8;

/** Only in a code span is text safe from markup, and from becoming a link, a mention or an emoji. */
function code(raw: string): string {
  const text = printable(raw);
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0) + 1);
  const pad = /^[ `]|[ `]$/.test(text) ? ' ' : '';
  return fence + pad + text + pad + fence;
}

const PLAIN_WORD = /^(?:\p{L}+(?:'s)?|\d+(?:,\d+)*)?$/u;

/** For a sentence with users' text somewhere in it: whatever is not a plain word or number becomes code. */
export const prose = (sentence: string): string =>
  sentence.replace(/[^ ]+/g, (word) => {
    const stem = word.replace(/[.,:;]$/, '');
    return PLAIN_WORD.test(stem) ? word : code(stem) + word.slice(stem.length);
  });

/** Lines that belong together. A blank line stands before each. */
type Block = readonly string[];

/** The summary is HTML, so no user's text may stand in it. */
function* folded(summary: string, blocks: Iterable<Block>): Generator<Block> {
  yield [`<details><summary>${summary}</summary>`];
  yield* blocks;
  yield ['</details>'];
}

function nameList(names: readonly string[], noun: string): Block[] {
  if (names.length === 0) return [];
  const count = counted(names.length, noun);
  if (names.length <= OPEN_ITEMS) return [[`${count}: ${names.map(code).join(', ')}`]];
  return [...folded(count, [names.map((name) => `- ${code(name)}`)])];
}

const reachBlocks = ({ users, objects }: Reach): Block[] => [
  ...nameList(namesIn(users), 'user'),
  ...nameList(objects, 'object'),
];

/** The blocks of each item, made one item at a time. */
function itemList<T>(items: readonly T[], plural: string, blocksOf: (item: T) => Iterable<Block>): Iterable<Block> {
  function* all(): Generator<Block> {
    for (const item of items) yield* blocksOf(item);
  }
  return items.length > OPEN_ITEMS ? folded(counted(items.length, plural, plural), all()) : all();
}

function* section<T>(heading: string, items: readonly T[], blocksOf: (item: T) => Iterable<Block>): Generator<Block> {
  if (items.length === 0) return;
  yield [`### ${heading}`];
  yield* itemList(items, 'entries', blocksOf);
}

const findingBlocks = (finding: FindingJson): Block[] => [
  [`**${FINDING_TITLES[finding.kind]}** (${finding.severity}): ${prose(finding.message)}`],
  ...reachBlocks(finding),
];

function* blocks(review: ReviewJson): Generator<Block> {
  const { summary, headline, broken, risks, moves, newColumns, findings, changes } = review;
  yield [`**${headline}.**`];
  if (changes.length > 0) yield [summarySentence(summary)];
  yield* section('Checks that break', broken, function* ({ kind, name, sentence, violations }) {
    yield [`**The ${kind}** ${code(name)}: ${prose(sentence)}`];
    yield* itemList(byUsers(violations), 'groups of counterexamples', reachBlocks);
  });
  yield* section('Risks', riskGroups(risks), (risk) => [[`**${risk.title}**`], ...reachBlocks(risk)]);
  yield* section('People whose attributes change what they read', moveGroups(moves), (group) => {
    const lines = group.changes.map(
      ({ change, users }) => `- ${users.map(code).join(', ')}: ${code(`${group.attribute} ${change}`)}`,
    );
    const people = lines.length > OPEN_ITEMS ? folded(counted(lines.length, 'change'), [lines]) : [lines];
    return [...people, ...nameList(group.objects, 'object')];
  });
  yield* section('New columns that become readable', newColumnGroups(newColumns), (group) => [
    [`**${prose(group.title)}**`],
    ...reachBlocks(group),
  ]);
  yield* section('Findings that appear', findings.appear, findingBlocks);
  yield* section('Findings that go', findings.go, findingBlocks);
  yield* section('Changes', changes, (entry) => [[`**${entry.kind}** ${code(entry.action)}`], ...reachBlocks(entry)]);
}

/** `planMarkdown` a line at a time, since the whole may be too long for one string. */
export function* markdownLines(review: ReviewJson, title = 'Access plan'): Generator<string> {
  yield `## ${prose(title)}`;
  for (const block of blocks(review)) {
    yield '';
    yield* block;
  }
}

/** A comment for a pull request, with what matters most first. Long lists are folded, never cut. */
export const planMarkdown = (review: Review, title?: string): string =>
  `${[...markdownLines(reviewJson(review), title)].join('\n')}\n`;
