import * as z from 'zod';
import { isMapping, quote, type Mapping } from '../../model/values';
import { anyMapping, flawsIn } from '../salvage';

/** One change to one aspect, whichever form of record made it. */
export interface AspectChange {
  readonly urn: string;
  /** Absent where the whole entity is meant. */
  readonly aspect?: string;
  readonly change: string;
  readonly value?: unknown;
}

const Snapshot = z.object({ urn: z.string(), aspects: z.array(anyMapping) });

const Mcp = z.object({
  entityUrn: z.string(),
  changeType: z.enum(['UPSERT', 'CREATE', 'CREATE_ENTITY', 'UPDATE', 'RESTATE', 'PATCH', 'DELETE']).nullish(),
  aspectName: z.string().nullish(),
  aspect: z.object({ json: z.unknown().optional(), value: z.string().nullish() }).nullish(),
});

const isPolicy = ({ urn }: Mapping): boolean => typeof urn === 'string' && urn.startsWith('urn:li:dataHubPolicy:');

export const isRecord = (value: unknown): value is Mapping =>
  isMapping(value) && ('proposedSnapshot' in value || 'entityUrn' in value || isPolicy(value));

/** `com.linkedin.pegasus2avro.common.GlobalTags` is `globalTags`. */
const aspectOfClass = (name: string): string =>
  name.slice(name.lastIndexOf('.') + 1).replace(/^./, (first) => first.toLowerCase());

function fromSnapshot(byClass: unknown): AspectChange[] | string {
  const [snapshot] = isMapping(byClass) ? Object.values(byClass) : [];
  if (!isMapping(snapshot)) return '"proposedSnapshot" holds no snapshot';
  const { data, error } = Snapshot.safeParse(snapshot);
  if (error) return flawsIn(error, snapshot)[0]!;
  const { urn, aspects } = data;
  const changes = aspects.flatMap((aspect) => Object.entries(aspect));
  if (changes.length === 0) return [{ urn, change: 'UPSERT' }];
  return changes.map(([name, value]) => ({ urn, aspect: aspectOfClass(name), change: 'UPSERT', value }));
}

function fromMcp(record: Mapping): AspectChange[] | string {
  const { data, error } = Mcp.safeParse(record);
  if (error) return flawsIn(error, record)[0]!;
  const { entityUrn: urn, changeType, aspectName, aspect } = data;
  if (!aspectName && changeType !== 'DELETE') return '"aspectName" is missing';
  try {
    const value: unknown = typeof aspect?.value === 'string' ? (aspect.json ?? JSON.parse(aspect.value)) : aspect?.json;
    return [{ urn, aspect: aspectName || undefined, change: changeType ?? 'UPSERT', value }];
  } catch {
    return `"aspect.value" must be JSON, not ${quote(aspect?.value)}`;
  }
}

/** The changes that a record proposes, or a clause that says why it cannot be read. */
export function aspectChangesOf(record: unknown): AspectChange[] | string {
  if (!isRecord(record)) return 'it has neither "proposedSnapshot" nor "entityUrn"';
  if (record.proposedSnapshot != null || !('entityUrn' in record || isPolicy(record)))
    return fromSnapshot(record.proposedSnapshot);
  if (!isPolicy(record)) return fromMcp(record);
  // In DataHub's file of policies, one without `info` is to be deleted.
  const [urn, value] = [String(record.urn), record.info];
  return [value == null ? { urn, change: 'DELETE' } : { urn, aspect: 'dataHubPolicyInfo', change: 'UPSERT', value }];
}

const UNION_BRANCH = /^(string|boolean|int|long|array|map|com\.linkedin\..+)$/;
/** Deeper than anything that is read. */
const UNWRAPPED_LEVELS = 12;

/** Avro's own JSON wraps each optional value in its type: `{ "string": "x" }`. */
export function unwrapUnions(value: unknown, levels = UNWRAPPED_LEVELS): unknown {
  if (levels === 0) return value;
  if (Array.isArray(value)) return value.map((item) => unwrapUnions(item, levels - 1));
  if (!isMapping(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, unwrapUnions(item, levels - 1)] as const);
  const [only] = entries;
  return only && entries.length === 1 && UNION_BRANCH.test(only[0]) ? only[1] : Object.fromEntries(entries);
}
