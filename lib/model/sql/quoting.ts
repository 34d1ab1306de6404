/** Apart from the printers, so that the browser can write simple SQL without loading them. */
import type { ColumnRef } from './tree';

/** Reads the same whatever `standard_conforming_strings` is. */
export function textLiteral(text: string): string {
  const literal = `'${text.replaceAll("'", "''")}'`;
  return text.includes('\\') ? `E${literal.replaceAll('\\', '\\\\')}` : literal;
}

export const identifier = ({ name, quoted }: ColumnRef): string => (quoted ? `"${name.replaceAll('"', '""')}"` : name);

/** A quoted text or name is matched whole, so that nothing inside it is taken for a call. */
const ATTRIBUTE_CALL = /(\bhas_attribute\s*\(\s*)('(?:[^']|'')*')|'[^']*'|"[^"]*"/gi;

/** The text with other names in its `has_attribute` calls, which are given by their old. */
export function withAttributesRenamed(sql: string, names: ReadonlyMap<string, string>): string {
  const literals = new Map([...names].map(([from, to]) => [textLiteral(from), textLiteral(to)]));
  return sql.replace(ATTRIBUTE_CALL, (whole, call?: string, name = '') =>
    call ? call + (literals.get(name) ?? name) : whole,
  );
}
