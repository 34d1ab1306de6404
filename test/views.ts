import { apply, authorize, rightsOf } from '../lib/changes';
import { finish } from '../lib/engine';
import { USUAL_PATTERNS } from '../lib/model/tag-patterns';
import { viewerOf } from '../lib/services/view';
import { NOW } from './random-world';

export const callerNamed = (state, name) => ({ userId: state.users.byName.get(name).id });
export const rightsNamed = (state, name) => rightsOf(state, callerNamed(state, name), NOW);

/** An owner's rights, from a state of their own, so that the one that is looked at needs no owner. */
function almighty(state) {
  const owned = apply(state, [
    { op: 'user.create', value: { name: 'almighty' } },
    { op: 'metalake.update', value: { owners: [{ user: 'almighty' }] } },
  ]);
  return rightsNamed(owned, 'almighty');
}

function rehearsed(before, changes, rights) {
  const after = apply(before, changes);
  try {
    if (!rights.isOwner) finish(authorize({ before, after, changes, at: NOW, actor: rights.caller }));
    return { before, after };
  } catch (refusal) {
    if (refusal.proposable) return { before, after, refusal };
    throw refusal;
  }
}

/** A state as views get it, seen by one of its users, or else by an owner. Bob made its one revision and one draft. */
export function contextOf(state, name) {
  const rights = name === undefined ? almighty(state) : rightsNamed(state, name);
  const entry = { revision: 1, actor: 'bob', at: NOW, broken: [] };
  const store = {
    history: {
      entries: async () => ({ entries: [entry], total: 1 }),
      audits: async (_, ids) => new Map(ids.map((id) => [id, { creator: 'bob', createTime: new Date(NOW).toJSON() }])),
    },
    drafts: { list: async () => [{ id: 1, name: 'A draft', author: 'bob', version: 1, steps: 0, updatedAt: NOW }] },
    figures: {
      inTurn: (_live, work) => work(),
      of: async () => [{ revision: 1, at: NOW }],
      save: async () => {},
      restAt: () => {},
    },
    // Every row passes, and a mask shows what PostgreSQL would have been asked.
    expressions: {
      evaluate: async ({ rows }, list) =>
        list.map((sql) => ({ values: rows.map(() => (sql.endsWith('IS TRUE') ? 'true' : sql)) })),
    },
    targets: { heads: async () => [], list: async () => [] },
  };
  return {
    requester: {
      actor: { name },
      store,
      rights,
      live: { state, revision: 1 },
      stateAt: async () => state,
      entryAt: async () => entry,
    },
    state,
    now: NOW,
    rights,
    viewer: viewerOf(rights, { name, isAdministrator: false }),
    run: async (task) => finish(task),
    preview: async (changes) => rehearsed(state, changes, rights),
    live: state,
    draft: async () => ({ id: 1, author: 'bob', state, steps: [], stale: new Map() }),
    tagPatterns: async () => ({ patterns: USUAL_PATTERNS, version: 0 }),
    hasPassword: async () => false,
    invitation: async () => ({}),
  };
}
