/** What the models that are views read. A manifest does not say which columns. */
import { hash } from 'node:crypto';
import { reachable } from '../../model/maps';
import { isMapping, quote } from '../../model/values';
import type { SourceObject, SourceView } from '../inventory';
import type { DbtContext } from './context';
import type { Node } from './shapes';

const codeOf = ({ raw_code, raw_sql }: Node): string | undefined => raw_code ?? raw_sql ?? undefined;

/** The code of the project's own macros that these nodes call. dbt lists its adapter's only after a run. */
function macrosOf({ project }: DbtContext, nodes: readonly Node[]): unknown[] {
  const macros = project.manifest.macros ?? {};
  const own = (ids: unknown): string[] =>
    (Array.isArray(ids) ? ids.map(String) : []).filter((id) => id.startsWith(`macro.${project.name}.`));
  const fieldOf = (value: unknown, field: string): unknown => (isMapping(value) ? value[field] : undefined);
  const called = reachable(own(nodes.flatMap(({ depends_on }) => depends_on?.macros ?? [])), (id) =>
    own(fieldOf(fieldOf(macros[id], 'depends_on'), 'macros')),
  );
  return [...called.keys()].sort().map((id) => fieldOf(macros[id], 'macro_sql'));
}

/** `objects` has the tables and views by their ids, and `ephemeral` the models that are compiled into their readers. */
export function viewOf(
  context: DbtContext,
  node: Node,
  place: string,
  { objects, ephemeral }: { objects: ReadonlyMap<string, SourceObject>; ephemeral: ReadonlyMap<string, Node> },
): SourceView | undefined {
  if (!node.depends_on?.nodes) return undefined;
  const idsIn = ({ depends_on }: Node): string[] => depends_on?.nodes ?? [];
  const inlined = [...reachable([node], (each) => idsIn(each).flatMap((id) => ephemeral.get(id) ?? [])).keys()];
  const ids = inlined.flatMap(idsIn).filter((id) => !ephemeral.has(id) && !id.startsWith('function.'));
  const unknown = ids.filter((id) => !objects.has(id));
  for (const id of unknown)
    context.inventory.warn(place, `This view reads ${quote(id)}, which is no table or view of the manifest.`);
  const code = JSON.stringify([inlined.map(codeOf), macrosOf(context, inlined)]).replaceAll('\\r\\n', '\\n');
  return {
    reads: ids.flatMap((id) => objects.get(id) ?? []).map(({ path }) => ({ path })),
    isPartial: unknown.length > 0,
    definitionHash: codeOf(node) === undefined ? undefined : `dbt:${hash('sha256', code).slice(0, 32)}`,
  };
}
