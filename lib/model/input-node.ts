import { Refusal, type Fault, type Path, type RefusalKind } from './faults';
import { LIMITS } from './limits';

interface FaultLog {
  readonly faults: Fault[];
  /** Paths, as JSON, whose value was invalid and has a placeholder. */
  readonly invalidPaths: Set<string>;
  /** The number of faults inside placeholders, which are not reported. */
  suppressed: number;
  kind?: RefusalKind;
}

const MOST_SUPPRESSED = 20 * LIMITS.faults;

/** A position in an input that is being checked. All the nodes of one input collect their faults together. */
export class InputNode {
  constructor(
    private readonly report: FaultLog = { faults: [], invalidPaths: new Set(), suppressed: 0 },
    private readonly parent?: InputNode,
    private readonly steps: Path = [],
  ) {}

  at(...steps: Path): InputNode {
    return new InputNode(this.report, this, steps);
  }

  get path(): Path {
    return [...(this.parent?.path ?? []), ...this.steps];
  }

  /** False for a placeholder, and inside one. A rule that joins two fields tests this on the other field. */
  get isValid(): boolean {
    const { invalidPaths } = this.report;
    if (invalidPaths.size === 0) return true;
    return (
      !invalidPaths.has('[]') && !this.path.some((_, i, path) => invalidPaths.has(JSON.stringify(path.slice(0, i + 1))))
    );
  }

  /** Marks the value here as a placeholder, so that its first fault causes no further ones. */
  markInvalid(): void {
    this.report.invalidPaths.add(JSON.stringify(this.path));
  }

  /** Returns undefined, so that a look-up can `return node.fault(...)`. */
  fault(message: string, kind: RefusalKind = 'invalid'): undefined {
    const { report } = this;
    if (!this.isValid && ++report.suppressed < MOST_SUPPRESSED) return;
    if (report.faults.length === LIMITS.faults || report.suppressed >= MOST_SUPPRESSED) {
      const last = `There are more faults: the search stopped after ${report.faults.length}.`;
      throw new Refusal('invalid', [...report.faults, { message: last, path: [] }]);
    }
    report.faults.push({ message, path: this.path });
    report.kind = (report.kind ?? kind) === kind ? kind : 'invalid';
  }

  /** The faults of the whole input. */
  get faults(): readonly Fault[] {
    return this.report.faults;
  }

  refuseIfFaulty(): void {
    if (this.report.kind) throw new Refusal(this.report.kind, this.report.faults);
  }
}
