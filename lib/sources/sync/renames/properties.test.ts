import { expect, it } from 'vitest';
import { imported, importing, inventoryOf, readable, restriction, seenBy } from '../../../../test/importing';
import { dice } from '../../../../test/random-world';
import { apply } from '../../../changes';
import { droppedBetween } from '../../../store/dropped';

const [SCHEMAS, TABLES, COLUMNS] = ['rst', 'wxyz', 'abcd'].map((names) => [...names]);

/** A database whose things have ids. `secret` marks the data that must stay masked or denied, wherever it goes. */
function database(random) {
  let serial = 0;
  const thing = (name, more) => ({ name, id: String(++serial), ...more });
  const table = (name, columns, more?) =>
    thing(name, { ...more, columns: columns.map((own) => thing(own.name, { secret: own.secret })) });
  const schemas = ['r', 's'].map((name) =>
    thing(name, {
      tables: ['w', 'x'].map((leaf) =>
        table(leaf, [{ name: 'a', secret: leaf === 'x' }, { name: 'b' }], { secret: name === 's' }),
      ),
    }),
  );
  /** Takes the name, and leaves its own to whatever had it. */
  const rename = (own, siblings, name) => {
    const holder = siblings.find((other) => other.name === name);
    if (holder) holder.name = own.name;
    own.name = name;
  };
  const free = (names, taken) => names.filter((name) => !taken.some((other) => other.name === name));
  function change() {
    const [schema, other] = [random.pick(schemas), random.pick(schemas)];
    const own = random.pick(schema.tables);
    const [spare, spareThere] = [schema, other].map(({ tables }) => random.pick(free(TABLES, tables)));
    random.pick([
      () => rename(schema, schemas, random.pick(SCHEMAS)),
      () => own && rename(own, schema.tables, random.pick(TABLES)),
      () => own && rename(random.pick(own.columns), own.columns, random.pick(COLUMNS)),
      function move() {
        if (!own || !spareThere) return;
        schema.tables = schema.tables.filter((each) => each !== own);
        other.tables.push(Object.assign(own, { name: spareThere }));
      },
      function rebuild() {
        if (!own || !spare) return;
        schema.tables.push(
          table(
            own.name,
            own.columns.map(({ name }) => ({ name })),
          ),
        );
        own.name = spare;
      },
      () => (schema.tables = schema.tables.filter((each) => each !== own || !random.chance(0.3))),
    ])();
  }
  function inventory() {
    const things = {};
    for (const { name, id, tables } of schemas) {
      things[`db.${name}`] = { engineId: id };
      for (const own of tables) {
        own.seenAs = `${name}.${own.name}`;
        things[`db.${own.seenAs}`] = { type: 'TABLE', hasAllColumns: true, engineId: own.id };
        for (const column of own.columns) things[`db.${own.seenAs}.${column.name}`] = { engineId: column.id };
      }
    }
    return inventoryOf('postgresql', 'pg', things);
  }
  return { change, inventory, tables: () => schemas.flatMap(({ tables }) => tables) };
}

it.each([1, 2, 3, 4, 5, 6])(
  'restricted data stays so through any renames, moves and rebuilds (seed %i)',
  async (seed) => {
    const random = dice(seed);
    const db = database(random);
    const scoped = restriction('f', 'true', 'system_all', { scope: { catalog: 'db', schema: 's' } });
    let state = apply(
      importing(await readable({ policies: [restriction('m', 'HASH', 'pii'), scoped] }), db.inventory()),
      ['db.r.x.a', 'db.s.x.a'].map((object) => ({ op: 'tag.assign', object, tag: 'pii', values: [] })),
    );
    const dropped = [];
    for (let round = 0; round < 12; round++) {
      for (let step = 0; step < 3; step++) db.change();
      const [input, options] = [db.inventory(), { dropMissing: random.chance(0.5), dropped }];
      const before = state;
      state = imported(state, input, options).state;
      dropped.push(...droppedBetween({ state: before, revision: round }, state));
      expect(imported(state, input, options).changes).toEqual([]);
      for (const { seenAs, secret, columns } of db.tables()) {
        const covered = [...(secret ? ['true'] : []), ...columns.filter((own) => own.secret).map(({ name }) => name)];
        expect(seenBy(state, 'ann', `db.${seenAs}`).split(', ')).toEqual(expect.arrayContaining(covered));
      }
    }
  },
);
