import type { NoteCounts } from '../model/import-notes';
import type { SheetDescription, SheetMapping } from '../model/sheet-mapping';
import type { SyncResult } from './sync/result';

/** What an import says of itself, beside its changes. */
export type ImportReport = Omit<SyncResult, 'changes'>;

/** What the server is doing for an import in the console. */
export type ImportStage = 'reading' | 'comparing' | 'checking';

export interface DescribedSheets {
  readonly sheets: readonly SheetDescription[];
  /** The mapping under which the sheets are described. */
  readonly mapping: SheetMapping;
}

export interface ImportSummary extends Pick<SyncResult, 'sources' | 'counts'> {
  readonly notes: NoteCounts;
  readonly mapping: SheetMapping;
  readonly gone: number;
  /** How many of the missing objects can be dropped. */
  readonly droppable: number;
  /** How many more can be dropped if restrictions are lifted. */
  readonly restricted?: number;
  /** What each of the choices removes. `counts` includes that of the one that is made. */
  readonly dropped?: SyncResult['counts'];
  readonly lifted?: SyncResult['counts'];
  readonly droppedAndLifted?: SyncResult['counts'];
}

export interface ImportChoices {
  /** The import's draft drops what has gone. */
  readonly drops: boolean;
  /** It removes what is otherwise kept because that lifts a restriction. */
  readonly lifts: boolean;
}

/** An import in the console. */
export interface ImportHead extends ImportChoices {
  readonly id: number;
  readonly name: string;
  readonly author: string;
  readonly at: number;
  readonly summary: ImportSummary;
  /** `unchanged`: it found nothing to change, and so has no draft. */
  readonly status: 'unchanged' | 'draft' | 'applied' | 'discarded';
  readonly draft?: number;
  readonly appliedAs?: number;
  readonly mayChange: boolean;
}
