/** The key file has one secret a line. Its first is the generated one, and an operator may add earlier ones. */
import { randomBytes } from 'node:crypto';
import { appendFile, chmod, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { makeFolder, syncFolder } from '../../disk/sync';
import { faultIn } from '../../model/faults';

export const SET_A_SECRET = 'set TAGWARDEN_ENCRYPTION_SECRET to a long random text, as `openssl rand -hex 32` gives';

export const newSecret = (): string => randomBytes(32).toString('hex');

/** A file that cannot be read is refused, as going on without it would start a second key. */
export async function secretsIn(file: string): Promise<string[]> {
  const text = await readFile(file, 'utf8').catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'ENOENT' || code === 'ENOTDIR') return '';
    throw faultIn(file, `Cannot read the key file: ${code}. Let the user who runs Tagwarden read it.`);
  });
  // A power cut during the first write can leave NULs, before anything was sealed.
  return text.split(/[\r\n\0]/).flatMap((line) => line.trim() || []);
}

/** The secret is appended and read back, so processes that generate one at once all take the first, and none is replaced. */
export async function generateSecret(file: string): Promise<string> {
  try {
    await makeFolder(dirname(file));
    // A file that is there already is closed to others before it gets the secret.
    await appendFile(file, '', { mode: 0o600 });
    await chmod(file, 0o600);
    await appendFile(file, `${newSecret()}\n`, { flush: true });
    await syncFolder(dirname(file));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw faultIn(
      file,
      `Cannot write the key file: ${code}. Name a folder that lasts with --data, or ${SET_A_SECRET}.`,
    );
  }
  return (await secretsIn(file))[0]!;
}
