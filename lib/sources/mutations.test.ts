import fc from 'fast-check';
import { expect, it } from 'vitest';
import { stateOf } from '../../test/load';
import { dataset, importJson } from '../../test/metadata';
import { DATAHUB, DBT, PARTIAL } from '../../test/sound-files';
import { exportBundle } from '../model/export';
import { isRefusal } from '../model/faults';
import { emptyState } from '../model/state';

const ODD = [
  ...[undefined, null, true, 0, -1.5, [], [null], [[]], {}, { string: 'x' }, JSON.parse('{"__proto__":{"a":1}}')],
  ...[
    '',
    ' ',
    '.',
    '=',
    '/',
    '`',
    '%',
    '\0',
    '\ud800',
    'x'.repeat(900),
    '__proto__',
    'constructor',
    'a.b:c`d',
    'OWNER',
    'system_all',
  ],
  ...[
    'urn:li:tag:=',
    'urn:li:tag:dbt:',
    'urn:li:container:db',
    'urn:li:corpuser: ',
    'urn:li:dataset:(,,)',
    dataset('.'),
    dataset('/', 's3'),
  ],
];

/** Each value inside, with what holds it. */
const slotsIn = (holder): [object, string][] =>
  typeof holder === 'object' && holder !== null
    ? Object.keys(holder).flatMap((key): [object, string][] => [[holder, key], ...slotsIn(holder[key])])
    : [];

const mutations = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.constantFrom('odd', 'odd', 'other', 'cut', 'rename')), {
  minLength: 1,
  maxLength: 4,
});

it.each([
  ['DataHub', [DATAHUB]],
  ['partial DataHub', [PARTIAL]],
  ['dbt', DBT],
])(
  '%s files, spoiled at random, give a bundle that loads or a refusal that names the file',

  async (_, files) => {
    let loaded = 0;
    const property = fc.asyncProperty(mutations, async (steps) => {
      const values = JSON.parse(JSON.stringify(files));
      for (const [where, which, how] of steps) {
        const slots = values.flatMap(slotsIn);
        const [[holder, key], [other, otherKey]] = [slots[where % slots.length], slots[which % slots.length]];
        const [old, odd] = [holder[key], structuredClone(ODD[which % ODD.length])];
        if (how === 'rename')
          Object.defineProperty(holder, typeof odd === 'string' ? odd : 'x', {
            value: old,
            enumerable: true,
            writable: true,
          });
        else if (how === 'other') holder[key] = structuredClone(other[otherKey]);
        else holder[key] = how === 'cut' && typeof old === 'string' ? old.slice(0, which % (old.length + 1)) : odd;
      }
      const result = await importJson(emptyState('m'), values).catch((error) => {
        if (!isRefusal(error) || !error.faults.every(({ file }) => file)) throw error;
      });
      if (!result) return;
      expect(result.notes.filter(({ place, reason }) => !place.includes('.json') || !reason)).toEqual([]);
      expect((await importJson(await stateOf(exportBundle(result.state)), values)).changes).toEqual([]);
      loaded++;
    });
    await fc.assert(property, { seed: 7, numRuns: 200, examples: [[[[0, 0, 'odd']]]] });
    expect(loaded).toBeGreaterThan(150);
  },
);
