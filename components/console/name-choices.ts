import { folded, searchWords } from '@/lib/model/names';
import { EVERY_OBJECT, isBuiltIn } from '@/lib/model/tagging';
import type { AnswerOf } from '@/lib/services/console';
import type { Ref } from '@/lib/services/refs';

/** One row of a search: a name that exists, the typed one that does not, or a caveat that cannot be chosen. */
interface Choice {
  readonly key: string;
  readonly ref?: Ref;
  readonly newName?: string;
  readonly caveat?: string;
}

interface Choices {
  /** Enter takes the first. */
  readonly choices: readonly Choice[];
  /** The one thing that has just the name that was typed. */
  readonly exact?: Ref;
}

interface Options {
  /** Those that are chosen already. */
  readonly hidden?: (ref: Ref) => boolean;
  readonly takesNew: boolean;
}

/** Whether each word that was typed starts a word of the name: `mor` does in `alice.moreau`, and `rob` not in `strobel`. */
function completes(typed: string, ref: Ref): boolean {
  const name = folded(isBuiltIn(ref) ? `${ref.name} ${EVERY_OBJECT}` : ref.name);
  const starts = [0, ...Array.from(name.matchAll(/[^\p{L}\p{N}]/gu)).flatMap(({ index }) => [index, index + 1])];
  return searchWords(typed).every((word) => starts.some((at) => name.startsWith(word, at)));
}

/** Puts a name first only if it is what was typed, or completes that. Any other has to be reached on purpose. */
export function choicesFor(answer: AnswerOf<'names'> | undefined, { hidden, takesNew }: Options): Choices {
  if (!answer) return { choices: [] };
  const typed = answer.q;
  const items = answer.items.filter((ref) => !hidden?.(ref));
  const rows = items.map((ref): Choice => ({ key: JSON.stringify([ref.kind, ref.name]), ref }));
  const isTyped = ({ name }: Ref): boolean => name === typed;
  const after = (caveat: string): Choices => ({ choices: [{ key: 'caveat', caveat }, ...rows] });

  const [exact, twin] = items.filter(isTyped);
  if (exact) return { choices: rows, exact: twin ? undefined : exact };
  if (answer.items.some(isTyped)) return after(`${typed} is chosen already.`);
  const fresh: Choice[] = takesNew && typed ? [{ key: 'new', newName: typed }] : [];
  const [best] = answer.items;
  if (best && best === items[0] && !answer.similar && completes(typed, best)) return { choices: [...rows, ...fresh] };
  if (fresh.length > 0 || rows.length === 0 || !typed) return { choices: [...fresh, ...rows] };
  return after(answer.similar ? 'No such name. Did you mean:' : `Names that contain “${typed}”:`);
}
