const MOST_CHARACTERS = 2_000_000;

/** Remembers what `make` gives for each text, until the texts together grow long. Thousands of tables share a few. */
export function cachedByText<T>(make: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  let characters = 0;
  return (text) => {
    let made = known.get(text);
    if (made !== undefined) return made;
    if ((characters += text.length) > MOST_CHARACTERS) {
      known.clear();
      characters = text.length;
    }
    known.set(text, (made = make(text)));
    return made;
  };
}
