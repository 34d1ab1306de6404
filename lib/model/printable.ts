export const unicodeEscape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** The characters that a terminal would obey or reorder by. */
export const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Spells out those characters. JSON stays the same JSON. */
export const printable = (line: string): string => line.replace(UNPRINTABLE, unicodeEscape);
