import { apply } from '../lib/changes';
import { finish } from '../lib/engine';
import { NOW } from './random-world';

/** A state as views get it, seen by an owner named alice. Someone named bob made its one revision and its one draft. */
export const contextOf = (state, viewer = {}) => ({
  state,
  revision: 1,
  now: NOW,
  viewer: { name: 'alice', isAdministrator: false, canWrite: true, seesEveryone: true, ...viewer },
  run: async (task) => finish(task),
  preview: async (changes) => ({ before: state, after: apply(state, changes) }),
  live: state,
  history: async () => ({ entries: [{ revision: 1, actor: 'bob', at: NOW }], total: 1 }),
  stateAt: async () => state,
  drafts: async () => [{ id: 1, name: 'A draft', author: 'bob', version: 1 }],
  draft: async () => ({ id: 1, author: 'bob', state, steps: [], stale: new Map() }),
  hasPassword: async () => false,
});
