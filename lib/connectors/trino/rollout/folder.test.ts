import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newBareFolder } from '@/test/databases';
import { DURABLY, syncsOf } from '@/test/syncs';
import { write } from './folder';

test('the rules are on the disk when a rollout says that they are written', async () => {
  const file = join(newBareFolder().folder, 'rules.json');
  expect(await syncsOf(file, () => write(file, '{}'))).toEqual(DURABLY);
});
