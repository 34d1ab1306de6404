import { expect, onTestFinished, test } from 'vitest';
import { newFolder } from '@/test/databases';
import { OPEN_RULES, startTrino } from '@/test/trino';
import { loadBundle } from '../../changes';
import { ADMINISTRATOR as admin } from '../../store';
import { openDatabase } from '../../store/open';
import { Store } from '../../store/store';
import { hashOf } from '../../targets/hash';
import { Requester } from '../requester';
import { linkTarget, noteWritten, rollOut, Scheduler, targetSummary } from '.';

const trino = await startTrino();

const BUNDLE = {
  version: 1,
  metalake: 'm',
  users: [{ name: 'ann', roles: ['staff'] }],
  roles: [
    {
      name: 'staff',
      grants: [{ type: 'CATALOG', fullName: 'lake', allow: ['USE_CATALOG', 'USE_SCHEMA', 'SELECT_TABLE'] }],
    },
  ],
  objects: [{ type: 'TABLE', fullName: 'lake.default.t', columns: [{ name: 'id' }] }],
};

test.skipIf(!trino)("rules that Trino's tables have outgrown are a failure, until new ones are written", async () => {
  await trino.reset();
  await trino.createCatalog('lake');
  await trino.query('CREATE TABLE lake.default.t (id int)');
  const database = await openDatabase(newFolder());
  onTestFinished(() => database.close());
  const store = new Store(database);
  await store.createMetalake(admin, 'm', (await loadBundle(JSON.stringify(BUNDLE), 'b.json')).changes);
  const requester = await Requester.open(admin, 'm', store);
  await linkTarget(requester, {
    name: 't',
    def: { kind: 'trino', catalog: 'lake', url: trino.urlOf('tagwarden') },
  });

  async function writeRules() {
    const { revision, at, digest, steps, rulesFile } = await rollOut(requester, { name: 't', dryRun: true });
    await trino.setRules(rulesFile);
    await noteWritten(requester, {
      name: 't',
      revision,
      at,
      digest,
      rules: steps.length,
      rulesDigest: hashOf(steps),
    });
    return rulesFile;
  }
  async function looked() {
    await new Scheduler(store).settle({ check: true });
    const { standing, failure, unreachable } = await targetSummary(requester, 't');
    return [standing, (failure ?? unreachable)?.message];
  }
  const written = await writeRules();
  expect(await looked()).toEqual(['current', undefined]);

  await trino.setRules(OPEN_RULES);
  await trino.query('DROP TABLE lake.default.t');
  await trino.query('CREATE TABLE lake.default.t (id int, secret int)');
  await trino.setRules(written);
  expect(await looked()).toEqual(['pending', expect.stringContaining("Trino's tables have changed")]);
  await writeRules();
  expect(await looked()).toEqual(['current', undefined]);
});
