import type { ObjectDef } from '../../model/definitions';
import { formatName } from '../../model/names';
import type { InputNode } from '../../model/input-node';
import type { DataObject, Reviewed } from '../../model/state';
import { compact, quote } from '../../model/values';
import { mergedSources } from '../../model/view-sources';
import type { Workspace } from '../workspace';
import { resolveName } from './names';

type ViewFields = Pick<DataObject, 'reads' | 'reviewed' | 'definitionHash'>;

/** A source need not exist, so only the form of its name is checked. */
function resolveSource(name: string, mayBeColumn: boolean, node: InputNode): string | undefined {
  const parts = resolveName(name, node);
  if (!parts) return undefined;
  if (parts.leaf !== undefined && (mayBeColumn || parts.column === undefined)) return formatName(parts);
  const form = mayBeColumn ? 'catalog.schema.name or catalog.schema.name.column' : 'catalog.schema.name';
  return node.fault(`A view's source has the form ${form}, unlike ${quote(name)}.`);
}

export function resolveView(ws: Workspace, view: DataObject, def: ObjectDef, node: InputNode): ViewFields {
  if (view.type !== 'VIEW' && !ws.withInvalidType.has(view.id)) {
    for (const field of ['reads', 'reviewed', 'definitionHash'] as const) {
      if (def[field]?.length)
        node.at(field).fault(`Only a VIEW has "${field}", and ${quote(view.fullName)} is a ${view.type}.`);
    }
  }
  const reads = mergedSources(
    (def.reads ?? []).flatMap((source, i) => {
      const object = resolveSource(source.object, false, node.at('reads', i, 'object'));
      return object === undefined ? [] : { ...source, object };
    }),
  );
  const reviewed = new Map<string, Reviewed>();
  def.reviewed?.forEach(({ comment, ...names }, i) => {
    const policy = ws.find('policy', names.policy, node.at('reviewed', i, 'policy'))?.id;
    const source = resolveSource(names.source, true, node.at('reviewed', i, 'source'));
    if (policy !== undefined && source !== undefined)
      reviewed.set(`${policy} ${source}`, compact({ policy, source, comment }));
  });
  return compact({
    reads: reads.length > 0 ? reads : undefined,
    reviewed: reviewed.size > 0 ? [...reviewed.values()] : undefined,
    definitionHash: def.definitionHash,
  });
}
