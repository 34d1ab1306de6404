/** A table or a view, by the engine's own unquoted names. */
export interface EngineRelation {
  /** Absent: the catalog, or database, that was asked. */
  readonly catalog?: string;
  readonly schema: string;
  readonly name: string;
  /** Where the engine has ids. */
  readonly engineId?: string;
}

export interface EngineSource extends EngineRelation {
  /** Absent: all of them. */
  readonly columns?: readonly string[];
  /** The `engineId`s of those columns. */
  readonly columnIds?: readonly string[];
  /** A partition, or a child by `INHERITS`. Its parents are sources too, and stand for it where the catalog lacks it. */
  readonly isChild?: boolean;
}

/** A view or a materialized view, as its engine has it. */
export interface EngineView extends EngineRelation {
  /** What it reads with rights other than its reader's. It lists too much where that cannot be told exactly. */
  readonly reads: readonly EngineSource[];
  /** Changes when the definition does. */
  readonly definitionHash: string;
}
