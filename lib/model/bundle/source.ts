import { Refusal, type Fault, type Path } from '../faults';
import { LIMITS } from '../limits';
import { quote } from '../values';

export interface SourcePosition {
  readonly line: number;
  /** For a scalar, its characters as typed. */
  readonly typed?: string;
}

/** A parsed file that can give the position of each value. */
export interface ParsedFile {
  readonly value: unknown;
  /** Faults that leave the file readable. */
  readonly faults: readonly Fault[];
  /** For each path, its position, or that of its nearest ancestor in the file. */
  locate(paths: readonly Path[]): SourcePosition[];
}

export const unreadable = (message: string, line?: number): Refusal =>
  new Refusal('invalid', [{ message, path: [], line }]);

export const tooDeep = (line?: number): Refusal =>
  unreadable(`The file nests more than ${LIMITS.fileDepth} levels deep.`, line);

export const duplicateKey = (key: string, line: number): Fault => ({
  message: `The key ${quote(key)} is there twice.`,
  path: [],
  line,
});
