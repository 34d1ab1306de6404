import { apply } from '../lib/changes';
import { restore } from '../lib/changes/undo';
import { findObject, walk } from '../lib/model/tree';
import { stateOf } from './load';
import { edited } from './random-world';

/** A draft of a few steps, and the world that it leads to, in the form that the reference evaluator reads. */
export async function randomDraft(d, world, state) {
  const steps = [];
  for (let id = 1; id <= 3; id++) {
    world = edited(d, world);
    const changes = restore(state, await stateOf(world, state));
    state = apply(state, changes);
    steps.push({ id, author: 'admin', message: `Step ${id}`, changes });
  }
  return { steps, world };
}

/** One write of a kind that editing a bundle cannot tell: a rename, a deletion with all that follows, a new type. */
export function randomSurgery(d, state) {
  const kind = d.pick(['user', 'group', 'role', 'tag', 'policy', 'collection']);
  const names = [...state[kind === 'policy' ? 'policies' : `${kind}s`].byName.keys()];
  const [one, other] = d.shuffled(names);
  const rename = (name, to) => ({ op: `${kind}.update`, name, value: { name: to } });
  const object = d.pick([...walk(state.catalogs)]);
  const fresh = { name: one, ...{ policy: { policyType: 'custom' }, collection: { type: 'DOMAIN' } }[kind] };
  const leaf = d.pick([...walk(state.catalogs)].filter(({ columns }) => columns.length > 0))?.fullName;
  const column = leaf && `${leaf}.${findObject(state, leaf).object.columns[0].name}`;
  return d.pick([
    [{ op: 'object.rename', name: leaf, to: `${leaf}_2` }],
    [{ op: 'object.rename', name: column, to: `${column}_2` }],
    [
      { op: 'object.rename', name: leaf, to: `${leaf}_2` },
      { op: 'object.create', value: { type: 'VIEW', fullName: leaf, reads: [{ object: `${leaf}_2` }] } },
    ],
    [rename(one, `${one}!`)],
    [rename(one, '~'), rename(other, one), rename('~', other)],
    [rename(one, `${one}!`), { op: `${kind}.create`, value: fresh }],
    [{ op: `${kind}.delete`, name: one }],
    [
      { op: `${kind}.delete`, name: one },
      { op: `${kind}.create`, value: fresh },
    ],
    [{ op: `${kind}.delete`, name: one }, rename(other, one)],
    [{ op: 'object.delete', name: object?.fullName }],
    [
      { op: 'object.delete', name: object?.fullName },
      { op: 'object.create', value: { type: 'MODEL', fullName: object?.fullName } },
    ],
    [{ op: 'object.create', value: { type: 'TABLE', fullName: 'c2.new:inner.t' } }],
    [{ op: 'guardrail.create', value: { name: 'g', tag: 't0', except: { roles: ['r0'] } } }],
    [
      {
        op: 'test.create',
        value: { name: 't', user: 'ann', action: 'EDIT_TAGS', object: 'c0', expect: { allowed: true } },
      },
    ],
  ]);
}
