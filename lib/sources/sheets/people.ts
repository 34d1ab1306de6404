import type { Task } from '../../engine';
import { normalize } from '../../model/names';
import type { SheetField } from '../../model/sheet-mapping';
import { quote } from '../../model/values';
import type { AttributeMention, Inventory, SourceGroup, SourceUser } from '../inventory';
import { attributesInRow } from './attributes';
import { kindOf, listIn, namesIn, principalOf, type Principal } from './cells';
import { EndDates } from './end-dates';
import type { SheetColumn } from './layout';
import type { SheetReader } from './reader';

const YES = /^(yes|y|true|x|1)$/i;
const NO = /^(no|n|false|0)$/i;
const ACTIVE = /^(active|enabled)$/i;
const INACTIVE = /^(inactive|disabled|suspended|locked|deactivated|deprovisioned|terminated|deleted)$/i;

/** What a row says of its users, or else of its members, or else of its groups. */
interface Facts {
  readonly place: string;
  readonly attributes: readonly AttributeMention[];
  readonly end?: number;
}

type DateColumns = readonly (readonly [SheetColumn, EndDates])[];

/** A member waits until all the groups are known, since the sheet need not say whether it is a user or a group. */
interface Undecided extends Principal {
  readonly group: string;
  readonly place: string;
  readonly facts?: Facts;
}

function factsIn(sheet: SheetReader, dateColumns: DateColumns): Facts {
  const ends = dateColumns.flatMap(([column, dates]) => {
    const end = dates.read(sheet.at(column));
    return (typeof end === 'string' ? sheet.fault(`Under ${quote(column.header)}: ${end}`) : end) ?? [];
  });
  return {
    place: sheet.place,
    attributes: attributesInRow(sheet),
    end: ends.length > 0 ? Math.min(...ends) : undefined,
  };
}

function give(inventory: Inventory, holder: SourceUser | SourceGroup, { place, attributes, end }: Facts): void {
  for (const mention of attributes) holder.attributes.push(mention);
  if (end === undefined) return;
  if ('users' in holder) return inventory.skip(place, `The end date is left out: ${quote(holder.name)} is a group.`);
  const { name, validUntil = end } = holder;
  holder.validUntil = Math.min(end, validUntil);
  if (end !== validUntil) inventory.warn(place, `${quote(name)} has several end dates. The earliest holds.`);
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

function readRow(sheet: SheetReader, dateColumns: DateColumns, undecided: Undecided[]): void {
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
  const facts = factsIn(sheet, dateColumns);
  const isOfMembers = !sheet.has('user') && sheet.has('member');
  // A row that lacks its user must not give their values to a whole group.
  const holders = sheet.has('user') || isOfMembers ? users : groups;
  for (const holder of holders) give(inventory, holder, facts);
  if ((isOfMembers ? members : holders).length === 0 && (facts.attributes.length > 0 || facts.end !== undefined))
    sheet.skip('The row names no user, so its attributes and its end date are left out.');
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
      undecided.push({ name: normalize(name), kind, group: group.name, place, facts: isOfMembers ? facts : undefined });
  }
}

/** Reads sheets of users and groups. They are read together, as a member can be a group that another one names. */
export function* readPeople(inventory: Inventory, sheets: readonly SheetReader[]): Task<void> {
  const undecided: Undecided[] = [];
  for (const sheet of sheets) {
    const dateColumns = sheet.columns('endDate').map((column) => {
      const cells = sheet.layout.rows.map(({ cells }) => cells[column.at] ?? '');
      return [column, new EndDates(cells, column.dateOrder)] as const;
    });
    yield* sheet.each(() => readRow(sheet, dateColumns, undecided));
  }
  const users = new Set(inventory.users.keys());
  for (const { name, kind, group, place, facts } of undecided) {
    const isGroup = kind ? kind === 'group' : name !== group && inventory.groups.has(name) && !users.has(name);
    if (isGroup && !kind) inventory.warn(place, `The member ${quote(name)} is taken for the group of that name.`);
    const member = isGroup ? inventory.group(name, place) : inventory.user(name, place);
    inventory.group(group, place)[isGroup ? 'groups' : 'users'].push({ name: member.name, place });
    if (facts) give(inventory, member, facts);
    yield;
  }
}
