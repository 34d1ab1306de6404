import type { UserList } from '../../engine';
import { type Page, pageWithin } from '../paging';

interface Block {
  readonly users: UserList;
  readonly objects: readonly string[];
}

/** One page of the pairs that these entries stand for. They can be billions, so only that page is spelled out. */
export function pagedPairs<T extends Block>(
  entries: readonly T[],
  wanted: number,
  size: number,
): Page<{ entry: T; user: string; object: string }> {
  const counts = entries.map(({ users, objects }) => users.size * objects.length);
  const total = counts.reduce((sum, count) => sum + count, 0);
  const page = pageWithin(wanted, total, size);
  const items: { entry: T; user: string; object: string }[] = [];
  let next = (page - 1) * size;
  for (const [at, entry] of entries.entries()) {
    const count = counts[at] ?? 0;
    const users = next < count && items.length < size ? entry.users.names() : [];
    for (; next < count && items.length < size; next++) {
      items.push({
        entry,
        user: users[next % users.length] ?? '',
        object: entry.objects[Math.floor(next / users.length)] ?? '',
      });
    }
    next = Math.max(0, next - count);
  }
  return { items, total, page, size };
}
