import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DATABASES } from '@/test/databases';
import { loadBundle } from '../../changes';
import { USUAL_PATTERNS } from '../../model/tag-patterns';
import { ADMINISTRATOR as admin } from '../../store/actor';
import { openDatabase } from '../../store/open';
import { Store } from '../../store/store';
import { Requester } from '../requester';
import { savePatterns } from '.';

const MINE = [{ label: 'Handy', value: 'phone', names: ['handy'], except: [], types: ['text'] }];

for (const { kind, isAvailable, newLocation } of DATABASES) {
  describe.skipIf(!isAvailable)(`the patterns of suggested tags on ${kind}`, () => {
    let database, store;
    beforeAll(async () => {
      store = new Store((database = await openDatabase(await newLocation())));
    });
    afterAll(() => database.close());

    test("are one metalake's, changed by those who may create tags, one at a time, and go with it", async () => {
      const { changes } = await loadBundle(readFileSync('test/untagged-shop.yaml', 'utf8'), 'shop.yaml');
      const [one, other] = [
        await store.createMetalake(admin, 'one', changes),
        await store.createMetalake(admin, 'other'),
      ];
      const accounts = [{ metalakeId: one.metalakeId, userId: one.state.users.byName.get('ann').id }];
      const ann = { name: 'ann', isAdministrator: false, accounts };
      await expect(savePatterns(new Requester(ann, one, store), MINE, 0)).rejects.toThrow('CREATE_TAG');

      await savePatterns(new Requester(admin, one, store), [], 0);
      await expect(savePatterns(new Requester(admin, one, store), MINE, 0)).rejects.toMatchObject({ kind: 'stale' });
      await savePatterns(new Requester(admin, one, store), MINE, 1);
      await expect(savePatterns(new Requester(admin, one, store), [], 1)).rejects.toMatchObject({ kind: 'stale' });
      expect(await store.patterns.of(one)).toEqual({ patterns: MINE, version: 2 });
      expect(await store.patterns.of(other)).toEqual({ patterns: USUAL_PATTERNS, version: 0 });

      await store.deleteMetalake(admin, 'one');
      expect((await store.patterns.of(one)).version).toBe(0);
    });
  });
}
