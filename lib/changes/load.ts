import { readBundle, type ParsedFile } from '../model/bundle';
import type { Change } from '../model/change';
import type { BundleDef } from '../model/definitions';
import { isRefusal, Refusal, type Fault } from '../model/faults';
import { loadSqlParser } from '../model/sql';
import { emptyState, type State } from '../model/state';
import { isMapping, type Mapping } from '../model/values';
import { POLICY_TYPES, type PolicyType } from '../model/vocabulary';
import { apply } from './apply';

/**
 * The state that a bundle's YAML or JSON describes, and the change that makes it. What `onto` already holds keeps its
 * identity. Throws a Refusal with every fault, in the order of their lines.
 */
export async function loadBundle(
  text: string,
  file: string,
  onto: State = emptyState(''),
): Promise<{ state: State; changes: Change[] }> {
  let source: ParsedFile | undefined;
  let faults: readonly Fault[] = [];
  try {
    source = await readBundle(text, file);
    if (mayHoldSql(source.value)) await loadSqlParser();
    const changes: Change[] = [{ op: 'bundle.load', bundle: source.value as BundleDef }];
    const state = apply(onto, changes);
    if (source.faults.length === 0) return { state, changes };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    faults = source ? withLines(source, error.faults) : error.faults;
  }
  const all = [...(source?.faults ?? []), ...faults].map((fault) => ({ ...fault, file }));
  throw new Refusal(
    'invalid',
    all.sort((a, b) => (a.line ?? Infinity) - (b.line ?? Infinity)),
  );
}

const TAKES_SQL: Readonly<Record<PolicyType, (content: unknown) => boolean>> = {
  system_access_control: () => false,
  system_row_filter: () => true,
  system_column_mask: (content) => !(isMapping(content) && typeof content.mask === 'string'),
  custom: () => false,
};

/** The parser is slow to load. Every list is searched, since one under a misspelt key is still checked. */
function mayHoldSql(bundle: unknown): boolean {
  const takesSql = ({ policyType, content }: Mapping): boolean =>
    POLICY_TYPES.some((type) => type === policyType && TAKES_SQL[type](content));
  const lists = isMapping(bundle) ? Object.values(bundle).filter(Array.isArray) : [];
  return lists.some((list) => list.some((item) => isMapping(item) && takesSql(item)));
}

function withLines(source: ParsedFile, faults: readonly Fault[]): Fault[] {
  // Each path starts with the change's index and "bundle".
  const paths = faults.map(({ path }) => path.slice(2));
  const positions = source.locate(paths);
  return faults.map(({ message, path }, i) => ({
    message,
    path: path.slice(2),
    line: path.length > 0 ? positions[i]?.line : undefined,
  }));
}
