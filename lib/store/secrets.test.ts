import { afterAll, describe, expect, test } from 'vitest';
import { newFolder } from '@/test/databases';
import { openDatabase } from './open';
import { Secrets } from './secrets';

const URL = 'postgresql://me@db/shop';
const PASSWORD = 's3cret é';

const database = await openDatabase(newFolder());
afterAll(() => database.close());

const secretsIn = (env = {}) => new Secrets(database, env);

describe('a sealed login', () => {
  test('opens only for its own URL', async () => {
    const sealed = await secretsIn().seal({ url: URL, password: PASSWORD });
    expect(await secretsIn().open(sealed)).toEqual({ url: URL, password: PASSWORD });
    expect(await secretsIn().seal({ url: URL, password: PASSWORD })).not.toEqual(sealed);
    for (const tampered of [
      { url: 'postgresql://me@other/shop' },
      { sealedPassword: sealed.sealedPassword.slice(0, -8) },
    ])
      await expect(secretsIn().open({ ...sealed, ...tampered })).rejects.toThrow('cannot be decrypted');
  });

  test("may name a variable, but none of the server's own secrets", async () => {
    const sealed = await secretsIn().seal({ url: URL, passwordVariable: 'SHOP_PASSWORD' });
    expect(await secretsIn({ SHOP_PASSWORD: PASSWORD }).open(sealed)).toEqual({ url: URL, password: PASSWORD });
    await expect(secretsIn().open(sealed)).rejects.toThrow('"SHOP_PASSWORD" is not set');
    for (const passwordVariable of [
      'TAGWARDEN_ADMIN_PASSWORD',
      'PGPASSWORD',
      'DATABASE_URL',
      'NEXTAUTH_SECRET',
      PASSWORD,
    ]) {
      const { message } = await secretsIn()
        .seal({ url: URL, passwordVariable })
        .catch((error) => error);
      expect(message).toContain('end in _PASSWORD');
      expect(message).not.toContain(PASSWORD);
    }
  });

  test('keeps its password through an edit, unless the URL changes or it is taken away', async () => {
    const secrets = secretsIn();
    const old = await secrets.seal({ url: URL, password: PASSWORD });
    expect(await secrets.seal({ url: URL }, { old })).toEqual(old);
    await expect(secrets.seal({ url: 'postgresql://me@other/shop' }, { old })).rejects.toThrow('The URL has changed');
    expect(await secrets.open(await secrets.seal({ url: URL, password: '' }, { old }))).toEqual({ url: URL });
  });

  test('is refused if its password would travel in the clear, or is given twice', async () => {
    await expect(secretsIn().seal({ url: 'http://me:pw@trino' })).rejects.toThrow('only over https');
    await expect(secretsIn().seal({ url: URL, password: 'a', passwordVariable: 'A_PASSWORD' })).rejects.toThrow(
      'not both',
    );
  });
});
