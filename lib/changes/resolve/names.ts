import { LIMITS } from '../../model/limits';
import { notAName } from '../../model/lookup';
import { parseName, type NameParts } from '../../model/names';
import type { InputNode } from '../../model/input-node';
import { quote } from '../../model/values';

/** The parts of a name that an object or a column has, or may come to have. */
export function resolveName(fullName: string, node: InputNode): NameParts | undefined {
  const parts = parseName(fullName);
  if (typeof parts === 'string') return node.fault(notAName(fullName, parts));
  if (parts.schemas.length > LIMITS.schemaDepth)
    return node.fault(`${quote(fullName)} nests more than ${LIMITS.schemaDepth} schemas.`);
  const long = [parts.catalog, ...parts.schemas, parts.leaf ?? '', parts.column ?? ''].find(
    (part) => part.length > LIMITS.nameLength,
  );
  return long ? node.fault(`${quote(long)} is longer than ${LIMITS.nameLength} characters.`) : parts;
}
