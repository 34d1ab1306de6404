import fs from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { vi } from 'vitest';

/** What `work` asks the system to put on the disk as it writes `file`, in order. The calls still go through. */
export async function syncsOf(file, work) {
  const synced = [];
  const note = (fd) => synced.push({ inode: fs.fstatSync(fd).ino, isInPlace: fs.existsSync(file) });
  const handle = await open('.');
  await handle.close();
  const [{ fsync }, { sync }] = [fs, handle];
  const spies = [
    vi.spyOn(fs, 'fsync').mockImplementation((fd, done) => note(fd) && fsync(fd, done)),
    vi.spyOn(Object.getPrototypeOf(handle), 'sync').mockImplementation(function () {
      return note(this.fd) && sync.call(this);
    }),
  ];
  await work().finally(() => spies.forEach((spy) => spy.mockRestore()));
  const names = { [fs.statSync(file).ino]: 'the file', [fs.statSync(dirname(file)).ino]: 'its folder' };
  return synced.map(({ inode, isInPlace }) => `${names[inode]}, ${isInPlace ? 'after' : 'before'} it is in place`);
}

export const DURABLY = ['the file, before it is in place', 'its folder, after it is in place'];
