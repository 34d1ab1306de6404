/** Warnings about likely mistakes in a sheet that can be imported. Each mistake would put a tag where nobody looks for it. */
import type { Task } from '../../engine';
import { append, remember } from '../../model/maps';
import { lineageOf, shortName } from '../../model/names';
import { nearest } from '../../model/nearest';
import { type Claims, claimsOf, sourceNamesOf, type Item, ITSELF } from '../../model/origins';
import { walk } from '../../model/tree';
import { counted, distinct, listed, quote } from '../../model/values';
import { type Mention, sheetSource } from '../inventory';
import type { SyncContext } from './context';
import type { SourceNode, Tree } from './tree';
import type { DesiredItem } from './desired-state';

const SHOWN = 3;

function warnOfAdditions({ report }: SyncContext, parent: string, added: Mention[], known: readonly string[]): void {
  const names = distinct(added.map(({ name }) => name));
  const shown = names.map((name, at) => {
    const [like] = at < SHOWN ? nearest(name, known, 1) : [];
    return quote(name) + (like === undefined ? '' : ` (did you mean ${quote(like)}?)`);
  });
  const risk = 'If the sheet misspells a name, what it means stays untagged.';
  report.warn(added[0]?.place ?? parent, `New in ${quote(parent)}: ${listed(shown, SHOWN)}. ${risk}`);
}

const tagsOf = ({ desired }: SourceNode): DesiredItem[] => desired.list.filter(({ item }) => item.list === 'tags');

/** A sheet makes whatever it names. Beside what others have listed, a new name with a tag is as likely a slip. */
export function* warnOfNewNames(run: SyncContext, { nodes }: Tree): Task<void> {
  const isOthers = (item: Item, claims: Claims): boolean =>
    sourceNamesOf(item, claims).some((sourceName) => !run.completeSources.has(sourceName));
  const added = new Map<string, Mention[]>();
  for (const node of nodes.values()) {
    yield;
    const { existing, fullName } = node;
    const tags = tagsOf(node);
    if (!tags[0]) continue;
    if (!existing) {
      const chain = lineageOf(fullName);
      const at = chain.findIndex((name) => !nodes.get(name)?.existing);
      const top = nodes.get(chain[at] ?? '');
      if (at > 0 && top && !top.isListed)
        append(added, chain[at - 1] ?? '', { name: shortName(top.fullName), place: tags[0].place });
      continue;
    }
    const known = new Set(existing.columns.map(({ name }) => name));
    const columns = tags.flatMap(({ item: { column: name }, place }) =>
      name === undefined || known.has(name) || node.columns.get(name)?.isListed ? [] : { name, place },
    );
    if (columns.length === 0) continue;
    const claims = claimsOf(existing.origins);
    if ([...known].some((ref) => isOthers({ list: 'columns', ref }, claims)))
      warnOfAdditions(run, fullName, columns, [...known]);
  }
  for (const [parent, additions] of added) {
    const children = [...(nodes.get(parent)?.existing?.children.values() ?? [])];
    const known = children.map(({ fullName }) => shortName(fullName));
    if (children.some(({ origins }) => isOthers(ITSELF, claimsOf(origins))))
      warnOfAdditions(run, parent, additions, known);
    yield;
  }
}

/** `tags (1).csv` is another source than `tags.csv`, and so would never remove what that gave. */
export function* warnOfNewSources({ state, report, completeSources }: SyncContext, { nodes }: Tree): Task<void> {
  const fresh = new Set([...completeSources].filter((source) => source.startsWith(sheetSource(''))));
  if (fresh.size === 0) return;
  const shared = new Map<string, Map<string, DesiredItem[]>>();
  for (const object of walk(state.catalogs)) {
    yield;
    if (!object.origins) continue;
    for (const { source } of object.origins) fresh.delete(source);
    if (fresh.size === 0) return;
    const node = nodes.get(object.fullName);
    if (!node) continue;
    const claims = claimsOf(object.origins);
    for (const wanted of tagsOf(node)) {
      const byOther = remember(shared, wanted.source, () => new Map());
      const ref = state.tags.byName.get(wanted.item.ref)?.id;
      for (const sourceName of ref === undefined ? [] : sourceNamesOf({ ...wanted.item, ref }, claims))
        if (sourceName.startsWith(sheetSource('')) && !completeSources.has(sourceName))
          append(byOther, sourceName, wanted);
    }
  }
  for (const source of fresh) {
    for (const [other, desired] of shared.get(source) ?? []) {
      const overlap = `${quote(other)} already gives ${counted(desired.length, 'tag')} of the new source ${quote(source)}.`;
      const advice = `If this is a newer copy, name the source ${quote(other)}: only then is what it has lost removed.`;
      report.warn(desired[0]?.place ?? source, `${overlap} ${advice}`);
    }
  }
}
