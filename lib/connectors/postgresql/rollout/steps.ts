import type { Owned, PgRelation } from './installed';

/**
 * A part of a rollout that can fail while the rest goes out: the grants on a relation or schema, a table's policies
 * or a view's definition, the masking view of a table, a role's members, people's attribute values, or the dropping of
 * something of ours.
 */
export type RolloutPart = `${'grants' | 'definition' | 'view'} ${number}` | `${'role' | 'drop'} ${string}` | 'values';

export interface RolloutStep {
  readonly sql: string;
  /** The parts that are given up if the step fails. With none, the whole rollout fails. */
  readonly parts: readonly RolloutPart[];
}

export const stepsOf = (statements: readonly string[], ...parts: readonly RolloutPart[]): RolloutStep[] =>
  statements.map((sql) => ({ sql, parts }));

/** The parts that the database has refused in this rollout, each with sentences that say why. */
export class FailedParts {
  private readonly causes = new Map<RolloutPart, string>();

  /** Returns whether any of the parts is newly failed. */
  add(parts: readonly RolloutPart[], cause: string): boolean {
    const added = parts.filter((part) => !this.causes.has(part));
    for (const part of added) this.causes.set(part, cause);
    return added.length > 0;
  }

  causeOf(...parts: readonly RolloutPart[]): string | undefined {
    if (this.causes.size === 0) return undefined;
    return parts.map((part) => this.causes.get(part)).find((cause) => cause !== undefined);
  }

  /** Why an object's grants, and so anything else about it, cannot be changed. */
  ofGrants({ oid, obstacle }: Owned): string | undefined {
    return obstacle ?? this.causeOf(`grants ${oid}`);
  }

  /** Why a table's policies, or a view's definition, cannot be changed. */
  ofDefinition(relation: PgRelation): string | undefined {
    return this.ofGrants(relation) ?? this.causeOf(`definition ${relation.oid}`);
  }

  /** Why a masking view cannot be made, changed or dropped. `table` is given if the view is wanted. */
  ofView(table: PgRelation | undefined, view: PgRelation | undefined): string | undefined {
    return (view && this.ofDefinition(view)) ?? (table && this.causeOf(`view ${table.oid}`, `grants ${table.oid}`));
  }
}
