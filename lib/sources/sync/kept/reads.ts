/** The sources of a view whose removal would open the view to those whom a restriction keeps from them. */
import { engineOf, NOBODY, ObjectEvaluator, type Task } from '../../../engine';
import { editedObjects } from '../../../model/edited';
import type { DataObject, ViewSource } from '../../../model/state';
import { distinct, quote } from '../../../model/values';
import { momentsOf, restrictionName, restrictionsIn } from '../restrictions';
import type { TrialImport } from './trial';

/** Asks what the views show before an import, now or at any later date. */
export class ViewRestrictions {
  private readonly evaluators: readonly ObjectEvaluator[];

  constructor({ before, at }: TrialImport) {
    const engine = engineOf(before);
    const moments = momentsOf(restrictionsIn(before, at), at);
    this.evaluators = moments.map((moment) => new ObjectEvaluator(engine, engine.people, moment));
  }

  /** The restrictions that a view would show through one source. With `isLost`, only those on the columns that it picks. */
  through(view: DataObject, source: ViewSource, isLost?: (column?: string) => boolean): string[] {
    const object = { ...view, reads: [source] };
    return distinct(
      this.evaluators.flatMap((evaluator) => {
        const context = evaluator.engine.locate(view.fullName)?.context;
        if (!context) return [];
        const names = evaluator
          .restrictionsUnder({ context, object })
          .filter(({ clearedBy, column }) => !clearedBy && (isLost?.(column) ?? true))
          .map(({ policy }) => restrictionName(policy));
        const isDeeper = names.length === 0 && !isLost && evaluator.wouldShow({ context, object }) !== NOBODY;
        return isDeeper ? `a restriction on what ${quote(source.object)} reads` : names;
      }),
    );
  }
}

export function* holdReads(trial: TrialImport): Task<void> {
  const { before, after, holds, exactViews } = trial;
  const shown = new ViewRestrictions(trial);
  for (const { old, now } of editedObjects(before.catalogs, after.catalogs)) {
    if (!now || !old?.reads || exactViews.has(old.fullName)) continue;
    const holder = { kind: 'object', name: old.fullName } as const;
    // A view that the input says nothing of, as during a rebuild, must not lose its review along with its sources.
    if (!now.reads && old.reviewed) {
      const unreviewed = { ...old, reviewed: undefined };
      const restrictions = distinct(old.reads.flatMap((source) => shown.through(unreviewed, source)));
      for (const { object: ref } of old.reads)
        for (const restriction of restrictions) holds.keep(holder, { list: 'reads', ref }, restriction);
    }
    for (const source of old.reads) {
      const left = now.reads?.find(({ object }) => object === source.object);
      if (left && !left.columns) continue;
      const isLost = left && ((column?: string): boolean => column !== undefined && !left.columns?.includes(column));
      for (const restriction of shown.through(old, source, isLost))
        holds.keep(holder, { list: 'reads', ref: source.object }, restriction);
    }
    yield;
  }
}
