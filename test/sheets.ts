import { buffer } from 'node:stream/consumers';
import writeWorkbook from 'write-excel-file/node';
import { ZipFile } from 'yazl';
import { columnName } from '../lib/model/names';
import { readSheet } from '../lib/sources/sheets';

export const csv = (text, name = 'tags.csv') => ({ name, bytes: Buffer.from(text) });

/** A workbook from another program's writer. `sheets` maps a worksheet's name to its rows. */
export async function workbook(sheets, name = 'tags.xlsx') {
  const written = writeWorkbook(
    Object.entries(sheets).map(([sheet, data]) => ({ sheet, data, dateFormat: 'dd/mm/yyyy' })),
  );
  return { name, bytes: await written.toBuffer() };
}

export async function zipOf(parts, name = 'tags.xlsx') {
  const zip = new ZipFile();
  for (const [path, text] of Object.entries(parts)) zip.addBuffer(Buffer.from(text), path);
  zip.end();
  return { name, bytes: await buffer(zip.outputStream) };
}

/** An inventory as sorted lines, without places. */
export function facts({ objects, users, groups }) {
  const lines = [];
  const describe = (name, { type, dataType, comment, platform, tags, owners = [], in: collections = [] }) => {
    const said = [
      type,
      dataType && `(${dataType})`,
      platform && `on ${platform}`,
      comment && JSON.stringify(comment),
      ...tags.map(({ name, value }) => (value === undefined ? `#${name}` : `#${name}=${value}`)),
      ...owners.map(({ kind, name, type }) => `${type} ${kind} ${name}`),
      ...collections.map(({ name }) => `in ${name}`),
    ];
    lines.push([name, ...new Set(said.filter(Boolean))].join(' '));
  };
  for (const [name, object] of objects) {
    describe(name, object);
    for (const column of object.columns.values()) describe(columnName(name, column.name), column);
  }
  for (const { name, enabled } of users.values()) lines.push(`user ${name}${enabled === false ? ' disabled' : ''}`);
  for (const { name, users, groups: inner } of groups.values())
    lines.push(
      `group ${name}: ${[...users.map((user) => user.name), ...inner.map((group) => `[${group.name}]`)].join(' ')}`.trim(),
    );
  return lines.sort();
}

const fileOf = (input) => (typeof input === 'string' ? csv(input) : input);

export const factsIn = async (input, options?) => facts(await readSheet(fileOf(input), options));

export const notesIn = async (input, options?) =>
  (await readSheet(fileOf(input), options)).notes.map(({ kind, place, reason }) => `${kind} ${place}: ${reason}`);
