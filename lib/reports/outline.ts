/** How every report for people arranges a review. */
import { type PlanSummary, RISK_KINDS, RISK_TITLES } from '../engine';
import { groupBy, remember } from '../model/maps';
import { namesIn, type ReviewJson, type Users } from './json';

/** Each of these users on each of these objects. */
export interface Reach {
  readonly users: Users;
  readonly objects: readonly string[];
}

/** Joins the objects that have the very same users, in the order in which they first come. */
export function byUsers(items: readonly { readonly object: string; readonly users: Users }[]): Reach[] {
  const groups = new Map<string, Reach & { objects: string[] }>();
  for (const { object, users } of items) {
    const key = 'set' in users ? users.set.toString(32) : JSON.stringify(users);
    remember(groups, key, () => ({ users, objects: [] })).objects.push(object);
  }
  return [...groups.values()];
}

export const riskGroups = (risks: ReviewJson['risks']): (Reach & { readonly title: string })[] =>
  RISK_KINDS.flatMap((kind) =>
    byUsers(risks.filter((risk) => risk.kind === kind)).map((reach) => ({
      ...reach,
      title: `${kind}: ${RISK_TITLES[kind]}`,
    })),
  );

/** In the order given, so that what a tag pattern recognises stays first. */
export function newColumnGroups(columns: ReviewJson['newColumns']): (Reach & { readonly title: string })[] {
  return [...groupBy(columns, ({ looksLike }) => looksLike)].flatMap(([label, alike]) => {
    const title = label === undefined ? 'Recognised by no tag pattern' : `Recognised as ${label}`;
    return byUsers(alike).map((reach) => ({ ...reach, title }));
  });
}

/** People who read some objects through an attribute, by how their values of it change. */
export interface MoveGroup {
  readonly attribute: string;
  readonly changes: readonly { readonly change: string; readonly users: readonly string[] }[];
  readonly objects: readonly string[];
}

/** The changes that most people share come first. */
export const moveGroups = (moves: ReviewJson['moves']): MoveGroup[] =>
  moves.flatMap(({ attribute, people, reads }) => {
    const changeOf = new Map(people.map(({ user, change }) => [user, change]));
    return reads.map(({ users, objects }) => {
      const alike = groupBy(namesIn(users), (user) => changeOf.get(user) ?? '');
      const changes = Array.from(alike, ([change, names]) => ({ change, users: names }));
      return { attribute, changes: changes.sort((a, b) => b.users.length - a.users.length), objects };
    });
  });

export function summarySentence(summary: PlanSummary): string {
  const counts = (['gained', 'lost', 'changed'] as const).map(
    (kind) => `${summary[kind].toLocaleString('en')} ${kind}`,
  );
  return `Access to data: ${counts.join(', ')} (each is one user, one object and one action).`;
}
