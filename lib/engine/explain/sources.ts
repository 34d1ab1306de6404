import type { Explanation, SourceOutcome } from '../../model/answers';
import { LIMITS } from '../../model/limits';
import { NONE, pathTo } from '../../model/maps';
import { columnName } from '../../model/names';
import type { DataObject, SystemPolicy } from '../../model/state';
import { compact } from '../../model/values';
import type { Located } from '../engine';
import { viewsFrom } from '../lineage/sources';
import type { ObjectEvaluator, SourceRestriction } from '../object-evaluator';
import type { Person } from '../person';
import { actionOn, requireObject } from '../request';
import { thingOf } from './routes';
import { Tracer } from './tracer';

/** A deny on a leaf stands on each of its columns too, and saying so once is enough. A leaf comes before its columns. */
function withoutRepeats(restrictions: readonly SourceRestriction[]): SourceRestriction[] {
  let on: { view: DataObject; source: DataObject; policies: Set<SystemPolicy> } | undefined;
  return restrictions.filter(({ policy, view, source, isOnColumn }) => {
    if (on?.view !== view || on.source !== source) on = { view, source, policies: new Set() };
    if (!isOnColumn) on.policies.add(policy);
    return !isOnColumn || !on.policies.has(policy);
  });
}

/** The restrictions that stand for one person on all that a view reads. */
export function explainSources(
  evaluator: ObjectEvaluator,
  person: Person,
  view: Located,
): Pick<Explanation, 'sources' | 'moreSources'> {
  const { engine } = evaluator;
  const readers = viewsFrom(engine, [view.object]);
  const behind = [...readers.keys()].flatMap(({ fullName }) =>
    evaluator.restrictionsUnder(requireObject(engine, fullName)),
  );
  const all = withoutRepeats(behind).sort((a, b) => Number(!!a.clearedBy) - Number(!!b.clearedBy));
  const sources = all.slice(0, LIMITS.explainedSources).map((restriction): SourceOutcome => {
    const { policy, source, column: name, isOnColumn, clearedBy } = restriction;
    const leaf = requireObject(engine, source.fullName);
    const column = source.columns.find((each) => each.name === name);
    const context = isOnColumn ? leaf.context.column(column?.tags ?? NONE) : leaf.context;
    const tracer = new Tracer(engine.state, person, evaluator, leaf.path);
    return compact({
      source: name === undefined ? thingOf(source) : { type: 'COLUMN', name: columnName(source.fullName, name) },
      through: pathTo(readers, restriction.view).map(({ fullName }) => fullName),
      step: tracer.effectiveStep(policy, { context, column }, actionOn(leaf)),
      clearedBy,
    });
  });
  return all.length > sources.length ? { sources, moreSources: all.length - sources.length } : { sources };
}
