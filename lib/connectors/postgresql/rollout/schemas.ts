import { freeName } from '../../../model/names';
import { quote } from '../../../model/values';
import { identifier, literal } from '../dialect';
import { withoutDefaults } from './grants';
import type { Installed } from './installed';
import { hashOf, NAME_BYTES, OURS, schemaMark } from './names';
import { LEFT_BEHIND, type RolloutNote } from './notes';

/** The schema that holds our functions, people's attribute values and the key of `HASH`. */
export const ownSchema = ({ prefix }: Pick<Installed, 'prefix'>): string => `${prefix}users`;

/** A schema that bears our mark but is another's is treated as anyone's. */
export const foreignSchemaNotes = ({ schemas, prefix, self }: Installed): RolloutNote[] =>
  [...schemas.values()]
    .filter(({ serves, comment }) => serves === undefined && comment?.startsWith(schemaMark(prefix)))
    .map(({ name, owner }) => ({
      severity: 'error',
      cause: LEFT_BEHIND,
      message: `The schema ${quote(name)} is marked as this target's, but belongs to ${quote(owner)}, not to ${quote(self)}, so it is not used. Connect as the role that made it, change its owner, or drop it.`,
    }));

const HASH_LENGTH = 6;
/** Room for `freeName`. */
const SPARE_BYTES = 4;

/** As a stream, the decoder leaves out a character that the cut has split. */
const shortened = (name: string, bytes: number): string =>
  new TextDecoder().decode(Buffer.from(name).subarray(0, bytes), { stream: true });

/**
 * For each of these schemas, the one of ours that holds its masking views: `tagwarden_sales` for `sales`, with a hash
 * if that is too long or another's. Once made, it keeps its name.
 */
export function viewSchemasFor(schemas: Iterable<string>, installed: Installed): Map<string, string> {
  const existing = new Map([...installed.schemas.values()].map(({ serves, name }) => [serves, name]));
  const taken = new Set(installed.schemas.keys());
  const names = new Map<string, string>();
  for (const schema of schemas) {
    const plain = OURS + schema;
    const hashed = `${shortened(plain, NAME_BYTES - HASH_LENGTH - 1 - SPARE_BYTES)}_${hashOf([installed.prefix, schema], HASH_LENGTH)}`;
    const fits = Buffer.byteLength(plain) <= NAME_BYTES && !taken.has(plain);
    const name = existing.get(schema) ?? (fits ? plain : freeName(hashed, (name) => taken.has(name)));
    names.set(schema, name);
    taken.add(name);
  }
  return names;
}

/** Gives no statements if the schema exists. */
export function createSchema(installed: Installed, name: string, serves: string): string[] {
  if (installed.schemas.get(name)?.serves === serves) return [];
  const schema = `SCHEMA ${identifier(name)}`;
  return [
    `CREATE ${schema}`,
    `COMMENT ON ${schema} IS ${literal(schemaMark(installed.prefix) + serves)}`,
    ...withoutDefaults(schema, installed.defaultGrantees),
  ];
}
