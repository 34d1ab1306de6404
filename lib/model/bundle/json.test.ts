import { expect, test } from 'vitest';
import { readJson } from './json';

const TEXTS = ['a', ':', ' :', '":', '\\', '\\":', 'a\\\\', '"'].map((text) => JSON.stringify(text));

test('a key that is there twice is found, whatever colons, quotes and spaces stand around it', () => {
  for (const key of TEXTS) {
    for (const value of TEXTS) {
      for (const gap of ['', ' ', '\r\n\t']) {
        const entry = `${key}${gap}:${value}`;
        expect(readJson(`{${entry}}`).faults, entry).toEqual([]);
        expect(readJson(`{${entry},${key}:1}`).faults, entry).toHaveLength(1);
        expect(readJson(`{${key}:1,${entry}}`).faults, entry).toHaveLength(1);
      }
    }
  }
});
