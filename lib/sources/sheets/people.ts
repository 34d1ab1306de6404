import type { Task } from '../../engine';
import { normalize } from '../../model/names';
import type { SheetField } from '../../model/sheet-mapping';
import { quote } from '../../model/values';
import type { Inventory } from '../inventory';
import { kindOf, listIn, namesIn, principalOf, type Principal } from './cells';
import type { SheetReader } from './reader';

const YES = /^(yes|y|true|x|1)$/i;
const NO = /^(no|n|false|0)$/i;
const ACTIVE = /^(active|enabled)$/i;
const INACTIVE = /^(inactive|disabled|suspended|locked|deactivated|deprovisioned|terminated|deleted)$/i;

/** A member waits until all the groups are known, since the sheet need not say whether it is a user or a group. */
interface Undecided extends Principal {
  readonly group: string;
  readonly place: string;
}

function isEnabled(sheet: SheetReader): boolean | undefined {
  const answers = (['enabled', 'disabled'] as const).flatMap((field) => {
    const cell = sheet.cell(field);
    if (YES.test(cell) || NO.test(cell)) return YES.test(cell) === (field === 'enabled');
    if (ACTIVE.test(cell) || INACTIVE.test(cell)) return ACTIVE.test(cell);
    if (cell) sheet.fault(`${quote(cell)} does not say whether the user is enabled. Write yes or no.`);
    return [];
  });
  return answers.length > 0 ? answers.every(Boolean) : undefined;
}

/** A comma is no separator here: a member of "Admins, read only" must not join "Admins". */
function groupsIn(sheet: SheetReader): string[] {
  const names = listIn(sheet.cell('group'), /[;|\r\n]/);
  for (const name of names.filter((name) => name.includes(',')))
    sheet.warnOnce(`${quote(name)} is taken for one group. For a list, name the column "groups".`);
  return names;
}

function readRow(sheet: SheetReader, undecided: Undecided[]): void {
  const { inventory, place } = sheet;
  const names = (field: SheetField): string[] =>
    sheet.columns(field).flatMap((column) => namesIn(sheet, sheet.at(column)));
  const users = sheet.cell('user') ? names('user').map((name) => inventory.user(name, place)) : [];
  const groups = [...groupsIn(sheet), ...names('groups')].map((name) => inventory.group(name, place));
  const [members, inner, outer] = [names('member'), names('memberGroup'), names('parentGroup')];
  const stray = groups.length === 0 ? [...members, ...inner, ...outer][0] : undefined;
  if (stray) return sheet.fault(`The row names ${quote(stray)} but no group.`);
  if (users.length + groups.length === 0) return sheet.skip('The row names no user and no group.');

  for (const user of users) {
    const enabled = isEnabled(sheet);
    // Of rows that disagree, the one that disables holds.
    if (enabled !== undefined && user.enabled !== false) user.enabled = enabled;
  }
  const description = sheet.cell('description');
  if (description && members.length === 0)
    for (const thing of users.length > 0 ? users : groups) thing.comment = description;

  const type = sheet.cell('memberType');
  if (type && !kindOf(type)) return sheet.fault(`${quote(type)} is no type of member. Write user or group.`);
  for (const group of groups) {
    for (const { name } of users) group.users.push({ name, place });
    for (const name of inner) group.groups.push({ name: inventory.group(name, place).name, place });
    for (const name of outer) inventory.group(name, place).groups.push({ name: group.name, place });
    for (const { name, kind = kindOf(type) } of members.map(principalOf))
      undecided.push({ name: normalize(name), kind, group: group.name, place });
  }
}

/** Reads sheets of users and groups. They are read together, as a member can be a group that another one names. */
export function* readPeople(inventory: Inventory, sheets: readonly SheetReader[]): Task<void> {
  const undecided: Undecided[] = [];
  for (const sheet of sheets) yield* sheet.each(() => readRow(sheet, undecided));
  const users = new Set(inventory.users.keys());
  for (const { name, kind, group, place } of undecided) {
    const isGroup = kind ? kind === 'group' : name !== group && inventory.groups.has(name) && !users.has(name);
    if (isGroup && !kind) inventory.warn(place, `The member ${quote(name)} is taken for the group of that name.`);
    const member = isGroup ? inventory.group(name, place) : inventory.user(name, place);
    inventory.group(group, place)[isGroup ? 'groups' : 'users'].push({ name: member.name, place });
    yield;
  }
}
