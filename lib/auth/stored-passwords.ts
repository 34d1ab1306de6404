import { ADMINISTRATOR_NAME, getStore, type Account } from '../store';
import type { StoredPassword } from '../store/credentials';
import { digest } from './hash';
import { stampOf } from './sessions';

/** A password that a try could open. */
export interface Candidate {
  readonly hash: string;
  readonly stamp: string;
  /** Absent for the administrator's, which is a setting. */
  readonly row?: StoredPassword;
}

/** Those of one name in any metalake, or those of given accounts. */
export async function storedPasswords(of: string | readonly Account[]): Promise<Candidate[]> {
  const { credentials } = getStore();
  if (of !== ADMINISTRATOR_NAME) {
    return (await credentials.passwords(of)).map((row) => ({ hash: row.hash, stamp: stampOf(row), row }));
  }
  const hash = await credentials.setting('administratorPassword');
  return hash === undefined ? [] : [{ hash, stamp: digest(hash) }];
}
