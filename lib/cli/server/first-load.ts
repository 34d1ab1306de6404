import { loadBundle } from '../../changes';
import { basisOf } from '../../services/bundles';
import { ADMINISTRATOR, type Store } from '../../store';
import { readText } from '../files';

/** What `serve --bundle` does. Answers with a sentence that says whether it loaded the file. */
export async function loadIntoEmptyStore(store: Store, file: string): Promise<string> {
  const { state, changes } = await loadBundle(await readText(file), file);
  if ((await store.listMetalakes()).length > 0) return `The store is not empty, so ${file} was not loaded.`;
  await store.createMetalake(ADMINISTRATOR, state.name, changes, { route: 'serve --bundle', basis: basisOf(changes) });
  return `Loaded ${file} as the metalake ${JSON.stringify(state.name)}.`;
}
