/** A table as one person would get it, on made-up rows. */
import { actionOn, engineOf, explain, type Person, requireObject, requirePerson } from '../../../engine';
import { remember } from '../../../model/maps';
import { nodesIn } from '../../../model/sql/tree';
import { readActionOf } from '../../../model/vocabulary';
import { visibleValuesOf } from '../../people/attributes';
import { type Context, view } from '../../view';
import { explained, requireExplainable } from '../simulator';
import { chosenRows, sampleColumn, triedRows, valueAt, type ValuesOf } from './rows';
import { type MadeColumn, SampleRunner } from './run';
import { type FilterProblem, reads, type SeenColumn, type SeenTable, seenTable } from './table';
import { testsIn } from './trees';
import type { Value } from './values';

const SHOWN_COLUMNS = 12;

export interface SampleRows {
  readonly columns: readonly {
    readonly name: string;
    readonly masked: boolean;
    readonly filtered: boolean;
    /** Why its mask cannot be run on these rows, as a clause. */
    readonly problem?: string;
  }[];
  readonly rows: readonly {
    /** `stored` is the value before its mask. */
    readonly cells: readonly { readonly stored: Value; readonly seen: Value }[];
    /** The policies whose filters it fails. Empty: the person gets it. */
    readonly removedBy: readonly string[];
  }[];
  /** How many of the columns that the person gets are left out here. */
  readonly more: number;
  /** A filter that cannot be run on these rows. There are then no rows. */
  readonly problem?: FilterProblem;
}

/** Values that the person lacks come only from those that the caller may see anyway. */
function attributesFor(context: Context, person: Person): ValuesOf {
  const known = new Map<string, ReturnType<ValuesOf>>();
  return (attribute) =>
    remember(known, attribute, () => {
      const own = new Set(person.valuesOf(attribute));
      return { own: [...own], lacked: visibleValuesOf(context, attribute).filter((value) => !own.has(value)) };
    });
}

/** The one that was asked about, then those that a rule bears on, then the others. A wide table scrolls. */
function columnsToShow(visible: readonly SeenColumn[], asked: string | undefined): SeenColumn[] {
  const rank = ({ name, filtered, mask }: SeenColumn): number => (name === asked ? 0 : filtered ? 1 : mask ? 2 : 3);
  return visible.toSorted((a, b) => rank(a) - rank(b)).slice(0, SHOWN_COLUMNS);
}

const refused = (problem: FilterProblem): SampleRows => ({ columns: [], rows: [], more: 0, problem });

async function sampleOf(
  context: Context,
  { columns, clauses }: SeenTable,
  { person, at, column }: { person: Person; at: number; column: string | undefined },
): Promise<SampleRows> {
  const visible = columns.filter(({ hidden }) => !hidden);
  const chosen = columnsToShow(visible, column);
  const filters = clauses.map(({ tree }) => tree);
  const trees = [...filters, ...chosen.flatMap(({ mask }) => (typeof mask === 'object' ? mask : []))];
  const [nodes, tests] = [trees.flatMap(nodesIn), trees.flatMap(testsIn)];
  const valuesOf = attributesFor(context, person);
  const made = columns
    .filter((each) => chosen.includes(each) || reads(nodes, each))
    .map((each, place): MadeColumn => {
      const own = tests.filter((test) => reads(test, each));
      return { ...each, ...sampleColumn(each, own, valuesOf, { at, place }) };
    });
  const runner = new SampleRunner(context.requester.store, person);

  const filtered = made.filter((each) => each.filtered);
  const tried = triedRows(filtered);
  const removedBy = tried.map((): string[] => []);
  for (const [place, result] of (await runner.filters(filters, filtered, tried)).entries()) {
    const policies = clauses[place]?.policies ?? [];
    if ('error' in result) return refused({ policies, cause: result.error });
    result.values.forEach((passes, row) => passes === 'true' || removedBy[row]?.push(...policies));
  }
  const rows = chosenRows(tried.map((values, row) => ({ values, removedBy: removedBy[row] ?? [] })));
  const stored = rows.map(({ values }, row) =>
    made.map((each) => (each.filtered ? (values[filtered.indexOf(each)] ?? null) : valueAt(each, row))),
  );

  const shown = chosen.flatMap(({ alias }) => made.filter((each) => each.alias === alias));
  const masked = shown.filter(({ mask }) => mask);
  const results = await runner.masks(masked, made, stored);
  return {
    columns: shown.map((each) => {
      const result = results[masked.indexOf(each)];
      const problem = result && 'error' in result ? result.error : each.misfit;
      return { name: each.name, masked: !!result, filtered: each.filtered, problem };
    }),
    rows: rows.map(({ removedBy }, row) => ({
      removedBy,
      cells: shown.map((each) => {
        const [value = null, result] = [stored[row]?.[made.indexOf(each)], results[masked.indexOf(each)]];
        return { stored: value, seen: !result ? value : 'values' in result ? (result.values[row] ?? null) : null };
      }),
    })),
    more: visible.length - shown.length,
  };
}

/** `null` where there are no rows to show: the read is refused, or the person gets no known column. */
export const sampleRows = view(
  'members',
  explained.omit({ page: true, missPage: true }),
  async (context, { user, object, action, at = context.now, activeRoles }): Promise<SampleRows | null> => {
    const { state } = context;
    requireExplainable(context, user, object);
    const engine = engineOf(state);
    const located = requireObject(engine, object);
    const [leaf, read] = [located.object, actionOn(located, action)];
    if (read !== readActionOf(leaf.type)) return null;
    const { allowed, explanation } = explain(state, { user, object: leaf.fullName, action: read, at, activeRoles });
    if (!allowed) return null;
    const person = requirePerson(engine, user);
    const table = seenTable(state, leaf, explanation, { user: person.user.name, at });
    if (table.columns.every(({ hidden }) => hidden)) return null;
    if (table.misfit) return refused(table.misfit);
    return sampleOf(context, table, { person, at, column: located.column?.name });
  },
);
