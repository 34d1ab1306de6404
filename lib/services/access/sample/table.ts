/** What an explained read does to a table, as expressions that need nothing but a row. */
import type { ColumnOutcome, Explanation, Step } from '../../../engine';
import { groupBy } from '../../../model/maps';
import { isValue } from '../../../model/sql/expression';
import { columnsTagged, refersTo } from '../../../model/sql/expression';
import { misfitOf } from '../../../model/sql/misfit';
import { type Expression, nodesIn, rewritten, type Sql } from '../../../model/sql/tree';
import type { Column, DataObject, State } from '../../../model/state';
import { sqlOf } from '../../../model/subjects';
import { distinct } from '../../../model/values';
import type { NamedMask } from '../../../model/vocabulary';
import { timeText } from './values';

export interface SeenColumn extends Pick<Column, 'name' | 'dataType'> {
  /** Its name in the expressions, so that no name from the catalog reaches a query. */
  readonly alias: string;
  readonly hidden: boolean;
  readonly filtered: boolean;
  readonly mask?: NamedMask | Sql;
  /** Why its mask does not fit the columns' types, as a clause. */
  readonly misfit?: string;
}

export interface FilterProblem {
  readonly policies: readonly string[];
  /** A clause. */
  readonly cause: string;
}

export interface SeenTable {
  readonly columns: readonly SeenColumn[];
  /** A row must pass each. One with several policies is a dimension. */
  readonly clauses: readonly { readonly policies: readonly string[]; readonly tree: Sql }[];
  /** A filter that does not fit the columns' types. */
  readonly misfit?: FilterProblem;
}

export const reads = (nodes: readonly Sql[], { alias }: Pick<SeenColumn, 'alias'>): boolean =>
  nodes.some((node) => node.kind === 'column' && node.name === alias);

const aliasOf = (place: number): string => `c${place}`;

const columnAt = (place: number): Sql =>
  place < 0 ? { kind: 'null' } : { kind: 'column', name: aliasOf(place), quoted: false };

/** The explanation must be of an allowed read of the whole leaf. */
export function seenTable(
  state: State,
  leaf: DataObject,
  { steps, columns: outcomes }: Explanation,
  { user, at }: { user: string; at: number },
): SeenTable {
  const expressionOf = ({ policy = '' }: Step): Expression | undefined => {
    const found = state.policies.byName.get(policy);
    return found && found.type !== 'custom' ? sqlOf(found) : undefined;
  };
  const filters = steps.filter(({ part }) => part === 'ADDS' || part === 'REQUIRED');
  // A leaf that lists no columns is taken to have those that its filters name.
  const named = distinct(filters.flatMap((step) => expressionOf(step)?.columns ?? []).map(({ name }) => name));
  const columns: readonly Column[] = leaf.columns.length > 0 ? leaf.columns : named.map((name) => ({ name, tags: [] }));

  const treeOf = (step: Step, masked?: number): Sql => {
    const { tree = { kind: 'null' }, tags = [] } = expressionOf(step) ?? {};
    return rewritten(tree, (node) => {
      switch (node.kind) {
        case 'column':
          return columnAt(
            masked !== undefined && isValue(node) ? masked : columns.findIndex((each) => refersTo(node, each)),
          );
        case 'taggedColumn': {
          const [tagged] = columnsTagged(columns, tags.find(({ name }) => name === node.tag)?.id ?? -1);
          return columnAt(columns.findIndex((each) => each === tagged));
        }
        case 'current_user':
          return { kind: 'text', value: user };
        case 'current_date':
          return { kind: 'date', value: timeText(at, 'date') };
        case 'now':
          return { kind: 'timestamp', value: timeText(at, 'timestamp') };
        default:
          return undefined;
      }
    });
  };
  const misfitIn = (step: Step, masked?: Column): string | undefined => {
    const expression = expressionOf(step);
    return expression && misfitOf(expression, columns, masked);
  };
  const maskOf = ({ mask, steps }: ColumnOutcome, place: number): Pick<SeenColumn, 'mask' | 'misfit'> => {
    if (typeof mask !== 'object') return { mask };
    const step = steps.find(({ effect, status }) => effect === 'MASK' && status === 'COUNTED');
    const misfit = step && misfitIn(step, columns[place]);
    return { mask: step && !misfit ? treeOf(step, place) : 'NULLIFY', misfit };
  };

  const clauses = [...groupBy(filters, (step) => (step.part === 'ADDS' ? step.dimension : step)).values()].map(
    (some): SeenTable['clauses'][number] => ({
      policies: some.flatMap(({ policy }) => policy ?? []),
      tree: { kind: 'or', operands: some.map((step) => treeOf(step)) },
    }),
  );
  const read = clauses.flatMap(({ tree }) => nodesIn(tree)).filter(({ kind }) => kind === 'column');
  return {
    clauses,
    misfit: filters.flatMap((step) => {
      const cause = misfitIn(step);
      return cause === undefined ? [] : { policies: [step.policy ?? ''], cause };
    })[0],
    columns: columns.map(({ name, dataType }, place) => {
      const [alias, outcome] = [aliasOf(place), outcomes[place]];
      const mask = outcome && maskOf(outcome, place);
      return {
        name,
        dataType,
        alias,
        ...mask,
        hidden: outcome?.outcome === 'HIDDEN',
        filtered: reads(read, { alias }),
      };
    }),
  };
}
