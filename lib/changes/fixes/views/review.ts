import {
  engineOf,
  type Finding,
  ObjectEvaluator,
  type SourceRestriction,
  type Task,
  viewsBehind,
} from '../../../engine';
import type { Change } from '../../../model/change';
import { describeObject, fingerprint } from '../../../model/describe';
import { remember } from '../../../model/maps';
import { columnName } from '../../../model/names';
import type { DataObject, State } from '../../../model/state';
import { few, type Fix } from '../fix';

/** The full name of the leaf or the column that a restriction stands on. */
export const placeOf = ({ source, column }: SourceRestriction): string =>
  column === undefined ? source.fullName : columnName(source.fullName, column);

export const keyOf = (restriction: SourceRestriction): string => `${restriction.policy.id} ${placeOf(restriction)}`;

/** Without a restriction on a column whose leaf has it too, and without repeats. */
export function outermostOf(restrictions: readonly SourceRestriction[]): SourceRestriction[] {
  const byKey = new Map<string, SourceRestriction>();
  for (const each of restrictions) remember(byKey, keyOf(each), () => each);
  return [...byKey.values()].filter(
    ({ policy, source, column }) => column === undefined || !byKey.has(`${policy.id} ${source.fullName}`),
  );
}

/** Adds the narrowest pairs that clear these restrictions. It is refused if someone else changes the view first. */
export function reviewing(state: State, view: DataObject, restrictions: readonly SourceRestriction[]): Change {
  const definition = describeObject(state, view);
  const pairs = outermostOf(restrictions).map((each) => ({ policy: each.policy.name, source: placeOf(each) }));
  const value = { reviewed: [...(definition.reviewed ?? []), ...pairs] };
  return { op: 'object.update', name: view.fullName, value, seen: fingerprint(definition) };
}

/** Reviews, on each view behind a finding, the places on its own sources where the finding's policy stands uncleared. */
export function* markReviewed(state: State, finding: Finding, at: number): Task<Fix> {
  const engine = engineOf(state);
  const evaluator = new ObjectEvaluator(engine, engine.people, at);
  const causes: [DataObject, SourceRestriction[]][] = [];
  for (const view of viewsBehind(engine, finding.objects)) {
    const shown = evaluator
      .restrictionsUnder(view)
      .filter(({ policy, clearedBy }) => !clearedBy && finding.policies.includes(policy.name));
    if (shown.length > 0) causes.push([view.object, shown]);
    yield;
  }
  const names = causes.map(([{ fullName }]) => fullName);
  const policy = finding.policies.join(' and ');
  return {
    kind: 'review',
    loosens: true,
    title: `Mark ${few(names, 'views')} as reviewed`,
    detail: `This adds no mask, filter or deny. Whatever they show of the restricted data, their readers see in clear.`,
    vouchesFor: `You have read each definition, and none gives away what ${policy} keeps back.`,
    changes: causes.map(([view, shown]) => reviewing(state, view, shown)),
  };
}
