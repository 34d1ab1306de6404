/** Apart from the printers, so that the browser can write simple SQL without loading them. */
import type { ColumnRef } from './tree';

/** Reads the same whatever `standard_conforming_strings` is. */
export function textLiteral(text: string): string {
  const literal = `'${text.replaceAll("'", "''")}'`;
  return text.includes('\\') ? `E${literal.replaceAll('\\', '\\\\')}` : literal;
}

export const identifier = ({ name, quoted }: ColumnRef): string => (quoted ? `"${name.replaceAll('"', '""')}"` : name);
