import { loadIntoEmptyStore } from '@/lib/cli/server/first-load';
import type { Location } from '@/lib/store/open';
import { withStore } from './database';
import { fileOf, report, waitFor } from './job';

/** Times what `serve --bundle` does once its database is open: from reading the file to the commit. */
export async function fill(location: Location): Promise<void> {
  const time = await withStore(location, (store) => waitFor(() => loadIntoEmptyStore(store, fileOf('world.json'))));
  await report('time', time);
}
