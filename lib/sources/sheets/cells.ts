import { quote } from '../../model/values';
import { actorOf } from '../datahub/urn';
import { trimmed } from './grid';
import type { SheetReader } from './reader';

const pieces = (text: string, separator: RegExp): string[] => text.split(separator).map(trimmed).filter(Boolean);

/** How people and exports write that there is nothing. `NA` is not among them: it is North America. */
export const isBlank = (cell: string): boolean => /^([-–—]*|n\/a|null|\\{1,2}N)$/i.test(cell);

/** The entries of `a; b`, `a, b`, `[a|b]` or `["a", "b"]`. */
export const listIn = (cell: string, separator = /[,;|\r\n]/): string[] =>
  pieces(cell.replace(/^\[(.*)\]$/s, '$1'), separator).map((entry) => entry.replace(/^(["'])(.+)\1$/, '$2'));

/** As `listIn`, but "Smith, John" and "CN=Sales,OU=Groups" are one name each. */
export function namesIn(sheet: SheetReader, cell: string): string[] {
  if (/^[\w.@-]+$/.test(cell)) return [cell];
  return listIn(cell.replace(/(["']),\s*\1/g, '$1;$1'), /[;|\r\n]/).flatMap((entry) => {
    const parts = pieces(entry, /,/);
    if (parts.length < 2) return parts;
    if (parts.every((part) => part.includes('='))) return entry;
    if (parts.length > 2 || !parts.every((part) => /^\p{Lu}[^@_]*$/u.test(part))) return parts;
    sheet.warnOnce(`${quote(entry)} is taken for one name. If it is two, put a semicolon between them.`);
    return entry;
  });
}

export interface Principal {
  readonly name: string;
  /** If the text says: `group:finance`, or an urn. */
  readonly kind?: 'user' | 'group';
}

export function principalOf(text: string): Principal {
  const actor = actorOf(text);
  if (actor) return actor;
  const [, kind, name] = /^(user|group):\s*(.+)$/i.exec(text) ?? [];
  return name ? { name, kind: kindOf(kind ?? '') } : { name: text };
}

export const kindOf = (cell: string): Principal['kind'] =>
  /^(user|person)$/i.test(cell) ? 'user' : /^(group|team)$/i.test(cell) ? 'group' : undefined;
