// Prisma's schema engine as WebAssembly: unlike the native one, it needs no download and no database.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { bindMigrationAwareSqlAdapterFactory, ColumnTypeEnum } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';

const bindingsFile = createRequire(import.meta.url).resolve('@prisma/schema-engine-wasm/schema_engine_bg');
const { instance } = await WebAssembly.instantiate(readFileSync(bindingsFile.replace(/\.js$/, '.wasm')), {
  './schema_engine_bg.js': bindings,
});
bindings.__wbg_set_wasm(instance.exports);
/** @type {() => void} */ (instance.exports.__wbindgen_start)();

// To compare two schemas, all that the engine asks a database is its version. This is the oldest that we test on.
const queryRaw = async () => ({
  columnNames: ['exists', 'version', 'numeric_version'],
  columnTypes: [ColumnTypeEnum.Boolean, ColumnTypeEnum.Text, ColumnTypeEnum.Int32],
  rows: [[true, 'PostgreSQL 15.0', 150000]],
});
const about = /** @type {const} */ ({ provider: 'postgres', adapterName: 'none' });
const unused = () => Promise.reject(new Error('There is no database.'));
const nothing = async () => {};
const connect = async () => ({
  ...about,
  queryRaw,
  executeRaw: unused,
  executeScript: nothing,
  startTransaction: unused,
  dispose: nothing,
});
const adapter = bindMigrationAwareSqlAdapterFactory({ ...about, connect, connectToShadowDb: connect });

/** @type {(content?: string) => import('@prisma/schema-engine-wasm').DiffTarget} */
const target = (content) =>
  content ? { tag: 'schemaDatamodel', files: [{ path: 'schema.prisma', content }] } : { tag: 'empty' };

/**
 * The SQL that leads from one Prisma schema (or from none) to another.
 * @type {(from: string | undefined, to: string) => Promise<string>}
 */
export async function diffSchemas(from, to) {
  const engine = await bindings.SchemaEngine.new({ datamodels: [['schema.prisma', to]] }, () => {}, adapter);
  const filters = { externalTables: [], externalEnums: [] };
  const { stdout } = await engine.diff({ from: target(from), to: target(to), script: true, exitCode: null, filters });
  return stdout ?? '';
}
