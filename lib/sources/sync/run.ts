import type { Sourced, State } from '../../model/state';
import { Names } from './names';
import type { Report } from './report';
import { Tagging } from './tagging';

/** What all the parts of one sync share. */
export class Run {
  readonly names: Names;
  readonly tagging: Tagging;

  constructor(
    readonly state: State,
    readonly report: Report,
    /** The sources that say all they give, and so take back the rest. */
    readonly renewed: ReadonlySet<string>,
  ) {
    this.names = new Names(state, report);
    this.tagging = new Tagging(state, this.names, report);
  }

  /** Whether one of those gave some of this. */
  gave({ origins }: Sourced): boolean {
    return origins?.some(({ source }) => this.renewed.has(source)) ?? false;
  }
}
