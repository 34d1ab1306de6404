import { expect, it } from 'vitest';
import { dataset } from '../../../test/metadata';
import { fieldNames, fieldOf, leafOf, ownerType, parseUrn, tagText } from './urn';

it.each([
  ['urn:li:tag:a%2Cb%20%28c%29', 'a,b (c)'],
  ['urn:li:corpuser:Zo%C3%AB', 'Zoë'],
  ['urn:li:corpuser:Zoe\u0308', 'Zoë'],
  ['urn:li:tag:100%', '100%'],
  ['urn:li:tag:50%ff', '50%ff'],
  ['urn:li:tag:', undefined],
  ['pii', undefined],
])('the id of %s is %s', (urn, id) => {
  expect(parseUrn(urn)?.id).toBe(id);
});

it('takes apart an urn that holds another', () => {
  const urn = dataset('a%2Cb.c(1)', 's3', 'DEV');
  expect(leafOf(urn)).toEqual({ isModel: false, platform: 's3', name: 'a,b.c(1)', env: 'DEV' });
  expect(fieldOf(`urn:li:schemaField:(${urn},sum%28x%2Cy%29)`)).toEqual({ dataset: urn, path: 'sum(x,y)' });
  expect(leafOf('urn:li:dataset:(urn:li:dataPlatform:hive,orders)')).toBeUndefined();
});

it.each([
  ['a.b', ['a', 'b']],
  ['[version=2.0].[type=struct].a.[type=int].b', ['a', 'b']],
  ['[version=2.0].[key=True].[type=com.acme.Key].[type=array[int]].id', ['id']],
  ['[version=2.0].[type=string]', []],
])('the field path %s names %j', (path, names) => {
  expect(fieldNames(path)).toEqual(names);
});

it.each([
  ['priority:high', 'priority=high'],
  ['priority=a:b', 'priority=a:b'],
  ['dbt:priority:a=b', 'priority=a=b'],
  ['dbt:daily', 'daily'],
  ['label:', 'label'],
])('the tag %s is %s', (id, text) => {
  expect(tagText(id)).toBe(text);
});

it("prefers an owner's typeUrn to its type", () => {
  expect(ownerType('NONE', 'urn:li:ownershipType:__system__data_steward')).toBe('DATA_STEWARD');
  expect(ownerType('CUSTOM', 'urn:li:ownershipType:architect')).toBe('architect');
  expect(ownerType('DATAOWNER')).toBe('DATAOWNER');
});
