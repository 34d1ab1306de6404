import { describe, expect, it } from 'vitest';
import { imported, readable, restriction, said, valuesOn } from '../../../test/importing';
import { csv, workbook } from '../../../test/sheets';
import { formatTime } from '../../model/time';
import { readFiles } from '..';
import { describeSheet, readSheet } from '.';

const world = await readable({ policies: [restriction('own', "has_attribute('sales_area', area)", 'zone')] });
const importOf = async (text, mapping?, into = world) =>
  imported(into, await readFiles([csv(text, 'people.csv')], { into, mapping }));

describe('the other columns of a sheet of people', () => {
  it('are attributes if they are usual, known or asked for, and are otherwise left out', async () => {
    const text =
      'User,Department,SALES AREA,Cost Center,attribute: shoe,Salary,Home address\nann,sales,n,7,38,90000,1 High St\n';
    const result = await importOf(text);
    expect(valuesOn(result.state, 'ann')).toEqual(['cost_center=7', 'department=sales', 'sales_area=n', 'shoe=38']);
    expect(said(result)[0]).toMatch(/"Salary" is not recognised: 1 cell left out. To import it, map it/);
    expect(JSON.stringify(result.changes)).not.toMatch(/90000|High St/);

    const mapping = [
      { header: 'salary', field: 'attribute', attribute: 'pay' },
      { header: 'Department', field: 'ignore' },
    ];
    const { state } = await importOf(text, mapping, result.state);
    expect(valuesOn(state, 'ann')).toEqual(['cost_center=7', 'pay=90000', 'sales_area=n', 'shoe=38']);
    const [{ columns }] = await describeSheet(csv(text), [], ['sales_area']);
    expect(columns[2]).toEqual({ header: 'SALES AREA', field: 'attribute', attribute: 'sales_area', known: true });
  });

  it.each([
    'user,region\nann,"EU, NA"',
    'user,region\nann,EU; NA;',
    'user,Regions\nann,EU|NA',
    'user,region\nann,"EU\nNA"',
    'user,region\nann,"{EU,NA}"',
    'user,region\nann,"[""EU"", ""NA""]"',
    'user,region\nann,EU\nANN,NA\nann,EU\nann,n/a\nann,NULL\nann,-',
    'user,Region 1,Region 2\nann,EU,NA',
    'group,member,region\nsales,ann,EU\nops,ann,NA',
  ])('hold several values: %j', async (text) => {
    expect(valuesOn((await importOf(`${text}\n`)).state, 'ann')).toEqual(['region=EU', 'region=NA']);
  });

  it('keep a comma that is part of a value, and warn where it may be', async () => {
    const result = await importOf(
      'user\tmanager\ttitle\tcountry\tdepartment\nann\tSmith, John\tDirector, Sales\tKorea, Republic of;\tRisk, Audit and Law\n',
    );
    expect(valuesOn(result.state, 'ann')).toEqual([
      'country=Korea, Republic of',
      'department=Audit and Law',
      'department=Risk',
      'manager=Smith, John',
      'title=Director, Sales',
    ]);
    expect(said(result)).toContainEqual(expect.stringContaining('"Risk, Audit and Law" is taken for several values'));
  });

  it('do not take a formatted number in silence', async () => {
    await expect(importOf('user,cost_center\nann,"4,100"\n')).rejects.toThrow('Write 4100 or 4; 100.');
    const result = await importOf('user,cost_center,city\nann,4100.0,New\u00a0York\n');
    expect(valuesOn(result.state, 'ann')).toEqual(['city=New York', 'cost_center=4100.0']);
    expect(said(result)[0]).toContain('"4100.0" is a formatted number');
  });

  it('go to a group only in a sheet of groups', async () => {
    expect(valuesOn((await importOf('group,region\nsales,EU\n')).state, 'group:sales')).toEqual(['region=EU']);
    const result = await importOf('user,group,region\n,sales,EU\n');
    expect(valuesOn(result.state, 'group:sales')).toEqual([]);
    expect(said(result)).toEqual([expect.stringContaining('row 2 | The row names no user')]);
  });
});

describe('an end date', () => {
  const endsIn = async (file, mapping?) =>
    Array.from(
      (await readSheet(file, { mapping })).users.values(),
      (user) => user.validUntil && formatTime(user.validUntil),
    );
  const endsOf = (cells, mapping?) =>
    endsIn(csv(`user,End Date\n${cells.map((cell, at) => `u${at},"${cell}"\n`).join('')}`), mapping);

  it.each([
    ...['2027-01-31', '2027/1/31', '20270131', '31/01/2027', '1/31/27', '31.1.2027', '31-01-2027', '31-Jan-27'],
    ...['31 January 2027', 'Jan 31, 2027', 'Sunday, January 31st, 2027', '31. Januar 2027', '31 janv. 2027'],
    ...['31JAN2027', '2027年1月31日', '46418', '2027-01-31 00:00:00.000', '1/31/2027 12:00:00 AM'],
  ])('is the last day with access: %s', async (cell) => {
    expect(await endsOf([cell])).toEqual(['2027-02-01T00:00:00Z']);
  });

  it('is the moment itself if it has a time, and comes from a date cell too', async () => {
    expect(await endsOf(['2027-01-31T17:00:00+01:00', '1/31/2027 4:00 PM', '2027-01-31T00:00:00Z'])).toEqual([
      '2027-01-31T16:00:00Z',
      '2027-01-31T16:00:00Z',
      '2027-01-31T00:00:00Z',
    ]);
    const book = await workbook({
      Staff: [
        ['user', 'Termination date'],
        ['ann', new Date('2027-02-01')],
      ],
    });
    expect(await endsIn(book)).toEqual(['2027-02-02T00:00:00Z']);
  });

  it('may be absent', async () => {
    expect(await endsOf(['', 'n/a', 'Never', '9999-12-31', '31-DEC-4712'])).toEqual(Array(5).fill(undefined));
  });

  it('takes the order of day and month from its column or from the mapping, and never guesses it', async () => {
    expect((await endsOf(['01/02/2027', '13/02/2027']))[0]).toBe('2027-02-02T00:00:00Z');
    expect((await endsOf(['01/02/2027', '02/13/2027']))[0]).toBe('2027-01-03T00:00:00Z');
    const mapping = [{ header: 'end date', field: 'endDate', dateOrder: 'monthFirst' }];
    expect(await endsOf(['01/02/2027'], mapping)).toEqual(['2027-01-03T00:00:00Z']);
    await expect(endsOf(['01/02/2027'])).rejects.toThrow(
      'row 2: Under "End Date": "01/02/2027" may begin with the day',
    );
    await expect(endsOf(['13/02/2027', '02/13/2027'])).rejects.toThrow('some dates begin with the day and others');
    await expect(endsOf(['13/02/2027'], mapping)).rejects.toThrow('There is no such date as "13/02/2027"');
  });

  it.each([
    ['2027-02-30', 'no such date'],
    ['27-01-31', 'is not a date'],
    ['Jan 2027', 'is not a date'],
    ['1900-01-01', 'seems to stand for an empty date'],
  ])('is refused if it is %s', (cell, cause) => expect(endsOf([cell])).rejects.toThrow(cause));

  it('is the earliest of several', async () => {
    const file = csv('user,contract_end,exit_date\nann,2027-05-31,2027-03-31\nann,2027-04-30,\n');
    expect(await endsIn(file)).toEqual(['2027-04-01T00:00:00Z']);
    expect((await readSheet(file)).notes).toMatchObject([{ kind: 'warning', place: 'tags.csv, row 3' }]);
  });
});
