/** What the functions that PostgreSQL's views call may read. */
import { groupBy } from '../../model/maps';
import type { PostgresSession } from './session';

/** A view's query, or a function's body. */
export interface Reader {
  /** Relations, each with a column's number, or 0 for all of them. */
  readonly uses: readonly (readonly [oid: number, column: number])[];
  /** The oids of the functions that it calls. */
  readonly calls: readonly number[];
  /** Texts that it may run as queries, with the rights of the current user. */
  readonly queries?: readonly string[];
}

/** The columns of a `Reader`, for the object with this oid in this system catalog. An operator counts as its function. */
export const USED_BY = (catalog: string, oid: string): string => `
  (SELECT coalesce(json_agg(json_build_array(refobjid::int8, refobjsubid) ORDER BY refobjid), '[]') FROM pg_depend
    WHERE classid = '${catalog}'::regclass AND objid = ${oid} AND refclassid = 'pg_class'::regclass) AS uses,
  ARRAY(SELECT coalesce(oprcode::oid, refobjid) FROM pg_depend
      LEFT JOIN pg_operator o ON refclassid = 'pg_operator'::regclass AND o.oid = refobjid
    WHERE classid = '${catalog}'::regclass AND objid = ${oid}
      AND refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass)) AS calls`;

/** An extension's functions are taken to read none of the database's own tables. */
const FUNCTIONS = `
  SELECT p.oid, proname AS name, prosecdef AS "isDefiner", lanname AS language, prosrc AS source,
    md5(coalesce(prosqlbody::text, prosrc)) AS hash, ${USED_BY('pg_proc', 'p.oid')}
  FROM pg_proc p JOIN pg_language l ON l.oid = prolang
  WHERE p.oid >= 16384 AND NOT EXISTS (
    SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')`;

export interface Routine extends Reader {
  readonly oid: number;
  readonly name: string;
  readonly isDefiner: boolean;
  readonly language: string;
  readonly source: string;
  readonly hash: string;
}

interface Named {
  readonly oid: number;
  readonly name: string;
}

/** Finds the things whose name is among the words of a text, in any letter case. */
export function mentionFinder(things: readonly Named[]): (text: string) => number[] {
  const WORD = /[\p{L}\p{N}_$]+/gu;
  const byFirstWord = groupBy(things, ({ name }) => name.toLowerCase().match(WORD)?.[0] ?? '');
  return (text) => {
    const lower = text.toLowerCase();
    return [...new Set(['', ...(lower.match(WORD) ?? [])])]
      .flatMap((word) => byFirstWord.get(word) ?? [])
      .filter(({ name }) => lower.includes(name.toLowerCase().replaceAll('"', '""')))
      .map(({ oid }) => oid);
  };
}

/**
 * PostgreSQL does not record what a body in quotes uses. Such a function is taken to read the whole of each relation
 * that it names, and every table if it builds its queries as it runs.
 */
export async function readFunctions(
  session: PostgresSession,
  relations: readonly (Named & { readonly kind: string })[],
  views: readonly Reader[],
): Promise<Routine[]> {
  if (views.every(({ calls }) => calls.length === 0)) return [];
  const routines = await session.query<Routine>(FUNCTIONS);
  const [relationsIn, functionsIn] = [mentionFinder(relations), mentionFinder(routines)];
  const whole = (oid: number): [number, number] => [oid, 0];
  const tables = relations.filter(({ kind }) => kind !== 'v').map(({ oid }) => whole(oid));
  return routines.map((routine) => {
    const { language, source, uses, calls } = routine;
    const isStatic = ['sql', 'plpgsql', 'internal'].includes(language) && !/\bexecute\b|_to_xml|dblink/i.test(source);
    const named = [...uses.map(([oid]) => oid), ...relationsIn(source)];
    return { ...routine, uses: isStatic ? named.map(whole) : tables, calls: [...calls, ...functionsIn(source)] };
  });
}
