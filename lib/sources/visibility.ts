import type { Rights } from '../changes/authority';
import { requireKnowing } from '../changes/visible-definitions';
import type { Inventory, Note } from './inventory';
import { factIn } from './sync/kept/holds';

/**
 * An import that changes nothing has no write to refuse, and yet its report says who exists, who is disabled and who is
 * in which group. So whoever imports people must be one who may see them.
 */
export function requirePeopleVisible(rights: Rights, inventories: readonly Inventory[]): void {
  for (const { users, groups, roles } of inventories) {
    if (users.size > 0) requireKnowing(rights, 'user');
    if (groups.size > 0) requireKnowing(rights, 'members');
    if (roles.size > 0) requireKnowing(rights, 'role');
    const holders = [...users.values(), ...groups.values()];
    if (holders.some((holder) => holder.roles.length > 0)) requireKnowing(rights, 'holders');
    if ([...users.values()].some(({ attributes }) => attributes.length > 0)) requireKnowing(rights, 'attributes');
  }
}

/** An empty file under another source's name would otherwise have that source's memberships, roles and values in its notes. */
export function requireKeptVisible(rights: Rights, notes: readonly Note[]): void {
  for (const fact of new Set(notes.flatMap((note) => factIn(note) ?? []))) requireKnowing(rights, fact);
}
