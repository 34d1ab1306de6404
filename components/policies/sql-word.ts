import type { Wanted } from '@/lib/services/policies/completions';

/** What is being typed at the caret, and the stretch of text that a completion replaces. */
export interface SqlWord extends Wanted {
  readonly from: number;
  readonly to: number;
}

/** A text, a quoted name or a word. The closing quote may be missing. */
const TOKEN = /'(?:[^']|'')*'?|"(?:[^"]|"")*"?|[\p{L}\p{N}_]+/gu;

function argumentAfter(before: string): 'attribute' | 'tag' | undefined {
  const name = /\b(has_attribute|column_tagged)\s*\(\s*$/i.exec(before)?.[1]?.toLowerCase();
  return name === undefined ? undefined : name === 'has_attribute' ? 'attribute' : 'tag';
}

/** Nothing inside a number or an ordinary text, or straight after a closing quote. */
export function wordAt(text: string, caret: number): SqlWord | undefined {
  const token = [...text.slice(0, caret).matchAll(TOKEN)].at(-1);
  const typed = token && token.index + token[0].length === caret ? token[0] : '';
  const from = caret - typed.length;
  const [mark = ''] = typed;
  const argument = argumentAfter(text.slice(0, from));
  const rest = text.slice(caret);
  if (mark !== "'" && mark !== '"') {
    const to = caret + (typed ? (/^[\p{L}\p{N}_]*/u.exec(rest)?.[0].length ?? 0) : 0);
    return /^\d/.test(typed) ? undefined : { of: argument ?? 'word', q: typed, from, to };
  }
  const of = mark === '"' ? 'column' : argument;
  const isClosed = typed.split(mark).length % 2 === 1;
  if (!of || isClosed) return undefined;
  // A quote further on closes this one only if no punctuation lies between them.
  const to = caret + (new RegExp(`^[^,()=<>'"]*${mark}`).exec(rest)?.[0].length ?? 0);
  return { of, q: typed.slice(1).replaceAll(mark + mark, mark), from, to };
}
