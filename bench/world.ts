/** The files that workload.mjs writes, and its edits as changes. */
import { readFileSync } from 'node:fs';
import { apply } from '@/lib/changes';
import { loadFile } from '@/lib/cli/files';
import { type TimedRequest, whoCan } from '@/lib/engine';
import type { Change, ChangeOf } from '@/lib/model/change';
import { describeUser } from '@/lib/model/describe';
import { lineageOf } from '@/lib/model/names';
import type { State } from '@/lib/model/state';
import { walk } from '@/lib/model/tree';
import { fileOf, settle } from './job';

export const METALAKE = 'bench';

/** No policy of a workload has dates, so any moment will do. */
export const at = Date.UTC(2026, 0);

export const FIRST_REQUEST: TimedRequest = {
  user: 'user1',
  action: 'SELECT_TABLE',
  object: 'catalog0.schema0.table0',
  at,
};

export const requestLines = (): string[] => readFileSync(fileOf('requests.jsonl'), 'utf8').trim().split('\n');

export function parseRequests(lines = requestLines()): TimedRequest[] {
  return lines.map((line) => {
    const { user, action, object } = JSON.parse(line);
    return { user, action, object, at };
  });
}

/** With nothing worked out yet. */
export async function loadWorld(): Promise<State> {
  const state = await loadFile(fileOf('world.json'));
  settle();
  return state;
}

export const untaggedTables = (state: State): string[] =>
  [...walk(state.catalogs)]
    .filter(({ type, tags }) => type === 'TABLE' && !tags.length)
    .map(({ fullName }) => fullName);

export const tagging = (object: string, tags = ['certified', 'topic0']): Change[] =>
  tags.map((tag) => ({ op: 'tag.assign', object, tag, values: [] }));

/** One tag that opens a table of the first catalog to more readers. */
export function oneTag(state: State): { catalog: string; change: Change } {
  const object = untaggedTables(state)[0] ?? '';
  const readers = (of: State): number => whoCan(of, { object, at }).size;
  const change = tagging(
    object,
    [...state.tags.byName.keys()].filter((tag) => tag.startsWith('topic')),
  ).find((tagged) => readers(apply(state, [tagged])) > readers(state));
  if (!change) throw new Error(`No tag opens ${object}.`);
  return { catalog: lineageOf(object)[0] ?? '', change };
}

/** A way for each user outside the last group to join it. */
export function joinings({ users, groups }: State): ChangeOf<'group.addMember'>[] {
  const group = [...groups.byId.values()].at(-1);
  return [...users.byId.values()].flatMap(({ id, name }) =>
    !group || group.users.includes(id) ? [] : [{ op: 'group.addMember', group: group.name, kind: 'user', name }],
  );
}

/** What edit-deny-everywhere.json differs by. */
const DENY_EVERYWHERE: Change = {
  op: 'policy.create',
  value: {
    name: 'deny_confidential',
    policyType: 'system_access_control',
    content: { action: 'SELECT_TABLE', effect: 'DENY', subjects: { everyone: true }, except: { roles: ['role0'] } },
    bindings: [{ tag: 'sensitivity', selector: { type: 'TAG_VALUE', value: 'confidential' } }],
  },
};

/** The edits whose plans are timed. */
export const editsOf = (state: State): Record<string, Change[]> => ({
  'tag-table': tagging(untaggedTables(state)[0] ?? ''),
  'join-group': joinings(state).slice(0, 1),
  'tag-catalog': tagging('catalog0'),
  'deny-everywhere': [DENY_EVERYWHERE],
});

/** The edits of one person's attributes, which only `real` has. */
export function movesOf(state: State): Record<string, Change[]> {
  const seller = state.users.byName.get('seller1');
  if (!seller) return {};
  const { attributes } = describeUser(state, seller);
  const move = (values: Record<string, string[]>): Change[] => [
    { op: 'user.update', name: seller.name, value: { attributes: { ...attributes, ...values } } },
  ];
  return {
    'move-region': move({ region: ['region1', 'region2'] }),
    'move-department': move({ department: ['department1', 'department2'] }),
  };
}
