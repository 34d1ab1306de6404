/** PGlite syncs nothing by itself. It takes both the settings and the hook here to make it sync each commit. */
import fs from 'node:fs';
import { PGlite } from '@electric-sql/pglite';

/** `-F` turns syncing off, and PGlite's `fdatasync`, which the log would use by default, does nothing. */
export const SYNCING_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
  ...['-c', 'fsync=on', '-c', 'wal_sync_method=fsync'],
];

/** PGlite's own numbers for errors. PostgreSQL forgives EINVAL on a folder, which some file systems cannot sync. */
export const ERRNO: Readonly<Record<string, number>> = { EINVAL: 28, EIO: 29, ENOSPC: 51 };

interface NodeFiles {
  readonly NODEFS: { readonly stream_ops: { fsync?(stream: { nfd: number }): number } };
}

/**
 * Emscripten's `fsync` calls this undocumented hook if it is there, and otherwise reports success. A test pins it.
 * PGlite has no supported way: its interface for file systems has no call that syncs a file.
 */
export function hookSync(module: PGlite['Module']): void {
  (module as unknown as NodeFiles).NODEFS.stream_ops.fsync = ({ nfd }) => {
    try {
      // Windows cannot sync a folder, and has no need to.
      if (process.platform !== 'win32' || !fs.fstatSync(nfd).isDirectory()) fs.fsyncSync(nfd);
      return 0;
    } catch (error) {
      return ERRNO[(error as NodeJS.ErrnoException).code ?? ''] ?? ERRNO.EIO!;
    }
  };
}
