/** A source owns the policies that it made: it changes them, and deletes those that it no longer has. */
import { apply } from '../../changes/apply';
import type { Change } from '../../model/change';
import type { PolicyDef, SystemContentDef } from '../../model/definitions';
import { describePolicy } from '../../model/describe';
import { isRefusal } from '../../model/faults';
import { isSameDefinition } from '../../model/fingerprint';
import type { State } from '../../model/state';
import { compact, patchFor, quote } from '../../model/values';
import type { Inventory, Placed } from '../inventory';
import { restrictsAsMuch } from './kept/policies';
import { inOurNames } from './policy-names';
import { updateOf } from './reconcile';
import { isRestriction, restrictionName } from './restrictions';
import type { SyncContext } from './context';
import type { Tree } from './tree';

interface DesiredPolicy extends Placed {
  readonly definition: PolicyDef;
  readonly source: string;
}

const definitionIn = (state: State, name: string): PolicyDef | undefined => {
  const policy = state.policies.byName.get(name);
  return policy && describePolicy(state, policy);
};

/** No source enables a policy again, or takes off the exceptions and dates by which a person narrowed it. */
function asNarrowAs(old: PolicyDef | undefined, next: PolicyDef): PolicyDef {
  if (!old || old.policyType === 'custom' || next.policyType === 'custom') return next;
  const { except, validFrom, validUntil }: SystemContentDef = old.content;
  const content = { ...compact({ except, validFrom, validUntil }), ...compact(next.content) };
  return { ...next, enabled: old.enabled && next.enabled, content } as PolicyDef;
}

export class Policies {
  private readonly requested = new Map<string, DesiredPolicy>();

  constructor(
    private readonly run: SyncContext,
    private readonly tree: Tree,
  ) {}

  read({ policies }: Inventory, source: string): void {
    const { state, report } = this.run;
    for (const { definition: theirs, place } of policies) {
      const ours = inOurNames(this.run, this.tree, theirs, place);
      if (!ours) report.skip(place, `The policy ${quote(theirs.name)} is left out, as one of its names is.`);
      else if (this.requested.has(ours.name))
        report.skip(place, `The policy ${quote(theirs.name)} is there twice. The first counts.`);
      else {
        const definition = { ...asNarrowAs(definitionIn(state, ours.name), ours), origins: [{ source, itself: true }] };
        this.requested.set(ours.name, { definition, source, place });
      }
    }
  }

  *changes(): Generator<Change> {
    const { run, requested } = this;
    const { state, report } = run;
    const count = report.counts.policies;
    const tried = requested.size > 0 ? this.tryOut(apply(state, run.names.creations)) : state;
    for (const [name, { source, place }] of requested) {
      const [old, next] = [definitionIn(state, name), definitionIn(tried, name) as PolicyDef];
      const isOwn = old?.origins?.every((origin) => origin.source === source);
      if (old && !isOwn && !isSameDefinition({ ...old, origins: undefined }, { ...next, origins: undefined })) {
        report.skip(place, `The policy ${quote(name)} is left out: a person or another source made one of that name.`);
        continue;
      }
      count.read++;
      if (!old) count.added++;
      const update = old && isOwn && updateOf(old, next);
      if (update && this.keeps(name, tried)) continue;
      if (!old) yield { op: 'policy.create', value: next };
      else if (update) yield { op: 'policy.update', name, ...update };
      if (update) report.warn(place, `The policy ${quote(name)} is changed to what the source says.`);
    }
    for (const { name, origins } of state.policies.byId.values()) {
      if (requested.has(name) || !origins?.every(({ source }) => run.completeSources.has(source)) || this.keeps(name))
        continue;
      count.removed++;
      yield { op: 'policy.delete', name };
    }
  }

  /** Whether a restriction stays as it is, because deleting it, or its version in `tried`, would restrict less. */
  private keeps(name: string, tried?: State): boolean {
    const { state, report, at, liftRestrictions } = this.run;
    const old = state.policies.byName.get(name);
    if (liftRestrictions || !old || !isRestriction(old, at) || (tried && restrictsAsMuch(old, state, tried, at)))
      return false;
    const restriction = restrictionName(old);
    const reason = tried
      ? `The source's version of ${restriction} restricts less.`
      : `The source no longer has ${restriction}.`;
    report.notes.push({ kind: 'kept', place: `policy ${quote(name)}`, reason });
    return true;
  }

  /** The state with the sources' policies. A policy that the state refuses is skipped. */
  private tryOut(state: State): State {
    for (;;) {
      const all = [...this.requested.values()];
      const changes = all.map(({ definition: value }): Change => {
        const old = definitionIn(state, value.name);
        return old
          ? { op: 'policy.update', name: value.name, value: patchFor(old, value) }
          : { op: 'policy.create', value };
      });
      try {
        return apply(state, changes);
      } catch (error) {
        for (const { path, message } of isRefusal(error) ? error.faults : []) {
          const faulty = all[Number(path[0])];
          if (faulty && this.requested.delete(faulty.definition.name))
            this.run.report.skip(faulty.place, `The policy ${quote(faulty.definition.name)} is left out. ${message}`);
        }
        if (this.requested.size === all.length) throw error;
      }
    }
  }
}
