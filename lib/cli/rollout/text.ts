import type { WireRollout, WireTarget, WireVerification } from '../../server/rest/routes/targets';
import { ENGINES } from '../../model/engines';
import { groupBy } from '../../model/maps';
import { type Drift, type DriftCause, type Report, shown, skippedBecause, stepNoun } from '../../model/targets';
import { counted, distinct, quote } from '../../model/values';
import { indented, section } from '../text/words';

function reportLines(report: Report): string[] {
  const { message, object, who } = shown(report);
  const place = object === undefined || message.includes(object) ? '' : `${object}: `;
  return [place + message, ...(who ? [`  ${who}`] : [])];
}

export const faultsOf = ({ reports }: Pick<WireRollout, 'reports'>): Report[] =>
  reports.filter(({ isFault }) => isFault);

export const faultLines = (rollout: WireRollout): string[] =>
  section('These parts did not go out', faultsOf(rollout).flatMap(reportLines));

export const noticeLines = ({ skipped, reports }: WireRollout): string[] => [
  ...section(
    `Skipped, with no login: ${counted(skipped.length, 'user')}`,
    skipped.map((each) => `${each.user}: ${skippedBecause(each)}`),
  ),
  ...section('Less access than the simulator gives, and other notes', reports.flatMap(reportLines)),
];

/** The changes to tables that are not ours come first. */
export function* previewLines(target: WireTarget, rollout: WireRollout, remove?: boolean): Generator<string> {
  const { revision, steps, rowSecurity } = rollout;
  const what = remove ? 'Removing all access' : `Revision ${revision} of the catalog ${quote(target.catalog)}`;
  yield `${what}, for ${target.url}: ${counted(steps.length, stepNoun(target.kind))}.`;
  yield* section(
    'Row security is turned on',
    rowSecurity.map(({ object }) => object),
  );
  yield* noticeLines(rollout);
  if (steps.length > 0) yield '';
  for (const step of steps) yield* (step + ENGINES[target.kind].step.end).split('\n');
}

export const viewLines = ({ viewSchemas = [] }: WireRollout): string[] =>
  section(
    'Masked values are in views of the same name',
    viewSchemas.map(({ schema, views }) => `for the schema ${quote(schema)}, in the schema ${quote(views)}`),
  );

/** How many findings and statements of a cause are printed without `--all`. */
const FIRST = 3;

function causeLines({ severity, title, cure }: DriftCause, findings: readonly Drift[], all: boolean): string[] {
  const first = <T>(items: readonly T[], noun: string, linesOf: (item: T) => string[]): string[] =>
    all || items.length <= FIRST
      ? items.flatMap(linesOf)
      : [
          ...items.slice(0, FIRST).flatMap(linesOf),
          `and ${counted(items.length - FIRST, `more ${noun}`)}, which --all prints`,
        ];
  const statements = distinct(findings.flatMap((one) => one.statements ?? []));
  return section(`${severity === 'error' ? 'Error' : 'Warning'}: ${title}`, [
    `Cure: ${cure}`,
    ...indented(first(statements, 'statement', (statement) => [`${statement};`])),
    `${counted(findings.length, 'finding')}:`,
    ...indented(first(findings, 'finding', reportLines)),
  ]);
}

export function* verificationLines(target: WireTarget, verification: WireVerification, all = false): Generator<string> {
  const { revision, checked, unchecked = 0, errors, warnings, causes, drift } = verification;
  const agrees = unchecked > 0 ? 'could be compared only in part with the simulator' : 'does what the simulator says';
  const verdict = errors === 0 ? agrees : 'differs from the simulator';
  yield `${quote(target.name)} ${verdict} at revision ${revision}.`;
  yield `${counted(checked, 'decision')} checked: ${counted(errors, 'error')}, ${counted(warnings, 'warning')}.`;
  if (unchecked > 0) yield `${counted(unchecked, 'decision')} could not be tried. The warnings say why.`;
  if (target.failure) yield `Its rollout is failing. ${target.failure.message}`;
  if (target.standing !== 'current' && target.standing !== 'unknown')
    yield `It has a rollout pending, which "tagwarden rollout" would show.`;
  const findings = groupBy(drift, ({ cause }) => cause);
  for (const cause of causes) yield* causeLines(cause, findings.get(cause.id) ?? [], all);
}
