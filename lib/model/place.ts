import { Refusal, type Fault, type Path, type RefusalKind } from './faults';
import { LIMITS } from './limits';

interface Report {
  readonly faults: Fault[];
  /** Paths, as JSON, whose value was unusable and has a stand-in. */
  readonly spoiled: Set<string>;
  /** Faults inside stand-ins, which are not told. */
  echoes: number;
  kind?: RefusalKind;
}

const MOST_ECHOES = 20 * LIMITS.faults;

/** A position in an input that is being checked. All the places of one input collect their faults together. */
export class Place {
  constructor(
    private readonly report: Report = { faults: [], spoiled: new Set(), echoes: 0 },
    private readonly parent?: Place,
    private readonly steps: Path = [],
  ) {}

  at(...steps: Path): Place {
    return new Place(this.report, this, steps);
  }

  get path(): Path {
    return [...(this.parent?.path ?? []), ...this.steps];
  }

  /** False for a stand-in, and inside one. A rule that joins two fields asks this of the other field. */
  get sound(): boolean {
    const { spoiled } = this.report;
    if (spoiled.size === 0) return true;
    return !spoiled.has('[]') && !this.path.some((_, i, path) => spoiled.has(JSON.stringify(path.slice(0, i + 1))));
  }

  /** Marks the value here as a stand-in, so that its first fault has no echoes. */
  spoil(): void {
    this.report.spoiled.add(JSON.stringify(this.path));
  }

  /** Returns nothing, so that a look-up can `return place.fault(...)`. */
  fault(message: string, kind: RefusalKind = 'invalid'): undefined {
    const { report } = this;
    if (!this.sound && ++report.echoes < MOST_ECHOES) return;
    if (report.faults.length === LIMITS.faults || report.echoes >= MOST_ECHOES) {
      const last = `There are more faults: the search stopped after ${report.faults.length}.`;
      throw new Refusal('invalid', [...report.faults, { message: last, path: [] }]);
    }
    report.faults.push({ message, path: this.path });
    report.kind = (report.kind ?? kind) === kind ? kind : 'invalid';
  }

  /** Anywhere in the input. */
  get anyFault(): boolean {
    return this.report.kind !== undefined;
  }

  refuseIfFaulty(): void {
    if (this.report.kind) throw new Refusal(this.report.kind, this.report.faults);
  }
}
