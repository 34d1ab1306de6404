/** Says what a write did. It reads the two states, and leaves out the tags, members, roles and fields that stay as they were. */
import type { Change, ChangeOf } from '../model/change';
import { groupBy } from '../model/maps';
import { normalize } from '../model/names';
import type { State } from '../model/state';
import { objectsInWords, sameValues, tagText, valuesOn } from '../model/tagging';
import { ancestorsOf, findObject, fullNameOf } from '../model/tree';
import { distinct, inWords, isEqual } from '../model/values';
import { definitionNamed, type EditKind } from './edits';
import { changesInWords, type Link, LINK_SENTENCES, targetOf } from './phrases';
import { isSame } from './undo/merge';

type Tagging = ChangeOf<'tag.assign' | 'tag.unassign'>;

const isTagging = (change: Change): change is Tagging => change.op === 'tag.assign' || change.op === 'tag.unassign';
const isLink = (change: Change): change is Link => 'kind' in change;

interface Retagged {
  readonly name: string;
  readonly isColumn: boolean;
  /** Its own values before and after. Absent: it does not have the tag itself. */
  readonly was: readonly string[] | undefined;
  readonly is: readonly string[] | undefined;
  /** The nearest ancestor that has the tag afterwards. */
  readonly from: string | undefined;
}

function retagged(before: State, after: State, tag: string, changes: readonly Tagging[]): Retagged[] {
  const id = after.tags.byName.get(tag)?.id;
  const byName = new Map<string, Retagged>();
  for (const { object } of changes) {
    const [old, found] = [findObject(before, object), findObject(after, object)];
    if (!found) continue;
    const name = fullNameOf(found);
    byName.set(name, {
      name,
      isColumn: found.column !== undefined,
      was: old && valuesOn(old.column ?? old.object, id),
      is: valuesOn(found.column ?? found.object, id),
      from: ancestorsOf(found).findLast((above) => valuesOn(above, id))?.fullName,
    });
  }
  return [...byName.values()];
}

const named = (all: readonly Retagged[]): string =>
  all.length === 1 && all[0] ? all[0].name : objectsInWords(all.length, all.filter(({ isColumn }) => isColumn).length);

function stillInherited(removed: readonly Retagged[]): string {
  const heirs = removed.flatMap(({ from }) => from ?? []);
  if (heirs.length === 0) return '';
  const who = removed.length === 1 ? 'it' : heirs.length.toLocaleString('en');
  return `, but ${who} still ${heirs.length === 1 ? 'inherits' : 'inherit'} the tag from ${inWords(distinct(heirs))}`;
}

function* tagSentences(tag: string, all: readonly Retagged[]): Generator<string> {
  const sharedValues = (some: readonly Retagged[]): readonly string[] | undefined =>
    some.every(({ is }) => sameValues(is, some[0]?.is)) ? some[0]?.is : undefined;
  const added = all.filter(({ was, is }) => !was && is);
  const changed = all.filter(({ was, is }) => was && is && !isEqual(was, is));
  const removed = all.filter(({ was, is }) => was && !is);
  if (added.length > 0) yield `Tagged ${named(added)} ${tagText({ tag, values: sharedValues(added) ?? [] })}`;
  if (changed.length > 0) {
    const values = sharedValues(changed);
    yield values?.length
      ? `Changed ${tag} to ${values.join(', ')} on ${named(changed)}`
      : `Changed the values of ${tag} on ${named(changed)}`;
  }
  if (removed.length > 0) yield `Removed ${tag} from ${named(removed)}${stillInherited(removed)}`;
}

function isLinked(state: State, link: Link): boolean {
  const holder = (link.kind === 'user' ? state.users : state.groups).byName.get(normalize(link.name));
  const target = normalize(targetOf(link));
  if (!holder) return false;
  if ('role' in link) return holder.roles.some((id) => id === state.roles.byName.get(target)?.id);
  return state.groups.byName.get(target)?.[`${link.kind}s`].includes(holder.id) ?? false;
}

function* linkSentences(before: State, after: State, links: readonly Link[]): Generator<string> {
  const made = links.filter((link) => {
    const adds = link.op === 'group.addMember' || link.op === 'role.give';
    return isLinked(after, link) === adds && isLinked(before, link) !== adds;
  });
  for (const [op, alike] of groupBy(made, (link) => link.op)) {
    const byTarget = Array.from(groupBy(alike, targetOf), ([target, some]) => ({
      target,
      names: distinct(some.map(({ name }) => name)),
    }));
    // Groups or roles share a sentence only if it is true of each of them.
    for (const same of groupBy(byTarget, ({ names }) => JSON.stringify(names)).values())
      yield LINK_SENTENCES[op](inWords(same[0]?.names ?? []), inWords(same.map(({ target }) => target)));
  }
}

/** An update with only the fields that differ from what was there. With none, it is left out. */
function withoutUnchanged(before: State, change: Change): Change[] {
  if (!('value' in change && 'name' in change)) return [change];
  const was = definitionNamed(before, change.op.split('.')[0] as EditKind, normalize(change.name));
  const fields = Object.entries(change.value).filter(
    ([key, value]) => value !== undefined && !(was && isSame(was[key], value ?? undefined, key)),
  );
  return fields.length > 0 ? [{ ...change, value: Object.fromEntries(fields) }] : [];
}

const MOST_SENTENCES = 5;

/** For `changes` that have turned `before` into another state, `after`. */
export function summaryOf(before: State, after: State, changes: readonly Change[]): string {
  const others = changes
    .filter((change) => !isTagging(change) && !isLink(change) && change.op !== 'tag.create')
    .flatMap((change) => withoutUnchanged(before, change));
  const sentences = [
    changesInWords(changes.filter(({ op }) => op === 'tag.create')),
    ...[...groupBy(changes.filter(isTagging), ({ tag }) => normalize(tag))].flatMap(([tag, some]) => [
      ...tagSentences(tag, retagged(before, after, tag, some)),
    ]),
    ...linkSentences(before, after, changes.filter(isLink)),
    changesInWords(others),
  ].filter(Boolean);
  if (sentences.length > MOST_SENTENCES) sentences.splice(MOST_SENTENCES - 1, Infinity, 'Made other edits too');
  // Giving again what only an import gave changes nothing but its origin.
  return sentences.join('. ') || 'Kept by hand what an import had given';
}
