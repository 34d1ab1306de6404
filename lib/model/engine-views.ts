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

/** What must be known of an engine to work out the access that it should give. */
export interface Survey {
  /** The names that can sign in. Absent where any name can, as in Trino. */
  readonly logins?: ReadonlySet<string>;
  /** Superusers and the target's own login. A user has one of these only if someone pairs them. */
  readonly privileged: ReadonlySet<string>;
  /** All but our own masking views. */
  readonly views: readonly EngineView[];
  /** Every table and view, if a view reads any. */
  readonly relations?: readonly EngineRelation[];
}
