/** What `serve`, `restore` and `reset-key` say about a store's keys. */
import { counted, quote } from '../../model/values';
import type { KeyStatus } from '../../store/keys';
import type { SealedItem } from '../../store/keys/sealed';
import { keyFileOf, type Location } from '../../store/location';

export const lockedLine = (item: SealedItem): string =>
  item.kind === 'hashKey'
    ? `  the key of the HASH mask in ${quote(item.metalake)}`
    : `  the password of the ${item.kind} ${quote(item.name)} in ${quote(item.metalake)}`;

/** Says where the key is, and what was done with it. */
export function keyLines({ file, hasMoved, resealed }: KeyStatus, location: Location): string[] {
  const lines: string[] = [];
  if (file) lines.push(`The encryption key is in ${file}. No backup holds it, so keep a copy apart from them.`);
  if (file && 'url' in location)
    lines.push('For several servers, or if that folder may not last, set TAGWARDEN_ENCRYPTION_SECRET to its text.');
  if (resealed > 0) lines.push(`Encrypted ${counted(resealed, 'stored secret')} again under the current key.`);
  if (hasMoved) {
    lines.push(
      'The database held generated keys, which have been replaced. Earlier backups hold those keys, and so the passwords',
      'that they encrypted. Make a new backup and delete those, or change the passwords in the engines.',
    );
  }
  return lines;
}

/** Gives no lines if this process has the store's key. */
export function keyWarnings({ file, isForeign, locked }: KeyStatus, location: Location): string[] {
  if (!isForeign && locked.length === 0) return [];
  const lines = ['WARNING: The encryption key here is not the one that this store has been used with.'];
  if (isForeign) lines.push('Servers with different keys share no sessions, cursors or stored passwords.');
  if (locked.length > 0) lines.push('These cannot be decrypted:', ...locked.map(lockedLine));
  lines.push(
    file
      ? `Put the other server's secret.key in the place of ${file}, or set TAGWARDEN_ENCRYPTION_SECRET to its key, and start again.`
      : `Give every server the same TAGWARDEN_ENCRYPTION_SECRET. If it has changed, add the old one as a line of ${keyFileOf(location)}, and start again.`,
  );
  const steps = [
    locked.some(({ kind }) => kind !== 'hashKey') && 'enter those passwords again',
    (isForeign || locked.some(({ kind }) => kind === 'hashKey')) && 'run `tagwarden reset-key`',
  ];
  lines.push(`If that key is lost, ${steps.filter(Boolean).join(', and ')}.`);
  if (locked.some(({ kind }) => kind === 'hashKey')) lines.push('Until then, rollouts make the HASH mask give NULL.');
  return lines;
}
