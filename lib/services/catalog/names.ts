import { z } from 'zod';
import { registryFor } from '../../changes/edits';
import { choosesOwners } from '../../changes/somewhere';
import { engineOf } from '../../engine';
import { isPerson, type Kind } from '../../model/change';
import { byText, columnName, matcher, normalize, shortName } from '../../model/names';
import { nearest } from '../../model/nearest';
import { type Entity, nameOf, type State, SYSTEM_ALL } from '../../model/state';
import { EVERY_OBJECT, isBuiltIn } from '../../model/tagging';
import { walk } from '../../model/tree';
import { listParams, type Page, paged, pageSize } from '../paging';
import { KINDS, objectRef, type Ref } from '../refs';
import { type Context, view } from '../view';

const params = z.object({
  kinds: z.array(z.enum(KINDS)),
  /** Only objects of these types. Columns are listed only when named here. */
  types: z.array(z.string()).optional(),
  builtIn: z.boolean().default(false),
  size: pageSize(30),
  ...listParams,
});

function* refsOf(state: State, kind: Kind, { types, builtIn, q }: z.output<typeof params>): Generator<Ref> {
  if (kind === 'tag' && builtIn) yield { kind, name: SYSTEM_ALL.name };
  if (kind !== 'object') {
    const entities: Iterable<Entity & { type?: string }> = registryFor(state, kind).byId.values();
    for (const { name, type } of entities) yield { kind, name, type };
    return;
  }
  // There are ten times as many columns as tables, so they wait for a search that ends in their own name.
  const lastWord = q.trim().split(/[\s.]/).at(-1) ?? '';
  const endsInColumn = types?.includes('COLUMN') && q.trim() ? matcher(lastWord.replaceAll('`', '')) : undefined;
  for (const object of walk(state.catalogs)) {
    if (types?.includes(object.type) ?? true) yield objectRef(object);
    for (const { name } of endsInColumn ? object.columns : []) {
      if (endsInColumn?.(name)) yield { kind, name: columnName(object.fullName, name), type: 'COLUMN' };
    }
  }
}

const mayList = async ({ viewer, rights, run }: Context, kind: 'user' | 'group' | 'role'): Promise<boolean> =>
  viewer.knows[kind] || (kind !== 'role' && run(choosesOwners(rights)));

/** The caller, their groups or their roles. */
function ownRefs({ rights: { user }, live }: Context, kind: 'user' | 'group' | 'role'): Ref[] {
  if (!user) return [];
  const { groups, held } = engineOf(live).people.person(user);
  const ids = { user: [user.id], group: [...groups.keys()], role: [...held.keys()] }[kind];
  return ids.map((id) => ({ kind, name: nameOf(registryFor(live, kind), id) }));
}

/** Exact names first, then those that end or start with the search, and columns after the rest. */
function rankOf({ name, type }: Ref, q: string): number {
  const [text, wanted] = [name.toLowerCase(), q.toLowerCase()];
  const rank = [name === q, text === wanted, text.endsWith(`.${wanted}`), text.startsWith(wanted), true].indexOf(true);
  return type === 'COLUMN' && rank > 1 ? rank + 3 : rank;
}

/** Finds names for the pickers, the lists and ⌘K. When nothing matches, `similar` is set and it gives the nearest. `q` is the search that it answers. */
export const names = view(
  'members',
  params,
  async (context, asked): Promise<Page<Ref> & { similar: boolean; q: string }> => {
    const q = normalize(asked.q.trim());
    const all: Ref[] = [];
    for (const kind of asked.kinds) {
      const own = isPerson(kind) && !(await mayList(context, kind)) && ownRefs(context, kind);
      for (const ref of own || refsOf(context.state, kind, asked)) all.push(ref);
    }
    const matches = matcher(q);
    const found = all
      .filter((ref) => matches(isBuiltIn(ref) ? `${ref.name} ${EVERY_OBJECT}` : ref.name))
      .map((ref) => ({ ref, rank: q ? rankOf(ref, q) : 0 }))
      .sort((a, b) => a.rank - b.rank || byText(a.ref.name, b.ref.name))
      .map(({ ref }) => ref);
    if (found.length > 0 || !q) return { ...paged(found, asked.page, asked.size), similar: false, q };

    const spelling = ({ kind, name }: Ref): string => (kind === 'object' && !q.includes('.') ? shortName(name) : name);
    const spellings = all.map(spelling);
    const close = nearest(q, new Set(spellings));
    const similar = close.flatMap((name) => all.filter((_, at) => spellings[at] === name));
    return { ...paged(similar, asked.page, asked.size), similar: true, q };
  },
);
