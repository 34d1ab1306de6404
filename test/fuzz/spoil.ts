/** Ways to spoil a sound input at random. */
import fc from 'fast-check';

/** What means something to one parser or another. */
const PIECES = [
  ...'.:`,;|"\'=/\\%#&*!?-+<>()[]{}@$~ \t\n\r',
  ...[
    '',
    '\0',
    '\x1b',
    '\u00a0',
    '\u0301',
    '\u200b',
    '\u2028',
    '\ufeff',
    '\ud800',
    'İ',
    'ß',
    '😀',
    'a',
    'A',
    '0',
    'x.',
  ],
  ...['__proto__', 'constructor', 'system_all', 'OWNER', 'null', 'true', '1e999', '-0', '.nan', '99999999999', '%ff'],
  ...['- ', ': ', '? ', '&a ', '*a', '<<: *a', '!!binary ', '!!set ', '!x ', '|\n', '---\n', '%YAML 1.1\n---\n'],
  ...[
    '--',
    '/*',
    '$$',
    "E'\\",
    'U&"',
    '::',
    '||',
    ' NOT ',
    ' AND ',
    'sep=',
    '""',
    '#N/A',
    '&amp;',
    '&#0;',
    '<![CDATA[',
  ],
  ...['urn:li:', 'urn:li:tag:', 'group:', '[version=2.0].', 'effectiveTags.', '.values'],
];

const ODD_VALUES = [null, true, 0, -1.5, 1e21, '', [], [null], [[]], {}, JSON.parse('{"__proto__":{"a":1}}')];

const position = fc.noBias(fc.nat(2 ** 24));
const piece = fc.constantFrom(...PIECES);

export const soup = (words: string[] = [], separator = '') =>
  fc.array(fc.oneof(piece, fc.constantFrom('a', ...words)), { maxLength: 12 }).map((parts) => parts.join(separator));

/** `pump` repeats a few characters, which is what makes a pattern backtrack or a loop quadratic. */
export const edits = (longestPump: number) =>
  fc.array(
    fc.record({
      how: fc.constantFrom('insert', 'insert', 'replace', 'replace', 'delete', 'copy', 'cut', 'pump', 'pumpPiece'),
      at: position,
      other: position,
      piece,
      times: fc.noBias(fc.constantFrom(2, 70, 900, longestPump)),
    }),
    { minLength: 1, maxLength: 3 },
  );

function editText(text, { how, at, other, piece, times }) {
  const [start, from, width] = [at % (text.length + 1), other % (text.length + 1), 1 + (other % 8)];
  const splice = (removed, added) => text.slice(0, start) + added + text.slice(start + removed);
  const pumped = (unit) => splice(0, unit.repeat(Math.ceil(times / (unit.length || 1))));
  if (how === 'insert') return splice(0, piece);
  if (how === 'replace') return splice(width, piece);
  if (how === 'delete') return splice(width, '');
  if (how === 'copy') return splice(0, text.slice(from, from + (at % 80)));
  if (how === 'cut') return text.slice(0, start);
  return pumped(how === 'pump' ? text.slice(start, start + width) : piece);
}

export const spoilText = (text: string, list) => list.reduce(editText, text);

export const spoilBytes = (bytes: Buffer, list) => Buffer.from(spoilText(bytes.toString('latin1'), list), 'latin1');

const slotsIn = (holder) =>
  typeof holder === 'object' && holder !== null
    ? Object.keys(holder).flatMap((key) => [[holder, key], ...slotsIn(holder[key])])
    : [];

/** Spoils texts and swaps values inside JSON, which stays JSON and so gets past the syntax. */
export function spoilValue(sound, list) {
  const value = JSON.parse(JSON.stringify(sound));
  for (const edit of list) {
    const slots = slotsIn(value);
    if (slots.length === 0) break;
    const [[holder, key], [donor, donorKey]] = [slots[edit.at % slots.length], slots[edit.other % slots.length]];
    const old = holder[key];
    if (edit.how === 'copy') holder[key] = structuredClone(donor[donorKey]);
    else if (edit.how === 'delete') delete holder[key];
    else if (typeof old === 'string' && edit.how !== 'replace') holder[key] = editText(old, edit);
    else if (Array.isArray(old) && edit.how === 'pump')
      holder[key] = Array(Math.ceil(edit.times / JSON.stringify(old).length))
        .fill(old)
        .flat();
    else holder[key] = structuredClone(ODD_VALUES[edit.other % ODD_VALUES.length]);
  }
  return value;
}
