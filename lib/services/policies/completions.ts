/** The names that the SQL of a filter or a mask can use. */
import { z } from 'zod';
import type { Covered, Task } from '../../engine';
import { runInSlices } from '../../changes/slices';
import { IdentityCache, remember } from '../../model/maps';
import { byText } from '../../model/names';
import { columnNamed, sqlOfColumn } from '../../model/row-conditions';
import { textLiteral } from '../../model/sql/print';
import { numberText } from '../../model/values';
import { SQL_FUNCTIONS } from '../../model/sql/functions';
import type { Id } from '../../model/state';
import { searchText } from '../paging';
import { attributes } from '../people/attributes';
import { ask, type Context, view } from '../view';
import { type Place, place, tablesNear } from './place';

/** A `word` is a column or a function. */
const wanted = z.object({ of: z.enum(['word', 'column', 'attribute', 'tag']), q: searchText });
export type Wanted = z.output<typeof wanted>;

export interface Completion {
  readonly name: string;
  /** What goes into the text. A function's ends with its opening bracket. */
  readonly sql: string;
  readonly note: string;
  /** A function with its arguments. */
  readonly signature?: string;
}

const SHOWN = 8;
const VALUES_SHOWN = 4;

interface Columns {
  tables: number;
  /** For each name, the tables that have such a column, and its type in the first. */
  readonly named: Map<string, { tables: number; dataType?: string }>;
  /** For each tag, the tables in which a column has it. */
  readonly tagged: Map<Id, number>;
}

function* columnsOf(covered: readonly Covered[]): Task<Columns> {
  const found: Columns = { tables: 0, named: new Map(), tagged: new Map() };
  for (const { object } of covered) {
    if (object.columns.length === 0) continue;
    for (const { name, dataType } of object.columns)
      remember(found.named, name, () => ({ tables: 0, dataType })).tables++;
    for (const id of new Set(object.columns.flatMap(({ tags }) => tags.map(({ tag }) => tag))))
      found.tagged.set(id, (found.tagged.get(id) ?? 0) + 1);
    if (++found.tables % 500 === 0) yield;
  }
  return found;
}

const counted = new IdentityCache<Promise<Columns>>();

const WORDS = SQL_FUNCTIONS.map(({ name, signature, help }): Completion => ({
  name,
  sql: signature === name || signature.endsWith('()') ? signature : `${name}(`,
  note: help,
  signature,
}));
const VALUE: Completion = { name: 'value', sql: 'value', note: 'the masked column’s own value' };

/** The likeliest come first. */
async function candidates(
  context: Context,
  { of, q }: Wanted,
  at: Place,
): Promise<{ all: Completion[]; unread: number }> {
  if (of === 'attribute') {
    const { items, total } = await ask(context, attributes, { q, size: SHOWN });
    const all = items.map(({ name, values }) => ({
      name,
      sql: textLiteral(name),
      note: `${values.items.slice(0, VALUES_SHOWN).join(', ')}${values.total > VALUES_SHOWN ? ', …' : ''}`,
    }));
    return { all, unread: total - items.length };
  }
  const covered = await tablesNear(context.state, at);
  const { tables, named, tagged } = await counted.get([covered], () => runInSlices(columnsOf(covered)));
  const share = (some: number): string =>
    tables === 1 ? 'in the one table' : `in ${numberText(some)} of ${numberText(tables)} tables`;
  const commonest = <T extends { name: string; tables: number }>(some: T[]): T[] =>
    some.filter(({ name }) => holds(name, q)).sort((a, b) => b.tables - a.tables || byText(a.name, b.name));
  if (of === 'tag') {
    const tags = Array.from(context.state.tags.byId.values(), ({ id, name }) => ({
      name,
      tables: tagged.get(id) ?? 0,
    }));
    const all = commonest(tags).map(({ name, tables: some }) => ({
      name,
      sql: textLiteral(name),
      note: some > 0 ? `on a column ${share(some)}` : 'on no column of these tables',
    }));
    return { all, unread: 0 };
  }
  const columns = commonest(Array.from(named, ([name, found]) => ({ name, ...found }))).map((column) => ({
    name: column.name,
    sql: sqlOfColumn(columnNamed(column.name)),
    note: `${column.dataType ?? 'column'}, ${share(column.tables)}`,
  }));
  if (of === 'column') return { all: columns, unread: 0 };
  const all =
    at.kind === 'MASK' ? [VALUE, ...WORDS, ...columns.filter(({ sql }) => sql !== VALUE.sql)] : [...columns, ...WORDS];
  return { all: all.filter(({ name }) => holds(name, q)), unread: 0 };
}

/** A name fits from its start, or from the start of one of its words, so that `or` does not offer `floor`. */
function holds(name: string, q: string): boolean {
  const [text, start] = [name.toLowerCase(), q.toLowerCase()];
  return text.startsWith(start) || text.includes(`_${start}`) || text.includes(` ${start}`);
}

/** The names that fit what is typed: the very name, then those that start with it, then the rest. */
export const sqlCompletions = view('members', wanted.extend({ place }), async (context, { of, q, place: at }) => {
  const { all, unread } = await candidates(context, { of, q }, at);
  const start = q.toLowerCase();
  const rankOf = (name: string): number => (name === start ? 0 : name.startsWith(start) ? 1 : 2);
  const ranked = [0, 1, 2].flatMap((rank) => all.filter(({ name }) => rankOf(name.toLowerCase()) === rank));
  return { of, q, items: ranked.slice(0, SHOWN), more: Math.max(0, all.length - SHOWN) + unread };
});
