import fc from 'fast-check';
import { expect, it } from 'vitest';
import { anyOf, exactly, nameIn } from './patterns';

const name = fc.string({ unit: fc.constantFrom(...'ab.*+?|()[]{}^$\\ -\né😀😁'), minLength: 1, maxLength: 4 });

it('matches the names that it was given and no other, be they few or many', () => {
  fc.assert(
    fc.property(
      fc.array(name, { minLength: 1, maxLength: 60, size: 'max' }),
      fc.array(name, { minLength: 50 }),
      (names, others) => {
        const pattern = new RegExp(`^(?:${anyOf(names)})$`, 'u');
        const near = names.flatMap((text) => [
          `${text}a`,
          [...text].slice(1).join(''),
          [...text].slice(0, -1).join(''),
        ]);
        for (const text of [...names, ...others, ...near]) expect(pattern.test(text)).toBe(names.includes(text));
      },
    ),
    { seed: 1 },
  );
});

it('reads a name back from its pattern', () => {
  fc.assert(
    fc.property(name, (text) => nameIn(exactly(text)) === text),
    { seed: 1 },
  );
});
